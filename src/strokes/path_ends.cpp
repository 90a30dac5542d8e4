#include "strokes/path_ends.h"

#include <array>
#include <cmath>
#include <optional>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>
#include <vector>
#include "strokes/end_grid.h"
#include "strokes/segment_fit.h"

namespace exrink {
namespace {

constexpr float kMaxSnapDistance = 2.5F;
/// Lines that meet at a shallower angle have no well-defined intersection.
constexpr float kMinSine = 0.25F;

/// More ends around a point are a texture, in which no junction is visible and comparing them all would take long.
constexpr size_t kMaxNearbyEnds = 64;

struct PathEnd {
  const VectorPath* path;
  Point* point;  ///< In the path.
  Point position;
  Point direction;  ///< Out of the path.
  float max_retreat;
  Point target = position;
  float cost = 1e9F;

  void consider(Point candidate, float penalty) {
    const Point shift = candidate - position;
    if (length(shift) < kMaxSnapDistance && dot(shift, direction) > -max_retreat && length(shift) + penalty < cost)
      std::tie(target, cost) = std::pair(candidate, length(shift) + penalty);
  }

  void consider_joint(Point joint) {
    constexpr float kMaxLateralShift = 0.15F;  // More would tilt a line off its edge.
    if (std::abs(cross(joint - position, direction)) < kMaxLateralShift) consider(joint, 0);
  }

  void consider_chord(Point from, Point to) {
    const float sine = cross(to - from, direction);
    if (std::abs(sine) <= kMinSine * length(to - from)) return;
    const float fraction = cross(position - from, direction) / sine;
    if (fraction >= 0 && fraction <= 1) consider(interpolate(from, to, fraction), 1.0F);
  }

  /// Two ends that stop short of their corner meet there.
  void consider_end(const PathEnd& other) {
    const float sine = cross(direction, other.direction);
    if (std::abs(sine) <= kMinSine) return;
    const Point corner = position + direction * (cross(other.position - position, other.direction) / sine);
    if (length(corner - other.position) < kMaxSnapDistance) consider(corner, 1.5F);
  }
};

std::vector<PathEnd> list_path_ends(std::span<VectorPath* const> paths) {
  std::vector<PathEnd> ends;
  for (VectorPath* path : paths) {
    if (path->closed || path->segments.empty()) continue;
    const auto add_end = [&](Point& position, Point inner) {
      ends.push_back({path, &position, position, normalize(position - inner), length(position - inner) / 3});
    };
    const PathSegment& first = path->segments.front();
    PathSegment& last = path->segments.back();
    const Point last_start = path->segments.size() > 1 ? path->segments[path->segments.size() - 2].end : path->start;
    add_end(path->start, first.handles ? (*first.handles)[0] : first.end);
    add_end(last.end, last.handles ? (*last.handles)[1] : last_start);
  }
  return ends;
}

}  // namespace

void snap_path_ends(std::span<VectorPath* const> paths) {
  std::vector<PathEnd> ends = list_path_ends(paths);
  const EndGrid grid(ends | std::views::transform(&PathEnd::target) |
                     std::ranges::to<std::vector<std::optional<Point>>>());
  const auto find_candidates = [&](Point position) {
    const std::span<const uint32_t> indices = grid.find_near(position);
    return indices.first(indices.size() > kMaxNearbyEnds ? 0 : indices.size());
  };
  for (const VectorPath* path : paths) {
    const auto for_each_end = [&](Point position, auto visit) {
      for (const size_t index : find_candidates(position)) {
        const Point gap = ends[index].position - position;
        if (dot(gap, gap) < EndGrid::kRadius * EndGrid::kRadius && ends[index].path != path) visit(ends[index]);
      }
    };
    for (Point start = path->start; const PathSegment& segment : path->segments) {
      if (path->closed || &segment != &path->segments.back())
        for_each_end(segment.end, [&](PathEnd& end) { end.consider_joint(segment.end); });
      const auto [first, second] = segment.handles.value_or(
          std::array{interpolate(start, segment.end, 1 / 3.0F), interpolate(start, segment.end, 2 / 3.0F)});
      const Cubic cubic = {start, first, second, segment.end};
      const int chord_count =
          static_cast<int>(length(first - start) + length(second - first) + length(segment.end - second)) / 2 + 1;
      for (int chord = 1; chord <= chord_count; ++chord) {
        const Point next = evaluate_bezier(cubic, static_cast<float>(chord) / static_cast<float>(chord_count));
        for_each_end(interpolate(start, next, 0.5F), [&](PathEnd& end) { end.consider_chord(start, next); });
        start = next;
      }
    }
  }
  for (PathEnd& end : ends) {
    for (const size_t other : find_candidates(end.position)) {
      if (ends[other].path == end.path) continue;
      end.consider_end(ends[other]);
      if (&ends[other] < &end) end.consider_joint(ends[other].target);
    }
  }
  for (const PathEnd& end : ends) *end.point = end.target;
}

}  // namespace exrink
