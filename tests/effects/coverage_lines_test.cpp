// Lines from partial coverage: wires, transparent surfaces and supersampled passes.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <string>
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;
using std::numbers::pi;

/// Returns the least alpha per pixel of length along the middle of `edge`, over windows of a few pixels.
double find_min_line_width(const Part& ink, const StraightEdge& edge) {
  double minimum = 1e9;
  for (int position = -30; position <= 30; ++position) {
    minimum = std::min(
        minimum, sum_weighted_alpha(ink, [&](double x, double y) {
          return std::abs(edge.across(x, y)) < 4 ? std::max(1 - std::abs(edge.along(x, y) - position) / 2, 0.0) / 2 : 0;
        }));
  }
  return minimum;
}

TEST_CASE_FIXTURE(DrawFixture, "a wire of a third of a pixel is one continuous line") {
  for (const double degrees : {3.0, 30.0, 45.0, 100.0}) {
    for (const bool has_wall : {false, true}) {
      const StraightEdge edge{48.2, 47.7, degrees};
      const Scene wire = make_rectangle(edge.x, edge.y, 300, 1.0 / 3, degrees, 1, 5);
      const Scene scene = has_wall ? combine_scenes({wire, make_rectangle(48, 48, 999, 999, 0, 2, 10)}) : wire;
      Part frame = render(96, 96, scene);
      add_cryptomatte(frame, scene);
      write_input(frame);
      for (const std::string passes :
           {"", "edges select=object1", "--cryptomatte none", "--cryptomatte none --normal none"}) {
        if (has_wall && passes.starts_with("--")) continue;
        INFO("at ", degrees, " degrees, with a wall: ", has_wall, ", ", passes);
        const Part line = draw_ink(passes);
        CHECK(find_min_line_width(line, edge) > 1.8);
        CHECK(measure_line_width(line, edge) == approx_relative(2.33, 0.12));
      }
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "an object behind a transparent surface gets an attenuated outline") {
  const Scene sphere = make_sphere(48.2, 47.6, 20, 1, 10);
  const Scene pane = make_rectangle(48, 48, 76, 76, 5, 2, 5);
  for (const double alpha : {0.25, 0.5, 0.7, 1.0}) {
    INFO("alpha ", alpha);
    Part frame = render(96, 96, alpha < 0.5 ? sphere : combine_scenes({sphere, pane}));
    add_cryptomatte(frame, [&](double x, double y) {
      const double covered = pane(x, y).id == 0 ? 0 : alpha;
      return std::map<int, double>{{2, covered}, {sphere(x, y).id, 1 - covered}};
    });
    write_input(frame);
    const double expected = 2 * pi * 20 * 2 * (1 - alpha);
    CHECK(std::abs(sum_alpha_in_disc(draw_ink(""), 48.2, 47.6, 30) - expected) <= 0.12 * expected);
    if (alpha == 0.7) CHECK(sum_alpha_in_disc(draw_ink("edges exclude=object1"), 48.2, 47.6, 30) == 0);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "supersampled passes locate a line as filtered ones do") {
  const Scene scene = combine_scenes({make_sphere(40.2, 47.6, 20, 1, 10), make_rectangle(48, 48, 999, 999, 0, 2, 20)});
  const auto get_coverage = [](double x, double y) {
    return std::clamp(1.5 - std::abs(std::hypot(x - 40.2, y - 47.6) - 20), 0.0, 1.0);
  };
  write_input(Part(80, 96)
                  .add("R", [](int, int) { return 1.0F; })
                  .add("G", [](int, int) { return 1.0F; })
                  .add("B", [](int, int) { return 1.0F; }));
  const auto write_passes = [&](int scale) {
    const auto enlarged = [&](double x, double y) { return scene(x / scale, y / scale); };
    write_exr(sandbox.path("large.exr"), {render(80 * scale, 96 * scale, enlarged, Sampling::aliased)});
  };
  for (const int scale : {2, 3, 4}) {
    INFO("scale ", scale);
    write_passes(scale);
    const Part line = draw_ink("--depth large.exr --normal large.exr --id large.exr");
    CHECK(line.window() == Box{0, 0, 80, 96});
    CHECK(find_max_alpha_error(line, get_coverage) < 0.25);
    CHECK(find_first_mismatch(draw_exr(sandbox, "large.exr --beauty in.exr --lines-only"), line) == "");
    CHECK(sum_alpha(draw_ink("--depth large.exr")) == approx_relative(2 * pi * 20 * 2, 0.03));
  }
  check_draw_fails(sandbox, "large.exr --beauty in.exr --keep-passes", 3,
                   {"large.exr", "supersampled", "--keep-passes"});
  write_passes(5);
  check_draw_fails(sandbox, "in.exr --depth large.exr", 3, {"large.exr", "400x480", "2, 3 or 4 times"});
}

}  // namespace

}  // namespace exrink::test
