// `glow` and `ghost` with method=subpixel, against shapes whose areas are known.

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <utility>

#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;
using std::numbers::pi;

/// Returns the intersection area of two discs with radii `first` and `second` whose centers are `distance` apart.
double compute_overlap_area(double first, double second, double distance) {
  if (distance >= first + second) return 0;
  if (distance <= std::abs(first - second)) return pi * std::pow(std::min(first, second), 2);
  const auto segment = [&](double own, double other) {
    const double angle = std::acos((distance * distance + own * own - other * other) / (2 * distance * own));
    return own * own * (angle - std::sin(2 * angle) / 2);
  };
  return segment(first, second) + segment(second, first);
}

TEST_CASE_FIXTURE(DrawFixture, "a glow is the mean of its object over a disc") {
  const Part frame = render(300, 200, make_sphere(110.3, 95.8, 45));
  write_input(frame);
  for (const double radius : {16, 50, 200}) {
    for (const double strength : {1, 2}) {
      INFO("radius ", radius, ", strength ", strength);
      CHECK(find_max_alpha_error(
                draw_ink(std::format("glow radius={} strength={}", radius, strength)), [&](double x, double y) {
                  const double distance = std::hypot(x - 110.3, y - 95.8);
                  if (distance < 47) return distance < 44 ? 0.0 : NAN;
                  return std::min(1.0, strength * compute_overlap_area(45, radius, distance) / (pi * radius * radius));
                }) < 4.0 / 255);
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a glow meets its object's anti-aliased edge") {
  const Part frame = render(96, 96, make_sphere(48.2, 47.6, 30));
  write_input(frame);
  // On the object's side of the edge the uncovered fraction is doubled, or the background would show between the two.
  CHECK(find_max_alpha_error(draw_ink("glow strength=50"), [&](double x, double y) {
          const double object = frame.at("A", static_cast<int>(x), static_cast<int>(y));
          return std::hypot(x - 48.2, y - 47.6) < 34 ? std::min(2 * (1 - object), 1.0) : NAN;
        }) < 0.3);
}

TEST_CASE_FIXTURE(DrawFixture, "a glow has its own object's color out to its boundary") {
  write_input(render(128, 64, combine_scenes({make_sphere(30, 32, 12, 1), make_sphere(98, 32, 12, 2)})));
  const Part glow = draw_ink("glow palette.1=1,0,0 palette.2=0,0,1");
  for (int x = 43; x < 57; ++x) {
    CHECK(glow.at("A", x, 32) > 0);
    CHECK(glow.at("R", x, 32) == approx_relative(glow.at("A", x, 32), 0.002));
    CHECK(glow.at("B", 127 - x, 32) == approx_relative(glow.at("A", x, 32), 0.01));
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a ghost has its object's anti-aliased edge") {
  const Part frame = render(96, 96, make_sphere(48.2, 47.6, 30));
  write_input(frame);
  CHECK(find_max_alpha_error(draw_ink("ghost show=visible opacity=1"), [&](double x, double y) {
          return frame.at("A", static_cast<int>(x), static_cast<int>(y));
        }) < 0.2);
}

TEST_CASE_FIXTURE(DrawFixture, "a ghost fills only the hidden part") {
  const Scene sphere = make_sphere(48, 48, 30);
  Part frame = render(96, 96, combine_scenes({sphere, make_rectangle(96, 48, 96, 200, 0, 2, 5)}));
  add_custom_passes(frame, sphere);
  write_input(frame);
  const Part ghost = draw_ink("ghost");
  CHECK(sum_alpha(ghost) == approx_relative(0.35 * pi * 30 * 30 / 2, 0.01));
  CHECK(sum_weighted_alpha(ghost, [](double x, double) { return x < 47; }) == 0);
}

TEST_CASE_FIXTURE(DrawFixture, "a hatch inks half of the fill, in stripes of its period and angle") {
  write_input(render(96, 96, make_rectangle(0, 0, 999, 999, 0)));
  for (const auto& stripes : {std::pair(8.0, 45.0), {12.0, 0.0}, {5.5, 110.0}}) {
    const double period = stripes.first;
    const double degrees = stripes.second;
    INFO("period ", period, ", angle ", degrees);
    const Part hatch =
        draw_ink(std::format("ghost show=visible opacity=1 pattern=hatch period={} angle={}", period, degrees));
    CHECK(sum_alpha(hatch) == approx_relative(96 * 96 / 2.0, 0.01));
    // A square wave has the amplitude 1/pi at its fundamental frequency, and 0 at frequencies that are not harmonics.
    const StraightEdge stripe{0, 0, -degrees};
    const auto wave = [&, period = period](double phase) {
      return sum_weighted_alpha(
          hatch, [&](double x, double y) { return std::sin(2 * pi * stripe.across(x, y) / period + phase); });
    };
    CHECK(std::hypot(wave(0), wave(pi / 2)) == approx_relative(96 * 96 / pi, 0.1));
  }
}

}  // namespace
}  // namespace exrink::test
