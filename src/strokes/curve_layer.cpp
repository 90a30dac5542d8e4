#include "strokes/curve_layer.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "base/ramp.h"
#include "contours/end_matching.h"
#include "strokes/bezier_fit.h"
#include "strokes/curve_style.h"
#include "strokes/dashes.h"
#include "strokes/path_ends.h"
#include "strokes/stroke_segments.h"

namespace exrink {
namespace {

constexpr size_t kCurvesPerTask = 128;

/// Calls `work(index, output)` for each index below `count` on all threads. Returns the outputs of its tasks, in order.
template <class T, class Work>
std::vector<std::vector<T>> collect_in_parallel(const Runtime& runtime, size_t count, Work work) {
  std::vector<std::vector<T>> batches(count / kCurvesPerTask + 1);
  runtime.parallel_for(batches.size(), [&](size_t batch) {
    auto& output = runtime.get_thread_local<std::vector<T>, CurveLayer>();
    output.clear();
    for (size_t index = batch * kCurvesPerTask; index < std::min((batch + 1) * kCurvesPerTask, count); ++index)
      work(index, output);
    batches[batch].assign_range(output | std::views::as_rvalue);
  });
  return batches;
}

/// Moves the vertices of the parts that a sequence enters by `entries` into one contour.
std::vector<StrokeVertex> concatenate_parts(std::span<std::vector<StrokeVertex>> parts,
                                            std::span<const size_t> entries) {
  if (entries.size() == 1) return std::move(parts[entries[0] / 2]);
  std::vector<StrokeVertex> contour;
  contour.reserve(std::ranges::fold_left(entries, size_t{1},
                                         [&](size_t sum, size_t entry) { return sum + parts[entry / 2].size() - 1; }));
  for (const size_t entry : entries) {
    const std::vector<StrokeVertex> part = std::move(parts[entry / 2]);
    const int shared_count = contour.empty() ? 0 : 1;
    if (entry % 2 == 0) {
      contour.insert(contour.end(), part.begin() + shared_count, part.end());
    } else {
      contour.insert(contour.end(), part.rbegin() + shared_count, part.rend());
    }
  }
  return contour;
}

}  // namespace

CurveLayer::CurveLayer(Pipeline& pipeline, const StyledContours& contours, const GBuffer& gbuffer,
                       const StrokeSettings& settings, const Brush* brush, bool as_paths)
    : runtime_(pipeline.runtime()),
      contours_(contours),
      gbuffer_(gbuffer),
      settings_(settings),
      as_paths_(as_paths),
      bands_(gbuffer.canvas.get_band_count()),
      band_strokes_(pipeline.create_band_buffer<std::vector<const kernel::Stroke*>>()) {
  std::vector<Input> inputs = contours.list_inputs();
  inputs.append_range(list_anchor_inputs(gbuffer));
  inputs.emplace_back(gbuffer.opacity_mask, Border::uniform(kMaxLinkRows));
  auto& is_collected = pipeline.create_band_buffer<uint8_t>();
  pipeline.add_stage({"stroke", std::move(inputs), {{&is_collected}}, [this, &is_collected](int band) {
                        collect_band(band, bands_[band]);
                        is_collected.mutable_at(band) = 1;
                      }});
  const auto run = [this, brush](int) {
    for (size_t index = 0; index < contours_.source_count(); ++index) append_source_curves(index);
    style_curves(runtime_, gbuffer_, settings_, brush, curves_);
    if (!as_paths_) return stroke_curves();
    std::erase_if(curves_, [](const Curve& curve) { return curve.vertices[0].strength < 0.5F; });
  };
  pipeline.add_stage(
      {"curves", {&is_collected, gbuffer.geometry.depth_model}, {{&band_strokes_}}, run, StageOrder::whole_frame});
}

void CurveLayer::collect_band(int band, Band& output) const {
  output.sources.resize(contours_.source_count());
  const bool has_anchors = gbuffer_.anchor[0] != nullptr;
  contours_.for_each_part(band, [&](const StyledPart& part) {
    if (as_paths_) prepare_for_paths(part);
    for (size_t i = 0; has_anchors && i < part.points.size(); ++i)
      part.vertices[i].anchor = &output.anchors.emplace_back(sample_anchor(gbuffer_, part.points[i], part.vertices[i]));
    Parts& parts = output.sources[part.source_index];
    parts.vertices.emplace_back(std::from_range, part.vertices);
    parts.joints.append_range(part.joints);
  });
}

void CurveLayer::prepare_for_paths(const StyledPart& part) const {
  for (auto [point, vertex] : std::views::zip(part.points, part.vertices)) {
    if (gbuffer_.opacity_mask) vertex.opacity *= ramp(gbuffer_.opacity_mask.row(point.edgel->y)[point.edgel->x], 0, 1);
    // A path has one width, so it is drawn fully or not at all.
    if (std::exchange(vertex.strength, 1.0F) < 0.5F || vertex.opacity == 0) vertex.width = 0;
  }
}

void CurveLayer::append_source_curves(size_t source_index) {
  Parts parts;
  for (Band& band : bands_) {
    Parts own = std::move(band.sources[source_index]);
    parts.vertices.append_range(own.vertices | std::views::as_rvalue);
    parts.joints.append_range(own.joints);
  }
  const PolylineSequences sequences(match_joints(parts.joints));
  auto batches = collect_in_parallel<Curve>(runtime_, sequences.size(), [&](size_t index, std::vector<Curve>& output) {
    std::vector<StrokeVertex> contour = concatenate_parts(parts.vertices, sequences.get_entries(index));
    const bool is_closed = sequences.is_loop(index) && contour.size() > 2;
    if (is_closed) contour.back() = contour.front();
    append_curves(std::move(contour), is_closed, output);
  });
  curves_.reserve(
      std::ranges::fold_left(batches | std::views::transform(std::ranges::size), curves_.size(), std::plus()));
  for (std::vector<Curve>& batch : batches) curves_.append_range(std::exchange(batch, {}) | std::views::as_rvalue);
}

void CurveLayer::stroke_curves() {
  strokes_ = collect_in_parallel<kernel::Stroke>(runtime_, curves_.size(), [&](size_t index, auto& output) {
    for_each_dash(std::exchange(curves_[index], {}), settings_, [&](std::span<const StrokeVertex> dash) {
      append_strokes(dash, 0.5F, settings_.dash.has_value(), output);
    });
  });
  const int band_count = gbuffer_.canvas.get_band_count();
  for (int band = 0; band < band_count; ++band) band_strokes_.mutable_at(band).clear();
  for (const kernel::Stroke& stroke : strokes_ | std::views::join) {
    const RowRange rows = get_intersection(get_stroke_rows(stroke), gbuffer_.canvas.rows());
    for (int band = rows.begin / kBandRows; !rows.empty() && band * kBandRows < rows.end; ++band)
      band_strokes_.mutable_at(band).push_back(&stroke);
  }
}

std::vector<VectorObject> CurveLayer::build_paths() {
  std::map<uint32_t, std::pair<float, VectorObject>> by_owner;
  std::vector<VectorObject*> objects;
  for (const Curve& curve : curves_) {
    auto& [inverse_depth, object] = by_owner[curve.vertices[0].owner];
    inverse_depth = std::max(inverse_depth, curve.vertices[0].inverse_depth);
    objects.push_back(&object);
  }
  using OwnedPath = std::pair<VectorObject*, VectorPath>;
  const Point origin = get_display_origin(gbuffer_) + Point{0.5F * gbuffer_.pixel_aspect_ratio, 0.5F};
  auto batches = collect_in_parallel<OwnedPath>(runtime_, curves_.size(), [&](size_t index, auto& output) {
    std::vector<VectorPath> paths;
    append_paths(std::exchange(curves_[index], {}), settings_, origin, paths);
    for (VectorPath& path : paths) output.emplace_back(objects[index], std::move(path));
  });
  curves_ = std::vector<Curve>();
  for (std::vector<OwnedPath>& batch : batches) {
    for (auto& [object, path] : std::exchange(batch, {})) object->paths.push_back(std::move(path));
  }
  std::vector<VectorPath*> paths;
  for (auto& [inverse_depth, object] : by_owner | std::views::values) {
    for (VectorPath& path : object.paths) paths.push_back(&path);
  }
  snap_path_ends(paths);
  std::multimap<float, VectorObject> by_depth;
  for (auto& [owner, entry] : by_owner) {
    entry.second.name = gbuffer_.get_object_name(owner);
    by_depth.insert(std::move(entry));
  }
  return by_depth | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

}  // namespace exrink
