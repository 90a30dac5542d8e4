#include "strokes/stroke_layer.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "strokes/density_grid.h"
#include "strokes/rasterizer.h"
#include "strokes/stroke_segments.h"

namespace exrink {
namespace {

using kernel::Profile;

/// How far a fitted segment of a contour may extend beyond the band that it was traced in.
constexpr int kSegmentOverhang = 6;

}  // namespace

EdgeSource make_mask_source(const Selection& selection, int32_t bit) {
  return {.gbuffer = &selection.gbuffer(),
          .noise_map = selection.noise_map(),
          .mask = selection.mask(),
          .mask_bit = bit,
          .merge = selection.settings().merge};
}

StrokeLayer::StrokeLayer(Pipeline& pipeline, ContourCache& contours, std::span<const StrokeSource> sources,
                         const StrokeSettings& settings, bool as_curves)
    : runtime_(pipeline.runtime()),
      selection_(*sources[0].selection),
      settings_(&settings),
      profile_(Profile::centered),
      contours_(runtime_, contours, sources, &settings) {
  if (settings.traits.has_brush) brush_.emplace(settings, gbuffer_.brush_image.get());
  // A curve is offset to its side instead of using a profile, because dashes and wobble follow the stroke's center.
  if (as_curves || settings.needs_curves()) {
    curves_ =
        std::make_unique<CurveLayer>(pipeline, contours_, gbuffer_, settings, brush_ ? &*brush_ : nullptr, as_curves);
    return;
  }
  if (settings.side != LineSide::center)
    profile_ = settings.side == LineSide::outside ? Profile::outside : Profile::inside;
  border_ = settings.traits.border + kSegmentOverhang;
  strokes_ = &add_band_stage(pipeline);
  if (settings.max_density < 1) strokes_ = &add_density_stage(pipeline, *strokes_);
}

StrokeLayer::StrokeLayer(Pipeline& pipeline, ContourCache& contours, const Selection& selection, Profile profile)
    : runtime_(pipeline.runtime()),
      selection_(selection),
      settings_(nullptr),
      profile_(profile),
      contours_(runtime_, contours, std::array{StrokeSource{&selection, make_mask_source(selection, kernel::kShown)}},
                nullptr),
      strokes_(&add_band_stage(pipeline)),
      border_(1 + kSegmentOverhang) {}

const StrokeLayer::StrokeBuffer& StrokeLayer::add_band_stage(Pipeline& pipeline) const {
  const float radius_per_width = settings_ == nullptr ? 0.0F : profile_ == Profile::centered ? 0.5F : 1.0F;
  auto& output = pipeline.create_band_buffer<std::vector<kernel::Stroke>>();
  const auto run = [this, radius_per_width, &output](int band) {
    std::vector<kernel::Stroke>& strokes = output.mutable_at(band);
    strokes.clear();
    contours_.for_each_part(
        band, [&](const StyledPart& part) { append_strokes(part.vertices, radius_per_width, false, strokes); });
  };
  pipeline.add_stage({"stroke", contours_.list_inputs(), {{&output}}, run});
  return output;
}

const StrokeLayer::StrokeBuffer& StrokeLayer::add_density_stage(Pipeline& pipeline, const StrokeBuffer& dense) const {
  auto& output = pipeline.create_band_buffer<std::vector<kernel::Stroke>>();
  const int border = DensityGrid::get_border(*settings_) + 2 * kSegmentOverhang;
  const auto run = [this, &dense, &output, band_border = ceil_div(border, kBandRows)](int band) {
    const Canvas canvas = gbuffer_.canvas;
    DensityGrid grid(*settings_, canvas.get_band_rows(band).expanded(kSegmentOverhang),
                     static_cast<float>(canvas.width) * gbuffer_.pixel_aspect_ratio);
    for (int other = std::max(band - band_border, 0); other < std::min(band + band_border + 1, canvas.get_band_count());
         ++other) {
      for (const kernel::Stroke& stroke : dense.at(other))
        grid.add_stroke(stroke, profile_ == Profile::centered ? 2 : 1);
    }
    std::vector<kernel::Stroke>& strokes = output.mutable_at(band) = dense.at(band);
    for (kernel::Stroke& stroke : strokes) {
      for (size_t end = 0; end < 2; ++end)
        stroke.radius[end] *= grid.compute_factor({stroke.x[end], stroke.y[end]}, stroke.rank);
    }
    std::erase_if(strokes, [](const kernel::Stroke& stroke) { return stroke.radius[0] + stroke.radius[1] == 0; });
  };
  pipeline.add_stage({"stroke", {{&dense, {border, border}}}, {{&output}}, run});
  return output;
}

/// Returns the inverse depth of whatever may hide a stroke; absent if nothing can.
Plane<float> StrokeLayer::find_occluder() const {
  if (settings_ == nullptr || profile_ == Profile::inside) return {};
  if (gbuffer_.scene_inverse_depth) return gbuffer_.scene_inverse_depth;
  if (!settings_->kinds) return settings_->merge ? Plane<float>() : gbuffer_.geometry.inverse_depth;
  // If all lines look alike, the nearer object's own line already covers all that a farther one could ink of it.
  const bool is_uniform = selection_.shows_all() && selection_.styles().get_uniform_color() &&
                          !settings_->varies_lines() && settings_->kinds->contains(EdgeKind::silhouette);
  return is_uniform || settings_->wobble > 0 ? Plane<float>() : gbuffer_.geometry.inverse_depth;
}

kernel::StrokeTarget StrokeLayer::make_target() const {
  kernel::StrokeTarget target{
      .width = gbuffer_.canvas.width, .pixel_aspect_ratio = gbuffer_.pixel_aspect_ratio, .profile = profile_};
  if (brush_) target.brush = brush_->get_texture();
  if (settings_ != nullptr && settings_->kinds) {
    target.object_bit = gbuffer_.geometry.object && !gbuffer_.scene_inverse_depth ? kernel::kCovered : 0;
    return target;
  }
  target.object_bit = settings_ != nullptr ? kernel::kCovered : kernel::kShown;
  target.occluder_bit = gbuffer_.scene_inverse_depth ? 0 : kernel::kCovered;
  target.merge = selection_.settings().merge || !gbuffer_.geometry.object;
  return target;
}

std::vector<Input> StrokeLayer::list_inputs() const {
  std::vector<Input> inputs = {curves_ ? Input(&curves_->strokes()) : Input(strokes_, {border_, border_})};
  if (is_masked())
    inputs.append_range(std::array<Input, 3>{selection_.mask(), gbuffer_.geometry.object, find_occluder()});
  return inputs;
}

std::vector<const kernel::Stroke*>& StrokeLayer::collect_strokes(int band, const Ink& ink) const {
  const RowRange rows = ink.rows();
  auto& strokes = runtime_.get_thread_local<std::vector<const kernel::Stroke*>>();
  if (curves_) return strokes = curves_->strokes().at(band);
  strokes.clear();
  const int band_border = ceil_div(border_, kBandRows);
  for (int source = std::max(band - band_border, 0);
       source <= std::min(band + band_border, gbuffer_.canvas.get_band_count() - 1); ++source) {
    for (const kernel::Stroke& stroke : strokes_->at(source)) {
      if (source == band || !get_intersection(get_stroke_rows(stroke), rows).empty()) strokes.push_back(&stroke);
    }
  }
  return strokes;
}

void StrokeLayer::draw_band(int band, Ink& ink) const {
  const RowRange rows = ink.rows();
  const Plane<float> occluder = find_occluder();
  std::array<kernel::StrokeRow, kBandRows> target_rows{};
  for (int y = rows.begin; y < rows.end; ++y)
    target_rows[y - rows.begin] = is_masked() ? kernel::StrokeRow{ink.row(y), selection_.mask().row(y),
                                                                  gbuffer_.geometry.object.row(y), occluder.row(y)}
                                              : kernel::StrokeRow{ink.row(y)};
  kernel::StrokeTarget target = make_target();
  target.rows = target_rows.data();
  target.first_row = rows.begin;
  target.end_row = rows.end;
  rasterize_strokes(runtime_, target, collect_strokes(band, ink));
}

}  // namespace exrink
