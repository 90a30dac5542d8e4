#include "strokes/curve_style.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <span>
#include <vector>
#include "base/ramp.h"
#include "strokes/curve_joins.h"
#include "strokes/curve_offset.h"
#include "strokes/dashes.h"
#include "strokes/density_grid.h"
#include "strokes/stroke_segments.h"
#include "strokes/taper.h"
#include "strokes/wobble.h"

namespace exrink {
namespace {

/// Fades a curve in from 80% to 120% of `min_length`. A weak vertex connects its two sides only in part.
void fade_short_curve(Curve& curve, float min_length) {
  const size_t count = curve.vertices.size();
  std::array lengths = {std::vector<float>(count), std::vector<float>(count)};
  for (size_t i = 1; i < count; ++i) {
    const auto extend = [&](std::vector<float>& sums, size_t from, size_t to) {
      const float connection = ramp(curve.vertices[from].strength, 0, 0.5F);
      sums[to] = (sums[from] + std::abs(curve.distances[to] - curve.distances[from])) * connection;
    };
    extend(lengths[0], i - 1, i);
    extend(lengths[1], count - i, count - i - 1);
  }
  for (auto [vertex, before, after] : std::views::zip(curve.vertices, lengths[0], lengths[1]))
    vertex.strength *= ramp(before + after, 0.8F * min_length, 1.2F * min_length);
}

/// Makes a closed curve start at its upper-left extreme and run clockwise, so that its dashes move with it.
void orient_loop(Curve& curve) {
  float area = 0;
  for (size_t i = 1; i < curve.vertices.size(); ++i)
    area += cross(curve.vertices[i - 1].at - curve.vertices[0].at, curve.vertices[i].at - curve.vertices[0].at);
  if (area < 0) std::ranges::reverse(curve.vertices);
  const auto get_rank = [](const StrokeVertex& vertex) { return dot(vertex.at, {0.55F, 0.83F}); };
  curve.rotate_loop(std::ranges::min_element(curve.vertices, {}, get_rank) - curve.vertices.begin());
}

/// Makes an open curve run clockwise around its owner or, within one surface, to the right or down. A brush would
/// otherwise turn around when the curve is traced from its other end.
void orient_open_curve(Curve& curve) {
  float score = 0.1F * dot(curve.vertices.back().at - curve.vertices[0].at, {0.83F, 0.55F});
  for (const auto& [from, to] : std::views::pairwise(curve.vertices))
    score += from.is_occluding ? cross(from.outward, to.at - from.at) : 0;
  if (score < 0) std::ranges::reverse(curve.vertices);
}

void limit_density(const GBuffer& gbuffer, const StrokeSettings& settings, std::span<Curve> curves) {
  DensityGrid grid(settings, gbuffer.canvas.rows().expanded(settings.traits.border),
                   static_cast<float>(gbuffer.canvas.width) * gbuffer.pixel_aspect_ratio);
  std::vector<kernel::Stroke> strokes;
  for (const Curve& curve : curves) append_strokes(curve.vertices, 1, false, strokes);
  for (const kernel::Stroke& stroke : strokes) grid.add_stroke(stroke, 1);
  for (StrokeVertex& vertex : curves | std::views::transform(&Curve::vertices) | std::views::join)
    vertex.width *= grid.compute_factor(vertex.at, std::to_underlying(vertex.rank));
}

}  // namespace

Point get_display_origin(const GBuffer& gbuffer) {
  return {static_cast<float>(gbuffer.frame.x0 - gbuffer.display.x0) * gbuffer.pixel_aspect_ratio,
          static_cast<float>(gbuffer.frame.y0 - gbuffer.display.y0)};
}

void style_curves(const Runtime& runtime, const GBuffer& gbuffer, const StrokeSettings& settings, const Brush* brush,
                  std::vector<Curve>& curves) {
  join_curves(runtime, curves);
  runtime.parallel_for(curves.size(), [&](size_t index) { curves[index].compute_distances(); });
  std::erase_if(curves,
                [&](const Curve& curve) { return curve.length() < std::max(0.8F * settings.min_length, 0.01F); });
  if (settings.max_density < 1) limit_density(gbuffer, settings, curves);
  runtime.parallel_for(curves.size(), [&](size_t index) {
    Curve& curve = curves[index];
    if (settings.min_length > 0) fade_short_curve(curve, settings.min_length);
    if (settings.side != LineSide::center) offset_curve(curve, settings.side == LineSide::outside ? 1.0F : -1.0F);
    if (curve.closed) orient_loop(curve);
    if (brush != nullptr && !curve.closed) orient_open_curve(curve);
    curve.compute_distances();
  });
  if (settings.taper > 0) apply_taper(runtime, curves, settings.taper);
  if (!settings.traits.uses_anchor) return;
  const AnchorScales scales(gbuffer, curves);
  runtime.parallel_for(curves.size(), [&](size_t index) {
    Curve& curve = curves[index];
    const std::vector<Anchor> anchors = scales.list_anchors(curve);
    if (settings.wobble > 0) apply_wobble(curve, anchors, settings, get_display_origin(gbuffer));
    curve.compute_distances();
    if (settings.dash) fit_dashes(curve, anchors, settings);
    if (brush != nullptr) brush->map_onto_curve(curve, anchors);
  });
}

}  // namespace exrink
