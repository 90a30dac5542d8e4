// The kinds ridge and valley, on surfaces whose curvature is known.

#include <algorithm>
#include <string>
#include <utility>
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;

/// Checks for a line 2 pixels wide within `tolerance` pixels of `distance` from `edge`.
void check_line_at(const Part& ink, const StraightEdge& edge, double distance, double tolerance) {
  INFO("the line at ", distance, " from an edge at ", edge.degrees, " degrees");
  const StraightEdge line{edge.x - distance * edge.sine(), edge.y + distance * edge.cosine(), edge.degrees};
  CHECK(measure_line_width(ink, line, 1.7 + tolerance) == approx_relative(2, 0.06));
}

TEST_CASE_FIXTURE(DrawFixture, "a smooth bend gets one ridge or valley line, where its curvature peaks") {
  for (const auto& [degrees, sign] : {std::pair(90.0, 1), std::pair(20.0, -1), std::pair(135.0, 1)}) {
    const StraightEdge edge{48.3, 48, degrees};
    write_input(render(
        96, 96, make_extrusion(edge.x, edge.y, degrees, [&](double d) { return sign * 0.4 * std::tanh(d / 8); })));
    const Part ink = draw_ink(sign > 0 ? "edges kinds=ridge" : "edges kinds=valley");
    check_line_at(ink, edge, 0, 0.2);
    CHECK(measure_line_width(ink, edge) == approx_relative(2, 0.06));
    CHECK(measure_line_width(draw_ink(sign > 0 ? "edges kinds=valley,crease" : "edges kinds=ridge,crease"), edge) == 0);
  }
  CHECK(sum_alpha(draw_ink("edges kinds=ridge curvature-sensitivity=0.1")) == 0);
}

TEST_CASE_FIXTURE(DrawFixture, "a wide fillet gets a line on each tangent edge") {
  for (const auto& [radius, keys] : {std::pair(30.0, ""), std::pair(50.0, " curvature-scale=4")}) {
    const StraightEdge edge{64, 64.4, 70};
    const double half_width = 0.55 * radius;
    const auto get_tilt = [&](double d) { return std::asin(std::clamp(d, -half_width, half_width) / radius); };
    write_input(render(128, 128, make_extrusion(edge.x, edge.y, edge.degrees, get_tilt)));
    const Part ink = draw_ink(std::string("edges kinds=ridge") + keys);
    for (const double distance : {-half_width, half_width}) check_line_at(ink, edge, distance, 0.3);
    CHECK(measure_line_width(ink, edge) == approx_relative(4, 0.06));
  }
}

TEST_CASE_FIXTURE(DrawFixture, "constant curvature and sharp creases give no curvature line") {
  write_input(render(128, 128, make_sphere(64, 64, 50)));
  CHECK(sum_alpha(draw_ink("edges kinds=ridge,valley")) == 0);
  write_input(render(96, 96, make_extrusion(48, 48, 30, [](double d) { return d < 0 ? -0.6 : 0.6; })));
  CHECK(sum_alpha(draw_ink("edges kinds=ridge,valley")) == 0);
  check_draw_warns(sandbox, "in.exr --normal none edges kinds=ridge", {"kinds=ridge", "a normal pass"});
}

}  // namespace
}  // namespace exrink::test
