#pragma once

#include <array>
#include <optional>
#include <span>

#include "strokes/stroke_vertex.h"

namespace exrink {

struct Line {
  Point origin;
  Point direction;  ///< A unit vector, or zero for a degenerate line.

  [[nodiscard]] Point project(Point position) const { return origin + direction * dot(position - origin, direction); }
};

using Cubic = std::array<Point, 4>;

Point evaluate_bezier(const Cubic& cubic, float t);

/// Returns the least-squares line if `vertices` are within tolerance of it. Two vertices always are.
std::optional<Line> fit_line(std::span<const StrokeVertex> vertices);

/// Returns the best-fit cubic Bezier from the first vertex to the last, if the others are within tolerance of it.
std::optional<Cubic> fit_cubic(std::span<const StrokeVertex> vertices);

}  // namespace exrink
