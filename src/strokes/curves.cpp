#include "strokes/curves.h"
#include <algorithm>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace exrink {
namespace {

/// A gap, or a change of owner, of no more vertices than this does not break a curve.
constexpr size_t kMaxGapVertices = 3;

/// Overwrites short runs that differ from the vertices on both sides.
void close_gaps(std::vector<StrokeVertex>& vertices) {
  for (size_t i = 0; i + 1 < vertices.size(); ++i) {
    const auto has_same_owner = [&](const StrokeVertex& other) {
      return other.width > 0 && other.owner == vertices[i].owner;
    };
    if (vertices[i].width == 0 || has_same_owner(vertices[i + 1])) continue;
    const auto ahead = std::span(vertices).subspan(i + 1, std::min(kMaxGapVertices + 1, vertices.size() - i - 1));
    if (std::ranges::none_of(ahead, has_same_owner)) continue;
    StrokeVertex& next = vertices[i + 1];
    if (next.width == 0) next.strength = vertices[i].strength;
    std::tie(next.width, next.owner, next.color) = std::tuple(vertices[i].width, vertices[i].owner, vertices[i].color);
  }
}

}  // namespace

void Curve::compute_distances() {
  distances.reserve(vertices.size());
  distances.assign(1, 0);
  for (size_t i = 1; i < vertices.size(); ++i)
    distances.push_back(distances.back() + exrink::length(vertices[i].at - vertices[i - 1].at));
}

void Curve::rotate_loop(size_t first) {
  vertices.pop_back();
  std::ranges::rotate(vertices, vertices.begin() + static_cast<ptrdiff_t>(first % vertices.size()));
  vertices.push_back(vertices.front());
}

void append_curves(std::vector<StrokeVertex> contour, bool closed, std::vector<Curve>& curves) {
  Curve whole{std::move(contour), {}, closed};
  std::vector<StrokeVertex>& vertices = whole.vertices;
  close_gaps(vertices);
  const auto is_break = [](const StrokeVertex& a, const StrokeVertex& b) {
    return a.width == 0 || b.width == 0 || a.owner != b.owner;
  };
  const auto first_break = std::ranges::adjacent_find(vertices, is_break);
  if (first_break == vertices.end() && vertices.size() > 1) return curves.push_back(std::move(whole));
  if (closed) whole.rotate_loop(first_break + 1 - vertices.begin());
  for (auto first = vertices.begin(); first != vertices.end();) {
    const auto last = std::adjacent_find(first, vertices.end(), is_break);
    const auto end = last == vertices.end() ? last : last + 1;
    if (first->width > 0) {
      Curve curve{{first, end}};
      if (end != vertices.end() && end->width > 0)
        curve.vertices.emplace_back(*last).at = end->at;  // Up to the next owner's start.
      curves.push_back(std::move(curve));
    }
    first = end;
  }
}

}  // namespace exrink
