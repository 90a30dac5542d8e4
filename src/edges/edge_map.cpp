#include "edges/edge_map.h"

#include <algorithm>
#include <cmath>

#include <numbers>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "edges/curvature_edges.h"
#include "edges/pass_edges.h"
#include "edges/transparency.h"
#include "pipeline/row_table.h"
#include "simd/table.h"

namespace exrink {
namespace {

using kernel::kEdgeBorder;

/// The rows that the detector reads for one band.
class BandRows {
 public:
  BandRows(const EdgeSource& source, const Geometry& geometry, RowRange rows)
      : inverse_depth_(geometry.inverse_depth, rows),
        normal_{{{geometry.normal[0], rows}, {geometry.normal[1], rows}, {geometry.normal[2], rows}}},
        alpha_(geometry.alpha, rows),
        objects_(geometry.object, rows),
        object_coverage_(geometry.object_coverage, rows),
        materials_(geometry.material, rows),
        material_coverage_(geometry.material_coverage, rows),
        mask_(source.mask, rows),
        min_steps_(source.min_steps, rows),
        min_creases_(source.min_creases, rows) {}

  void select_row(int y, kernel::FindEdgels& arguments) const {
    arguments.y = y;
    arguments.inverse_depth = inverse_depth_.get_window(y);
    for (size_t axis = 0; axis < 3; ++axis) arguments.normal[axis] = normal_[axis].get_window(y);
    arguments.alpha = alpha_.get_window(y);
    arguments.objects = {objects_.get_window(y), object_coverage_.get_window(y)};
    arguments.materials = {materials_.get_window(y), material_coverage_.get_window(y)};
    arguments.mask = mask_.get_window(y);
    arguments.min_steps = min_steps_.get_window(y);
    arguments.min_creases = min_creases_.get_window(y);
  }

 private:
  template <class T>
  using Rows = RowTable<T, kEdgeBorder>;

  Rows<float> inverse_depth_;
  std::array<Rows<float>, 3> normal_;
  Rows<float> alpha_;
  Rows<uint32_t> objects_;
  Rows<float> object_coverage_;
  Rows<uint32_t> materials_;
  Rows<float> material_coverage_;
  Rows<int32_t> mask_;
  Rows<float> min_steps_;
  Rows<float> min_creases_;
};

/// Returns `model` for depth that the sample noise filter has smoothed.
kernel::DepthModel add_sample_noise(kernel::DepthModel model) {
  model.relative_step = std::max(model.relative_step, kernel::kDepthNoise);
  model.jitter = std::max(model.jitter, 0.75F);
  return model;
}

/// Whether a Cryptomatte shows `edgel` as the sharp border of an object.
bool is_sharp_border(const kernel::FindEdgels& arguments, const Edgel& edgel) {
  const auto get_coverage = [&](int step) {
    return arguments.objects.coverage[edgel.y_at(step) - edgel.y][edgel.x_at(step)];
  };
  return arguments.objects.coverage != nullptr && edgel.is_between_objects() &&
         std::min(get_coverage(-1), get_coverage(2)) > kMinCertainCoverage;
}

/// Appends the edgels of the columns from `first_column` that are all noisy, or all not. Returns their end.
int detect_run(const Runtime& runtime, kernel::FindEdgels arguments, std::span<const uint8_t> noisy_cells,
               int first_column, std::vector<Edgel>& edgels) {
  const auto first_cell = noisy_cells.begin() + first_column / kernel::kCell;
  const bool is_noisy = *first_cell != 0;
  const auto end_cell = std::find(first_cell, noisy_cells.end(), is_noisy ? 0 : 1);
  arguments.first_column = first_column;
  arguments.end_column =
      std::min(arguments.end_column, static_cast<int>(end_cell - noisy_cells.begin()) * kernel::kCell);
  if (is_noisy) arguments.depth = add_sample_noise(arguments.depth);
  for (const kernel::Edgel& found : std::span(arguments.edgels, runtime.kernels().find_edgels(arguments))) {
    Edgel& edgel = edgels.emplace_back(found);
    if (!is_noisy || is_sharp_border(arguments, edgel)) continue;
    edgel.flags = (edgel.flags | kernel::kInNoise) & ~kernel::kMeasured;
    edgel.offset = 0.5F;
  }
  return arguments.end_column;
}

/// In sample noise, the smoothed depth and the smoothed IDs put one silhouette in slightly different positions. Removes
/// the depth's edgels there.
void remove_doubled_edgels(const Geometry& geometry, std::vector<Edgel>& edgels) {
  constexpr int kMaxDistance = 3;
  std::erase_if(edgels, [&](const Edgel& edgel) {
    if (!edgel.is_in_noise() || edgel.is_between_objects() || edgel.is_between_materials()) return false;
    const auto get_object = [&](int step) { return geometry.object.row(edgel.y_at(step))[edgel.x_at(step)]; };
    // With a Cryptomatte, ID 0 is the background, and every silhouette against that is a border.
    const Plane<float>& depth = geometry.inverse_depth;
    if (geometry.overlap &&
        (edgel.owner == 0 || (depth && depth.row(edgel.y_at(edgel.other_step))[edgel.x_at(edgel.other_step)] == 0)))
      return true;
    return get_object(-kMaxDistance) != edgel.owner || get_object(kMaxDistance + 1) != edgel.owner;
  });
}

/// Removes the faint edgels of a band where they are so dense that they must be noise in the depth.
void remove_dense_faint_edgels(const Runtime& runtime, int width, std::array<EdgelRow, kBandRows>& rows) {
  constexpr int kMaxCount = 64;  // In a cell; one line has about 20.
  auto& counts = runtime.get_thread_local<std::vector<int>, BandRows>();
  counts.assign(ceil_div(width, kernel::kCell) + 2, 0);
  for (const Edgel& edgel : rows | std::views::join | std::views::join)
    counts[edgel.x / kernel::kCell + 1] += edgel.is_faint() ? 1 : 0;
  if (std::ranges::max(counts) <= kMaxCount) return;
  for (std::vector<Edgel>& edgels : rows | std::views::join) {
    std::erase_if(edgels, [&](const Edgel& edgel) {
      return edgel.is_faint() && std::ranges::max(std::span(counts).subspan(edgel.x / kernel::kCell, 3)) > kMaxCount;
    });
  }
}

/// Whether objects overlap in `band`, or in the row below it.
bool has_overlap(const Overlap& overlap, Canvas canvas, int band) {
  return overlap &&
         overlap.is_in_band->at(band) + overlap.is_in_band->at(std::min(band + 1, canvas.get_band_count() - 1)) > 0;
}

void detect_band(const Runtime& runtime, const EdgeSource& source, int band, std::array<EdgelRow, kBandRows>& output) {
  const Canvas canvas = source.gbuffer->canvas;
  const Geometry& geometry = source.gbuffer->geometry;
  for (std::vector<Edgel>& edgels : output | std::views::join) edgels.clear();
  const bool needs_attenuation = has_overlap(geometry.overlap, canvas, band);
  if (geometry.is_overlapped && !needs_attenuation) return;

  const RowRange rows = canvas.get_band_rows(band);
  const bool has_noisy_objects =
      geometry.object && !source.mask && std::ranges::contains(source.noise_map->at(band), 1);
  const BandRows band_rows(source, geometry, rows);
  kernel::FindEdgels arguments{
      .is_id_complete = static_cast<bool>(geometry.overlap),  // Only a Cryptomatte gives overlaps.
      .mask_bit = source.mask_bit,
      .merge = source.merge,
      .depth = geometry.depth_model != nullptr ? geometry.depth_model->at(band) : kernel::DepthModel{},
      .min_step = compute_min_step(source.depth_sensitivity),
      .min_crease = compute_min_crease(source.crease_angle),
      .edgels = runtime.get_scratch<kernel::Edgel, BandRows>(canvas.width)};
  for (int y = rows.begin; y < rows.end; ++y) {
    band_rows.select_row(y, arguments);
    for (const bool down : {false, true}) {
      std::vector<Edgel>& edgels = output[y - rows.begin][down ? 1 : 0];
      arguments.down = down;
      arguments.end_column = !down ? canvas.width - 1 : y + 1 < canvas.height ? canvas.width : 0;
      for (int x = 0; x < arguments.end_column;)
        x = detect_run(runtime, arguments, source.noise_map->at(band), x, edgels);
      if (has_noisy_objects) remove_doubled_edgels(geometry, edgels);
      if (needs_attenuation) attenuate_edgels(geometry, edgels);
    }
  }
  remove_dense_faint_edgels(runtime, canvas.width, output);
}

}  // namespace

float compute_min_crease(float crease_angle) {
  return static_cast<float>(2 * std::sin(crease_angle * std::numbers::pi / 360));
}

float compute_min_step(float depth_sensitivity) { return 0.85F / depth_sensitivity; }

bool EdgeSource::is_equivalent(const EdgeSource& other) const {
  const auto get_key = [](const EdgeSource& source) {
    return std::tie(source.gbuffer->geometry, source.noise_map, source.crease_angle, source.depth_sensitivity,
                    source.min_steps, source.min_creases, source.detector, source.curvature_scale,
                    source.curvature_sensitivity);
  };
  return !mask && !other.mask && detector != EdgeDetector::pass && get_key(*this) == get_key(other);
}

const EdgeMap& detect_edges(Pipeline& pipeline, const EdgeSource& source) {
  if (source.detector == EdgeDetector::curvature) return detect_curvature_edges(pipeline, source);
  if (source.detector == EdgeDetector::pass) return detect_pass_edges(pipeline, *source.gbuffer, source.pass_threshold);
  auto& edges = pipeline.create_band_buffer<std::array<EdgelRow, kBandRows>>();
  std::vector<Input> inputs = source.gbuffer->geometry.list_inputs(Border::uniform(kEdgeBorder));
  inputs.append_range(std::array{Input(source.mask, Border::uniform(kEdgeBorder)), Input(source.noise_map),
                                 Input(source.min_steps, Border::uniform(kEdgeBorder)),
                                 Input(source.min_creases, Border::uniform(kEdgeBorder))});
  pipeline.add_stage(
      {"detect", std::move(inputs), {{&edges}}, [&runtime = pipeline.runtime(), source, &edges](int band) {
         detect_band(runtime, source, band, edges.mutable_at(band));
       }});
  return edges;
}

}  // namespace exrink
