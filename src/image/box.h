#pragma once

#include <algorithm>

#include "exrink/image_view.h"

namespace exrink {

/// The rows from `begin` up to, but excluding, `end`.
struct RowRange {
  int begin = 0;
  int end = 0;

  [[nodiscard]] bool empty() const { return end <= begin; }
  [[nodiscard]] int size() const { return end - begin; }
  [[nodiscard]] bool contains(int y) const { return y >= begin && y < end; }
  [[nodiscard]] RowRange expanded(int margin) const { return {begin - margin, end + margin}; }
  [[nodiscard]] RowRange translated(int dy) const { return {begin + dy, end + dy}; }
};

inline RowRange get_row_range(const Box& box) { return {box.y0, box.y1}; }

/// Returns the smallest box that contains both. An empty box adds nothing.
inline Box get_union(const Box& a, const Box& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.x0, b.x0), std::min(a.y0, b.y0), std::max(a.x1, b.x1), std::max(a.y1, b.y1)};
}

inline Box get_intersection(const Box& a, const Box& b) {
  return {std::max(a.x0, b.x0), std::max(a.y0, b.y0), std::min(a.x1, b.x1), std::min(a.y1, b.y1)};
}

inline RowRange get_intersection(const RowRange& a, const RowRange& b) {
  return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

/// Divisions that round down and up, also for a negative `value`. `divisor` is positive.
constexpr int floor_div(int value, int divisor) { return (value >= 0 ? value : value - divisor + 1) / divisor; }
constexpr int ceil_div(int value, int divisor) { return -floor_div(-value, divisor); }

}  // namespace exrink
