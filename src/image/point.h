#pragma once

#include <cmath>

namespace exrink {

/// A position or a direction in the image, in pixels, with y down.
struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
inline float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline float cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline float length(Point a) { return std::sqrt(dot(a, a)); }
inline Point interpolate(Point a, Point b, float fraction) { return a + (b - a) * fraction; }

/// A quarter turn, such that `dot(normal(a), b) == cross(a, b)`.
inline Point perpendicular(Point a) { return {-a.y, a.x}; }

/// The same direction at length 1; zero stays zero.
inline Point normalize(Point a) {
  const float size = length(a);
  return size > 0 ? a * (1 / size) : a;
}

}  // namespace exrink
