#include "strokes/stroke_vertex.h"

#include <algorithm>
#include <array>
#include <utility>

#include <ranges>
#include "base/ramp.h"

namespace exrink {

VertexStyler::VertexStyler(const Selection& selection, const StrokeSettings* strokes, const LineStyles* lines,
                           EdgeDetector detector)
    : strokes_(strokes),
      lines_(lines),
      has_kinds_(strokes != nullptr && strokes->kinds),
      detector_(detector),
      gbuffer_(selection.gbuffer()),
      selection_(selection),
      styles_(selection.styles()),
      line_(lines != nullptr ? lines->get_style({}) : LineStyle{}),
      shows_all_(selection.shows_all()),
      has_uniform_style_(selection.styles().get_uniform_color() && (lines == nullptr || lines->is_uniform())),
      needs_background_(strokes != nullptr && (strokes->max_density < 1 || strokes->draws_kind(EdgeKind::outer))) {
  if (strokes != nullptr && LineMaps::is_needed(*strokes)) maps_.emplace(selection, *strokes, *lines);
}

int VertexStyler::count_context_rows(const StrokeSettings* strokes) {
  return kMaxLinkRows * (strokes != nullptr && LineMaps::is_needed(*strokes) ? 1 + LineMaps::kSmoothingRadius : 1);
}

std::vector<Input> VertexStyler::list_inputs(const Selection& selection, int row_count) {
  const Border border = Border::uniform(row_count + LineMaps::kMaxStep);
  const GBuffer& gbuffer = selection.gbuffer();
  std::vector<Input> inputs = selection.list_inputs(border);
  inputs.append_range(std::array<Input, 3>{
      {{gbuffer.geometry.object, border}, {gbuffer.geometry.inverse_depth, border}, {gbuffer.width_map, border}}});
  for (const RgbaRows& rgba : {gbuffer.beauty, gbuffer.color_map}) {
    for (const ChannelRows* channel : rgba) inputs.emplace_back(channel, border);
  }
  if (!selection.settings().traits.normal_key.empty()) {
    for (const Plane<float>& axis : gbuffer.geometry.normal) inputs.emplace_back(axis, border);
  }
  return inputs;
}

bool VertexStyler::is_at_background(const Edgel& edgel) const {
  const Plane<float>& depth = gbuffer_.geometry.inverse_depth;
  return depth                      ? depth.row(edgel.y_at(edgel.other_step))[edgel.x_at(edgel.other_step)] == 0
         : gbuffer_.geometry.object ? edgel.is_between_objects() && edgel.other == 0
                                    : edgel.is_silhouette();
}

float VertexStyler::get_strength(const ContourPoint& point, ChoiceSet kinds) const {
  const Edgel& edgel = *point.edgel;
  if (!has_kinds_) return 1;
  if (detector_ == EdgeDetector::pass) return kinds.contains(EdgeKind::pass) ? point.strength : 0;
  if (detector_ == EdgeDetector::curvature)
    return kinds.contains(point.is_concave ? EdgeKind::valley : EdgeKind::ridge) ? point.strength : 0;
  if (edgel.is_between_objects()) {
    const bool is_intersection = point.is_contact && !point.is_silhouette && gbuffer_.geometry.inverse_depth;
    if (kinds.contains(EdgeKind::object) || kinds.contains(is_intersection ? EdgeKind::intersection : EdgeKind::outer))
      return 1;
  }
  if (edgel.is_between_materials() && kinds.contains(EdgeKind::material)) return 1;
  if (kinds.contains(EdgeKind::outer) && is_at_background(edgel)) return point.strength;
  return kinds.contains(point.is_silhouette ? EdgeKind::silhouette : EdgeKind::crease) ? point.strength : 0;
}

/// Returns the step of the pixel that owns the line, if the effect draws it.
std::optional<int> VertexStyler::find_shown_step(const ContourPoint& point) const {
  const Edgel& edgel = *point.edgel;
  const int owner = point.owner_step();
  const int other = point.changes_owner ? edgel.owner_step : edgel.other_step;
  const auto has_mask_bit = [&](int step, int32_t bit) {
    return shows_all_ || (selection_.mask().row(edgel.y_at(step))[edgel.x_at(step)] & bit) != 0;
  };
  if (!has_kinds_) return has_mask_bit(owner, kernel::kShown) ? std::optional(owner) : std::nullopt;
  if (strokes_->merge && edgel.is_between_objects()) {
    const auto is_selected = [&](int step) {
      return has_mask_bit(step, kernel::kCovered) && selection_.labels().row(edgel.y_at(step))[edgel.x_at(step)] != 0;
    };
    if (is_selected(owner) && is_selected(other)) return std::nullopt;
  }
  if (has_mask_bit(owner, kernel::kShown)) return owner;
  // Where two objects touch, the line belongs to both.
  const bool shared = (edgel.is_between_objects() ? point.is_contact : !edgel.is_silhouette()) &&
                      !has_mask_bit(owner, kernel::kCovered);
  return shared && has_mask_bit(other, kernel::kShown) ? std::optional(other) : std::nullopt;
}

/// Where two materials of one surface meet, neither is in front. The higher ID then gives the style, so that it does
/// not alternate along the line.
ObjectId VertexStyler::find_styled_object(const ContourPoint& point, int step) const {
  const Edgel& edgel = *point.edgel;
  const auto get_object = [&](int index) { return selection_.get_object(edgel.x_at(index), edgel.y_at(index)); };
  if (!shows_all_ || point.is_silhouette || edgel.is_between_objects()) return get_object(step);
  return std::ranges::max(get_object(0), get_object(1), {}, &ObjectId::hashes);
}

void VertexStyler::style(const ContourPoint& point, const MapSample& maps, StrokeVertex& vertex) {
  constexpr float kUnknownSlope = 1e30F;
  const Edgel& edgel = *point.edgel;
  vertex = {.at = {point.at.x * gbuffer_.pixel_aspect_ratio, point.at.y},
            .opacity = point.opacity,
            .inverse_depth = point.inverse_depth,
            // Nothing may hide a line whose depth is unknown.
            .slope = edgel.is_overlapped() ? kUnknownSlope : edgel.slope,
            .owner = edgel.owner,
            .outward = edgel.axis() * (point.owner_step() > 0 ? -1.0F : 1.0F),
            .rank = needs_background_ && is_at_background(edgel) ? LineRank::background
                    : edgel.is_between_objects()                 ? LineRank::object
                                                                 : LineRank::inner,
            .is_occluding = point.is_silhouette || edgel.is_between_objects(),
            .is_corner = point.is_corner,
            .at_junction = point.at_junction,
            .measured = edgel.is_measured()};
  const std::optional<int> step = vertex.opacity > 0 ? find_shown_step(point) : std::nullopt;
  if (!step) return;
  const ObjectId id = has_uniform_style_ ? ObjectId{} : find_styled_object(point, *step);
  if (lines_ != nullptr && std::exchange(line_object_, id) != id) line_ = lines_->get_style(id);
  vertex.strength = get_strength(point, line_.kinds) * maps.visibility;
  vertex.opacity *= line_.opacity;
  if (vertex.strength == 0 || vertex.opacity == 0) return;
  const int x = edgel.x_at(*step);
  const int y = edgel.y_at(*step);
  if (*step != edgel.owner_step && gbuffer_.geometry.object) vertex.owner = gbuffer_.geometry.object.row(y)[x];
  const ObjectStyle& object = styles_(id);
  vertex.color = object.uses_color_map ? maps.color : object.color;
  vertex.width = line_.width * maps.width;
  if (strokes_ == nullptr) return;
  if (object.uses_surface_color && !object.uses_color_map) {
    vertex.color = sample_color(gbuffer_, gbuffer_.beauty, find_inner_pixel(selection_, edgel, *step));
    for (float& value : vertex.color) value *= strokes_->shade;
    has_surface_color_ = true;
  }
  if (strokes_->falloff) {
    const float inverse_depth = has_kinds_ ? point.inverse_depth : gbuffer_.geometry.inverse_depth.row(y)[x];
    vertex.width *=
        1 - 0.75F * (inverse_depth > 0 ? ramp(1 / inverse_depth, (*strokes_->falloff)[0], (*strokes_->falloff)[1]) : 1);
  }
}

StrokeVertex VertexStyler::style(const ContourPoint& point) {
  StrokeVertex vertex;
  style(point, maps_ ? maps_->sample_edgel(*point.edgel, point.owner_step()) : MapSample{}, vertex);
  return vertex;
}

void VertexStyler::style(std::span<const ContourPoint> points, const LinkWindow& links,
                         std::span<StrokeVertex> vertices) {
  has_surface_color_ = false;
  const std::span<const MapSample> samples =
      maps_ ? maps_->sample_contour(points, links) : std::span<const MapSample>();
  static constexpr MapSample kNoMaps;
  for (size_t i = 0; i < points.size(); ++i) style(points[i], maps_ ? samples[i] : kNoMaps, vertices[i]);
  if (!has_surface_color_) return;
  // Two passes of a running mean keep the render's noise out of the line's color.
  const auto blend = [](StrokeVertex& vertex, const StrokeVertex& previous) {
    if (vertex.owner != previous.owner || previous.width == 0) return;
    for (size_t c = 0; c < 3; ++c) vertex.color[c] += 0.6F * (previous.color[c] - vertex.color[c]);
  };
  for (size_t i = 1; i < vertices.size(); ++i) blend(vertices[i], vertices[i - 1]);
  for (size_t i = vertices.size(); i > 1; --i) blend(vertices[i - 2], vertices[i - 1]);
}

}  // namespace exrink
