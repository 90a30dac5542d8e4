#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <string>

#include <algorithm>
#include "support/draw_checks.h"
#include "support/shapes.h"

namespace exrink::test {

/// A sandbox with one input frame, in.exr.
struct DrawFixture {
  Sandbox sandbox;

  void write_input(const Part& frame) const { write_exr(sandbox.path("in.exr"), {frame}); }
  [[nodiscard]] Part draw_ink(const std::string& arguments) const {
    return draw_exr(sandbox, "in.exr --lines-only " + arguments);
  }
};

/// Matches `value` within the relative `tolerance`.
inline doctest::Approx approx_relative(double value, double tolerance) {
  return doctest::Approx(value).epsilon(tolerance).scale(0);
}

/// A straight edge through (x, y), at an angle.
struct StraightEdge {
  double x;
  double y;
  double degrees;

  [[nodiscard]] double cosine() const { return std::cos(degrees * std::numbers::pi / 180); }
  [[nodiscard]] double sine() const { return std::sin(degrees * std::numbers::pi / 180); }
  [[nodiscard]] double along(double point_x, double point_y) const {
    return (point_x - x) * cosine() + (point_y - y) * sine();
  }
  /// Positive inside the object.
  [[nodiscard]] double across(double point_x, double point_y) const {
    return (point_y - y) * cosine() - (point_x - x) * sine();
  }
  /// The object that fills the image on one side of it.
  [[nodiscard]] shapes::Scene make_scene() const {
    return shapes::make_rectangle(x - 500 * sine(), y + 500 * cosine(), 2000, 1000, degrees);
  }
};

/// Returns the alpha per pixel of length, over the middle 40 pixels of `edge` and up to `radius` from it.
inline double measure_line_width(const Part& ink, const StraightEdge& edge, double radius = 1e9) {
  return shapes::sum_weighted_alpha(ink,
                                    [&](double x, double y) {
                                      return std::abs(edge.across(x, y)) < radius
                                                 ? std::clamp((24 - std::abs(edge.along(x, y))) / 8, 0.0, 1.0)
                                                 : 0;
                                    }) /
         40;
}

inline double sum_alpha_in_disc(const Part& ink, double x, double y, double radius) {
  return shapes::sum_weighted_alpha(
      ink, [=](double point_x, double point_y) { return std::hypot(point_x - x, point_y - y) < radius; });
}

}  // namespace exrink::test
