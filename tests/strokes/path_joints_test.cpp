#include <doctest/doctest.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>
#include "strokes/curve_joins.h"
#include "strokes/path_ends.h"
#include "support/test_runtime.h"

namespace exrink::test {
namespace {

Curve make_straight_curve(Point from, Point to, uint32_t owner = 1) {
  Curve curve;
  for (int i = 0; i <= 20; ++i)
    curve.vertices.push_back({.at = interpolate(from, to, static_cast<float>(i) / 20), .width = 1, .owner = owner});
  return curve;
}

TEST_CASE("curves join only if one continues the other") {
  const auto count_joined = [](const Curve& second) {
    std::vector<Curve> curves = {make_straight_curve({0, 0}, {20, 0}), second};
    join_curves(get_test_runtime(), curves);
    return curves.size();
  };
  CHECK(count_joined(make_straight_curve({42, 0}, {22, 0})) == 1);
  CHECK(count_joined(make_straight_curve({19, 0.2F}, {40, 0})) == 1);
  CHECK(count_joined(make_straight_curve({21, 2}, {41, 2})) == 2);
  CHECK(count_joined(make_straight_curve({21, 0}, {21, 20})) == 2);
  CHECK(count_joined(make_straight_curve({21, 0}, {41, 0}, 2)) == 2);
}

TEST_CASE("a path's end moves onto the corner or the side that it nearly meets") {
  VectorPath corner{.start = {0, 0}, .segments = {{{30, 0}}, {{30, 30}}}};
  VectorPath to_corner{.start = {50, -20}, .segments = {{{31.2F, -1.1F}}}};
  VectorPath across_side{.start = {10, 20}, .segments = {{{10, -1.5F}}}};
  VectorPath distant{.start = {20, 20}, .segments = {{{20, 4}}}};
  snap_path_ends(std::array{&corner, &to_corner, &across_side, &distant});
  CHECK(to_corner.segments[0].end == Point{30, 0});
  CHECK(length(across_side.segments[0].end - Point{10, 0}) < 1e-4F);
  CHECK(distant.segments[0].end == Point{20, 4});
}

TEST_CASE("ends stay where they are in a texture of many paths") {
  VectorPath side{.start = {0, 0}, .segments = {{{30, 0}}}};
  std::vector<VectorPath> strands(100, {.start = {10, 20}, .segments = {{{10, 1}}}});
  std::vector<VectorPath*> paths = {&side};
  for (VectorPath& strand : strands) paths.push_back(&strand);
  snap_path_ends(paths);
  CHECK(strands[0].segments[0].end == Point{10, 1});
  snap_path_ends(std::span(paths).first(2));
  CHECK(length(strands[0].segments[0].end - Point{10, 0}) < 1e-4F);
}

}  // namespace

}  // namespace exrink::test
