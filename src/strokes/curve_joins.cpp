#include "strokes/curve_joins.h"

#include <cmath>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "contours/end_matching.h"
#include "strokes/end_grid.h"

namespace exrink {
namespace {

/// End `2 * i` is the start of curve `i`, and `2 * i + 1` its end.
struct CurveEnd {
  Point position;
  Point direction;  ///< Out of the curve.
  uint32_t owner = 0;
  size_t partner = kNoPartner;
  float cost = 1e9F;
};

std::vector<CurveEnd> match_ends(const Runtime& runtime, const std::vector<Curve>& curves) {
  constexpr size_t kTangentSpan = 5;
  constexpr float kMaxGap = 3;
  constexpr float kMaxLateralGap = 0.8F;
  constexpr float kMinCosine = 0.85F;
  std::vector<CurveEnd> ends(2 * curves.size());
  std::vector<std::optional<Point>> positions(ends.size());
  runtime.parallel_for(ends.size(), [&](size_t i) {
    const std::vector<StrokeVertex>& vertices = curves[i / 2].vertices;
    if (curves[i / 2].closed || vertices.size() <= kTangentSpan) return;
    const auto get_position = [&](size_t distance) {
      return vertices[i % 2 == 0 ? distance : vertices.size() - 1 - distance].at;
    };
    ends[i] = {get_position(0), normalize(get_position(1) - get_position(kTangentSpan)), vertices[0].owner};
    positions[i] = ends[i].position;
  });
  const EndGrid grid(positions);
  runtime.parallel_for(ends.size(), [&](size_t i) {
    if (!positions[i]) return;
    CurveEnd& end = ends[i];
    for (const size_t index : grid.find_near(end.position)) {
      const CurveEnd& other = ends[index];
      const Point gap = other.position - end.position;
      const float lateral_gap = std::abs(cross(gap, end.direction - other.direction)) / 2;
      const float cost = length(gap) + 3 * lateral_gap;
      if (other.owner == end.owner && dot(end.direction, other.direction) < -kMinCosine && length(gap) < kMaxGap &&
          lateral_gap < kMaxLateralGap && cost < end.cost)
        std::tie(end.partner, end.cost) = std::pair(index, cost);
    }
  });
  return ends;
}

/// Appends `next`, without the vertices at which the two overlap.
void append_vertices(std::vector<StrokeVertex>& vertices, std::span<const StrokeVertex> next, Point direction) {
  const auto is_behind = [&](const StrokeVertex& vertex) {
    return dot(vertex.at - vertices.back().at, direction) < 0.3F;
  };
  while (next.size() > 2 && is_behind(next[0])) next = next.subspan(1);
  vertices.append_range(next);
}

}  // namespace

void join_curves(const Runtime& runtime, std::vector<Curve>& curves) {
  const std::vector<CurveEnd> ends = match_ends(runtime, curves);
  std::vector<size_t> partners(ends.size(), kNoPartner);
  for (size_t end = 0; end < ends.size(); ++end) {
    if (const size_t partner = ends[end].partner; partner != kNoPartner && ends[partner].partner == end)
      partners[end] = partner;
  }
  const PolylineSequences sequences(partners);
  runtime.parallel_for(sequences.size(), [&](size_t index) {
    const std::span<const size_t> entries = sequences.get_entries(index);
    Curve& result = curves[entries[0] / 2];
    std::vector<StrokeVertex>& vertices = result.vertices;
    for (const size_t entry : entries) {
      std::vector<StrokeVertex>& next = curves[entry / 2].vertices;
      if (entry % 2 == 1) std::ranges::reverse(next);
      if (entry != entries[0]) append_vertices(vertices, std::exchange(next, {}), ends[entry].direction * -1);
    }
    if (!sequences.is_loop(index)) return;
    while (vertices.size() > 3 && dot(vertices.back().at - vertices[0].at, ends[entries[0]].direction) < 0.3F &&
           length(vertices.back().at - vertices[0].at) < EndGrid::kRadius)
      vertices.pop_back();
    vertices.push_back(vertices[0]);
    result.closed = true;
  });
  std::erase_if(curves, [](const Curve& curve) { return curve.vertices.empty(); });
}

}  // namespace exrink
