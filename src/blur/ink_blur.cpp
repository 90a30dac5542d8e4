#include "blur/ink_blur.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>
#include <vector>
#include "base/limits.h"
#include "base/runtime.h"

namespace exrink {
namespace {

/// Alpha, then color, then inverse depth and motion; the last two only where they are needed.
constexpr size_t kMaxSplatChannels = 7;

Point get_position(const InkSample& sample) {
  return Point{static_cast<float>(sample.x), static_cast<float>(sample.y)} + sample.offset;
}

std::array<float, 3> get_surface_values(const Surface& surface) {
  const Point velocity = interpolate(surface.incoming, surface.outgoing, 0.5F);
  return {surface.inverse_depth, velocity.x, velocity.y};
}

void add_sample(const InkSample& sample, InkSample& sum) {
  sum.alpha += sample.alpha;
  const float fraction = sum.alpha > 0 ? sample.alpha / sum.alpha : 0;
  sum.offset = sum.offset + (get_position(sample) - get_position(sum)) * fraction;
  sum.size += (sample.size - sum.size) * fraction;
  for (size_t c = 0; c < 3; ++c) sum.color[c] += (sample.color[c] - sum.color[c]) * fraction;
}

/// Returns the step out of the canvas from a sample on its boundary; otherwise zero.
Point get_outward_step(const InkSample& sample, Canvas canvas) {
  const auto get_step = [](int position, int size) {
    return position == 0 ? -1.0F : position == size - 1 ? 1.0F : 0.0F;
  };
  return {get_step(sample.x, canvas.width), get_step(sample.y, canvas.height)};
}

/// The ink beyond the canvas is unknown. Calls `visit(position)` for `sample`, and for copies that continue a line
/// which leaves the canvas there, so that the line does not fade.
template <class Visit>
void for_each_continuation(const InkSample& sample, Canvas canvas, float extent, Visit visit) {
  visit(get_position(sample));
  const Point outward = get_outward_step(sample, canvas);
  if (outward == Point{}) return;
  for (int step = 1; static_cast<float>(step) < extent + 0.5F; ++step)
    visit(get_position(sample) + outward * static_cast<float>(step));
}

}  // namespace

InkBlur::InkBlur(Pipeline& pipeline, BlurMapCache& maps, SharpInk sharp, const Camera& camera, bool has_surfaces)
    : runtime_(pipeline.runtime()), sharp_(std::move(sharp)), has_surfaces_(has_surfaces) {
  if (sharp_.selection.settings().blur == BlurMode::automatic) {
    camera_ = camera;
    if (sharp_.strokes != nullptr)
      map_ = maps.request_map(sharp_.strokes->edge_source(), sharp_.strokes->edges(), traits_.border);
  }
  const int camera_border = camera_.is_blurring() ? limits::kBlurRadius : 0;
  if (needs_surfaces()) surface_border_ = std::max(traits_.border + SurfaceSampler::kOwnerMargin + 2, camera_border);
  if (map_.bands == nullptr && !camera_.is_blurring()) return;

  bands_ = &pipeline.create_band_buffer<SampledBand>();
  border_ = camera_border + (map_.bands != nullptr ? kMaxMeasuredBlur / 2 : 1);
  std::vector<Input> inputs = sharp_.inputs;
  inputs.emplace_back(map_.bands);
  // Alpha has gradients that are no edges, as in smoke, so it only blurs the lines that there are.
  if (map_.bands != nullptr && traits_.inks_scene && !gbuffer_.geometry.alpha) {
    inputs.emplace_back(&soft_lines_.emplace(pipeline, sharp_.selection, *sharp_.strokes, map_).samples());
    border_ = std::max(border_, camera_border + traits_.border);
  }
  if (camera_.is_blurring()) inputs.push_back(occluders_.emplace(pipeline, gbuffer_, camera_).get_input());
  if (needs_surfaces()) inputs.append_range(SurfaceSampler::list_inputs(gbuffer_, surface_border_));
  pipeline.add_stage(
      {"blur", std::move(inputs), {{bands_}}, [this](int band) { sample_band(band, bands_->mutable_at(band)); }});
}

std::vector<Input> InkBlur::list_inputs() const {
  std::vector<Input> inputs = camera_.is_blurring() ? std::vector<Input>{} : sharp_.inputs;
  inputs.emplace_back(bands_, Border{border_, border_});
  if (needs_surfaces()) inputs.append_range(SurfaceSampler::list_inputs(gbuffer_, surface_border_));
  return inputs;
}

Surface InkBlur::find_surface(const SurfaceSampler& surfaces, const kernel::InkRow& row, int x, int y) const {
  if (traits_.draws_strokes) return surfaces.find_owner({row.source[0][x], row.source[1][x]}, 1);
  return surfaces.find_owner({static_cast<float>(x), static_cast<float>(y)}, static_cast<float>(traits_.border));
}

void InkBlur::sample_sharp_ink(int band, const SurfaceSampler& surfaces, SampleList& output) const {
  Ink& ink = runtime_.get_thread_local<Ink, InkBlur>();
  ink.reset(gbuffer_.canvas.get_band_rows(band), gbuffer_.canvas.width, is_colored_, needs_surfaces());
  sharp_.draw_band(band, ink);
  const BlurBand* blur = map_.bands != nullptr ? &map_.bands->at(band) : nullptr;
  for (int y = ink.rows().begin; y < ink.rows().end; ++y) {
    const kernel::InkRow row = ink.row(y);
    ink.for_each_inked_pixel(y, [&](int x) {
      InkSample& sample = output.samples.emplace_back(x, y, 1, row.alpha[x]);
      if (is_colored_) sample.color = {row.rgb[0][x], row.rgb[1][x], row.rgb[2][x]};
      if (needs_surfaces()) output.surfaces.emplace_back(find_surface(surfaces, row, x, y));
      const LocalBlur local = blur != nullptr ? blur->sample_pixel(x, y) : LocalBlur{};
      if (local.weight == 0) return;
      // Soft lines have the full length. These add the depth steps that those lack, and the measured length errs high
      // there.
      const float length = local.length * local.weight * (soft_lines_ ? 0.8F : 1);
      sample.size = compute_splat_size(length * length / 12);
      if (soft_lines_) sample.alpha *= 1 - 0.3F * soft_lines_->compute_weight(local, sharp_.strokes->settings()->width);
    });
  }
}

/// Replaces the samples in a small square by one, where they spread so far that this does not show.
void InkBlur::merge_samples(SampleList& list) const {
  constexpr float kMinSpreadPerSide = 3;
  constexpr int kMaxSide = 4;
  auto& [samples, surfaces] = list;
  // For each size of square, by its position: one more than the index of its sample.
  auto& squares = runtime_.get_thread_local<std::array<std::vector<size_t>, 2>, InkBlur>();
  const int column_count = ceil_div(gbuffer_.canvas.width, 2);
  for (std::vector<size_t>& indices : squares) indices.assign(column_count * kBandRows / 2, 0);
  const auto is_alike = [&](size_t first, size_t second) {
    if (surfaces.empty()) return true;
    const Trajectory& a = surfaces[first].trajectory;
    const Trajectory& b = surfaces[second].trajectory;
    return length(a.start - b.start) + length(a.end - b.end) + std::abs(a.radius - b.radius) < 1 &&
           std::abs(a.inverse_depth - b.inverse_depth) <= 0.01F * a.inverse_depth;
  };
  size_t count = 0;
  for (size_t index = 0; index < samples.size(); ++index) {
    const InkSample sample = samples[index];
    const float spread = sample.size + (surfaces.empty() ? 0 : 2 * std::abs(surfaces[index].trajectory.radius));
    if (spread >= 2 * kMinSpreadPerSide && get_outward_step(sample, gbuffer_.canvas) == Point{}) {
      const int side = spread >= 1.5F * kMaxSide * kMinSpreadPerSide ? kMaxSide : 2;
      size_t& entry = squares[side / kMaxSide][sample.y % kBandRows / side * column_count + sample.x / side];
      if (entry != 0 && is_alike(entry - 1, index)) {
        add_sample(sample, samples[entry - 1]);
        continue;
      }
      entry = count + 1;
    }
    if (!surfaces.empty()) surfaces[count] = surfaces[index];
    samples[count++] = sample;
  }
  samples.resize(count);
  if (!surfaces.empty()) surfaces.resize(count);
}

void InkBlur::sample_band(int band, SampledBand& output) const {
  auto& [sharp, soft] = output.images;
  for (SampleList& image : output.images) {
    image.samples.clear();
    image.surfaces.clear();
  }
  output.extent = 0;
  output.is_sampled = camera_.is_blurring() || !map_.bands->at(band).nodes.empty();
  if (!output.is_sampled) return;
  const SurfaceSampler surfaces(gbuffer_, gbuffer_.canvas.get_band_rows(band), surface_border_);
  sample_sharp_ink(band, surfaces, sharp);
  if (soft_lines_) soft.samples = soft_lines_->samples().at(band);
  if (needs_surfaces()) {
    for (const InkSample& sample : soft.samples)
      soft.surfaces.emplace_back(surfaces.find_owner(get_position(sample), 1));
  }
  if (occluders_) occluders_->collect_occluders(band, output.occluders);
  const Exposure exposure(camera_, gbuffer_, surfaces, band);
  for (SampleList& image : output.images) {
    for (SampleSurface& own : image.surfaces) own.trajectory = compute_trajectory(camera_, own.surface);
    merge_samples(image);
    for (const auto& [index, sample] : std::views::enumerate(image.samples)) {
      ExposedPoint point{get_position(sample), sample.size};
      if (occluders_) {
        SampleSurface& own = image.surfaces[index];
        point.trajectory = own.trajectory;
        own.may_be_occluded = exposure.may_be_occluded(point, output.occluders[sample.x / kernel::kCell]);
      }
      output.extent = std::max(output.extent, point.get_extent() + std::abs(sample.offset.y));
    }
  }
}

void InkBlur::splat_image(int band, size_t image, const Exposure& exposure, SplatBuffer& buffer) const {
  const RowRange rows = buffer.rows();
  const auto is_in_range = [&](int first_row, int last_row, float extent) {
    return static_cast<float>(std::max(rows.begin - last_row, first_row - rows.end + 1)) < extent + 0.5F;
  };
  const int band_border = ceil_div(border_, kBandRows);
  for (int other = std::max(band - band_border, 0);
       other < std::min(band + band_border + 1, gbuffer_.canvas.get_band_count()); ++other) {
    const SampledBand& source = bands_->at(other);
    if (!is_in_range(other * kBandRows, (other + 1) * kBandRows - 1, source.extent)) continue;
    const auto& [samples, surfaces] = source.images[image];
    for (const auto& [index, sample] : std::views::enumerate(samples)) {
      ExposedPoint point{.size = sample.size};
      if (occluders_) point.trajectory = surfaces[index].trajectory;
      if (!is_in_range(sample.y, sample.y, point.get_extent() + std::abs(sample.offset.y))) continue;
      std::array<float, kMaxSplatChannels> values = {sample.alpha};
      const auto weigh = [&](float value) { return value * sample.alpha; };
      auto* next = &values[1];
      if (is_colored_) next = std::ranges::transform(sample.color, next, weigh).out;
      if (has_surfaces_) std::ranges::transform(get_surface_values(surfaces[index].surface), next, weigh);
      const bool is_tested = occluders_ && surfaces[index].may_be_occluded;
      for_each_continuation(sample, gbuffer_.canvas, point.get_extent(), [&](Point position) {
        point.position = position;
        exposure.splat_point(point, is_tested ? &source.occluders[sample.x / kernel::kCell] : nullptr, values.data(),
                             buffer);
      });
    }
  }
}

void InkBlur::merge_row(int y, std::span<SplatBuffer> buffers, Ink& ink) const {
  constexpr double kMinAlpha = 1e-4;  // Less may be a rounding error.
  const kernel::InkRow row = ink.row(y);
  std::vector<float*> planes;
  if (is_colored_) planes.append_range(row.rgb);
  if (has_surfaces_) planes.append_range(ink.surface_row(y));
  const size_t channel_count = 1 + planes.size();
  for (SplatBuffer& buffer : buffers) {
    const auto [x0, x1] = buffer.get_columns();
    const double* sums = buffer.integrate_row(y);
    for (int x = x0; x < x1; ++x) {
      const double* pixel = sums + x * channel_count;
      if (pixel[0] < kMinAlpha) continue;
      if (row.touched[x / kernel::kCell] == kernel::kEmptyCell) open_cells(row, x, x + 1);
      const auto added = static_cast<float>(pixel[0]);
      const float previous = row.alpha[x];
      for (size_t c = 0; c < planes.size(); ++c)
        planes[c][x] =
            (static_cast<float>(pixel[1 + c]) + (previous > 0 ? previous * planes[c][x] : 0)) / (previous + added);
      row.alpha[x] = std::min(&buffer == buffers.data() ? previous + added : std::max(previous, added), 1.0F);
    }
  }
}

void InkBlur::draw_band(int band, Ink& ink) const {
  const RowRange rows = gbuffer_.canvas.get_band_rows(band);
  ink.reset(rows, gbuffer_.canvas.width, is_colored_, has_surfaces_);
  const bool is_sharp = bands_ == nullptr || !bands_->at(band).is_sampled;
  if (is_sharp) sharp_.draw_band(band, ink);
  if (bands_ == nullptr && !has_surfaces_) return;
  const SurfaceSampler surfaces(gbuffer_, rows, surface_border_);
  for (int y = rows.begin; y < rows.end && is_sharp && has_surfaces_; ++y) {
    ink.for_each_inked_pixel(y, [&, row = ink.row(y), planes = ink.surface_row(y)](int x) {
      for (auto [plane, value] : std::views::zip(planes, get_surface_values(find_surface(surfaces, row, x, y))))
        plane[x] = value;
    });
  }
  if (bands_ == nullptr) return;
  const Exposure exposure(camera_, gbuffer_, surfaces, band);
  auto& buffers = runtime_.get_thread_local<std::array<SplatBuffer, 2>>();
  for (size_t image = 0; image < buffers.size(); ++image) {
    buffers[image].reset(rows, gbuffer_.canvas.width, 1 + (is_colored_ ? 3 : 0) + (has_surfaces_ ? 3 : 0));
    splat_image(band, image, exposure, buffers[image]);
  }
  for (int y = rows.begin; y < rows.end; ++y) merge_row(y, buffers, ink);
}

}  // namespace exrink
