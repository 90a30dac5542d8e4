#include "strokes/taper.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <optional>
#include <ranges>
#include <span>
#include <vector>
#include "base/ramp.h"
#include "strokes/end_grid.h"

namespace exrink {
namespace {

/// End `2 * i` is the start of curve `i`, and `2 * i + 1` its end.
struct TaperedEnd {
  Point position;
  Point direction;         ///< Out of the curve.
  float continuation = 0;  ///< From 0 to 1: how clearly a line goes on from it.
  float weight = 0;        ///< From 0 to 1: how clearly its own curve is a line.
};

constexpr int kTangentSteps = 5;
/// A corner may be traced as one curve or as two that meet, and any two of three branches may be linked. These partial
/// tapers keep the alternatives alike.
constexpr float kCornerContinuation = 0.5F;
constexpr float kBranchTaper = 0.5F;

/// Returns 1 for a line that goes straight on, and 0 for one that turns sharply.
float measure_straightness(Point in, Point out) { return ramp(dot(in, out), 0.5F, 0.9F); }

std::vector<TaperedEnd> find_ends(const Runtime& runtime, std::span<const Curve> curves,
                                  std::span<std::optional<Point>> positions) {
  std::vector<TaperedEnd> ends(2 * curves.size());
  runtime.parallel_for(ends.size(), [&](size_t i) {
    const Curve& curve = curves[i / 2];
    if (curve.closed) return;
    const size_t index = i % 2 == 0 ? 0 : curve.vertices.size() - 1;
    const Point position = curve.vertices[index].at;
    ends[i] = {position,
               normalize(position - curve.get_neighbor(index, i % 2 == 0 ? kTangentSteps : -kTangentSteps).at), 0,
               curve.vertices[index].strength * ramp(curve.length(), 4, 12)};
    positions[i] = position;
  });
  return ends;
}

/// The two directions in which a curve leaves one of its vertices.
struct Legs {
  Legs(const Curve& curve, size_t index)
      : min_continuation(!curve.closed && (index == 0 || index + 1 == curve.vertices.size()) ? kCornerContinuation
                                                                                             : 0) {
    for (const size_t side : {0, 1}) {
      const Point leg =
          curve.get_neighbor(index, side == 0 ? -kTangentSteps : kTangentSteps).at - curve.vertices[index].at;
      directions[side] = normalize(leg);
      lengths[side] = length(leg);
    }
    turn = std::min(lengths[0], lengths[1]) <= 2 ? 0 : 1 - measure_straightness(directions[0] * -1, directions[1]);
  }

  float min_continuation;
  std::array<Point, 2> directions;
  std::array<float, 2> lengths{};
  float turn;  ///< From 0 to 1.
};

/// Examines a vertex of another part of a line near `end`, and raises the end's continuation if the line goes on there.
/// Returns the fraction of the taper's length that is left at the vertex.
float meet_end(const StrokeVertex& vertex, const Legs& legs, TaperedEnd& end) {
  const Point gap = vertex.at - end.position;
  const float proximity = 1 - ramp(length(gap) + 0.3F * std::abs(cross(gap, end.direction)), 2.5F, EndGrid::kRadius);
  float continuation = legs.min_continuation;
  for (const size_t side : {0, 1}) {
    continuation = std::max(
        continuation, measure_straightness(end.direction, legs.directions[side]) * ramp(legs.lengths[side], 0, 3));
  }
  // Other threads raise it too. A maximum does not depend on their order.
  const float candidate = proximity * vertex.strength * continuation;
  const std::atomic_ref shared(end.continuation);
  for (float seen = shared.load(); seen < candidate && !shared.compare_exchange_weak(seen, candidate);) continue;
  return 1 - kBranchTaper * proximity * end.weight * legs.turn;
}

}  // namespace

void apply_taper(const Runtime& runtime, std::span<Curve> curves, float taper) {
  std::vector<std::optional<Point>> positions(2 * curves.size());
  std::vector<TaperedEnd> ends = find_ends(runtime, curves, positions);
  const EndGrid grid(positions);
  // For each vertex, its distance from the nearest point at which the line ends.
  std::vector<std::vector<float>> clearances(curves.size());
  runtime.parallel_for(curves.size(), [&](size_t curve_index) {
    const Curve& curve = curves[curve_index];
    std::vector<float>& clearance = clearances[curve_index];
    clearance.reserve(curve.vertices.size());
    for (size_t i = 0; i < curve.vertices.size(); ++i) {
      const StrokeVertex& vertex = curve.vertices[i];
      float fraction = vertex.strength;
      std::optional<Legs> legs;
      for (const size_t index : grid.find_near(vertex.at)) {
        const Point gap = vertex.at - ends[index].position;
        if (dot(gap, gap) > 1.01F * EndGrid::kRadius * EndGrid::kRadius) continue;
        const float own_distance = index % 2 == 0 ? curve.distances[i] : curve.length() - curve.distances[i];
        if (index / 2 == curve_index && own_distance < 2 * EndGrid::kRadius) continue;
        if (!legs) legs.emplace(curve, i);
        fraction = std::min(fraction, meet_end(vertex, *legs, ends[index]));
      }
      clearance.push_back(taper * fraction);
    }
  });
  runtime.parallel_for(curves.size(), [&](size_t index) {
    Curve& curve = curves[index];
    std::vector<float>& clearance = clearances[index];
    if (!curve.closed) {
      clearance.front() = std::min(clearance.front(), taper * ends[2 * index].continuation);
      clearance.back() = std::min(clearance.back(), taper * ends[2 * index + 1].continuation);
    }
    curve.sweep([&](size_t from, size_t to, float distance) {
      clearance[to] = std::min(clearance[to], clearance[from] + distance);
    });
    for (auto [vertex, distance] : std::views::zip(curve.vertices, clearance)) {
      const float narrowing = 1 - ramp(distance, 0, taper);
      vertex.width *= 1 - 0.9F * narrowing * std::sqrt(narrowing);
    }
  });
}

}  // namespace exrink
