// `edges` and `outline` with method=subpixel, against shapes whose lines are known.

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "simd/dispatch.h"
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;
using std::numbers::pi;

double saturate(double value) { return std::clamp(value, 0.0, 1.0); }

TEST_CASE_FIXTURE(DrawFixture, "ink per length equals the width at every angle, and lies on the edge") {
  std::mt19937 random(3);
  for (const double degrees : {0.0, 1.5, 7.0, 18.0, 26.565, 37.0, 45.0, 61.0, 86.0, 90.0, 135.0, 200.0, 313.0}) {
    for (const Sampling sampling : {Sampling::filtered, Sampling::aliased}) {
      const StraightEdge edge{48 + std::uniform_real_distribution()(random), 48.3, degrees};
      write_input(render(96, 96, edge.make_scene(), sampling));
      for (const double width : {0.5, 1.0, 2.5, 40.0}) {
        INFO(degrees, " degrees, width ", width, ", aliased: ", sampling == Sampling::aliased);
        const Part line = draw_ink(std::format("outline side=center width={}", width));
        CHECK(measure_line_width(line, edge) == approx_relative(width, 0.03));
        const double shift = sum_weighted_alpha(line, [&](double x, double y) {
          return edge.across(x, y) * saturate((24 - std::abs(edge.along(x, y))) / 8);
        });
        // The stair steps of a horizontal, vertical or diagonal aliased edge do not determine its subpixel position.
        const double tolerance = sampling == Sampling::filtered ? 0.08 : std::fmod(degrees, 45) == 0 ? 0.51 : 0.15;
        if (width >= 1) CHECK(std::abs(shift / (40 * width)) < tolerance);
      }
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "the ink stays the same as the image pans through a pixel") {
  std::vector<double> totals;
  for (const double pan : {0.0, 0.2, 0.4, 0.6, 0.8}) {
    write_input(render(
        160, 112, combine_scenes({make_sphere(50 + pan, 50, 33), make_rectangle(105 + pan, 60, 70, 45, 20, 2, 14)})));
    totals.push_back(sum_alpha(draw_ink("edges")));
  }
  CHECK(std::ranges::max(totals) == approx_relative(std::ranges::min(totals), 0.01));
}

TEST_CASE_FIXTURE(DrawFixture, "a wide outline around a single pixel is a disc") {
  write_input(render(96, 96, make_rectangle(48.5, 48.5, 1, 1, 0)));
  CHECK(find_max_alpha_error(draw_ink("outline side=center width=60"), [](double x, double y) {
          const double radius = std::hypot(x - 48.5, y - 48.5);
          return radius < 29.5 ? 1 : radius > 31.3 ? 0 : NAN;
        }) < 0.01);
}

TEST_CASE_FIXTURE(DrawFixture, "an outline lies on its side of the object's anti-aliased edge, with no gap") {
  const Part frame = render(96, 96, make_sphere(48.2, 47.6, 30));
  write_input(frame);
  const auto get_disc_coverage = [](double radius, double x, double y) {
    return saturate(radius + 0.5 - std::hypot(x - 48.2, y - 47.6));
  };
  // The fraction of a pixel beyond the object's edge is doubled, to avoid a fringe.
  CHECK(find_max_alpha_error(draw_ink("outline side=inside width=4"), [&](double x, double y) {
          return saturate(2 * get_disc_coverage(30, x, y)) - get_disc_coverage(26, x, y);
        }) < 0.35);
  CHECK(sum_alpha(draw_ink("outline width=4")) == approx_relative(pi * (34 * 34 - 30 * 30), 0.06));
  // Over the image, the line and the object leave no pixel between them semi-transparent.
  CHECK(find_max_alpha_error(draw_exr(sandbox, "in.exr outline width=4"),
                             [&](double x, double y) { return get_disc_coverage(33, x, y) == 1 ? 1 : NAN; }) < 0.26);
}

TEST_CASE_FIXTURE(DrawFixture, "depth, normals or IDs alone each give a sphere's outline and nothing within it") {
  write_input(render(96, 96, make_sphere(48.2, 47.6, 36)));
  for (const char* passes : {"", "--normal none --id none", "--depth none --id none", "--depth none --normal none"}) {
    INFO(std::string(passes));
    const Part line = draw_ink(passes);
    CHECK(sum_alpha(line) == approx_relative(2 * pi * 36 * 2, 0.02));
    CHECK(sum_alpha_in_disc(line, 48.2, 47.6, 34) == 0);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "parallel surfaces that overlap get the same line at any scale and in half precision") {
  for (const double scale : {0.001, 1.0, 5000.0}) {
    for (const Imf::PixelType type : {Imf::FLOAT, Imf::HALF}) {
      INFO("scale ", scale, ", type ", type);
      Part frame = render(96, 96,
                          combine_scenes({make_rectangle(48, 48, 50, 40, 25, 1, 10 * scale),
                                          make_rectangle(0, 0, 999, 999, 0, 1, 10.5 * scale)}));
      frame.channels["Z"].type = type;
      write_input(frame);
      CHECK(sum_alpha(draw_ink("")) == approx_relative(2 * (50 + 40) * 2, 0.02));
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a fold is a crease only if it exceeds crease-angle") {
  const StraightEdge edge{48, 48.3, 70};
  write_input(render(96, 96, make_extrusion(edge.x, edge.y, edge.degrees, [](double distance) {
                       return std::copysign(20 * pi / 180, distance);
                     })));
  CHECK(measure_line_width(draw_ink("edges"), edge) == approx_relative(2, 0.03));
  CHECK(sum_alpha(draw_ink("edges crease-angle=50")) == 0);
  CHECK(sum_alpha(draw_ink("edges kinds=silhouette,object")) == 0);
}

TEST_CASE_FIXTURE(DrawFixture, "a far line does not paint over a near object") {
  write_input(render(
      96, 96, combine_scenes({make_rectangle(30, 48, 40, 60, 0, 1, 5), make_rectangle(60, 48, 50, 20, 0, 2, 10)})));
  for (const std::string arguments :
       {"edges select=2 width=12 color=1,0,0", "outline width=8 palette.1=0,0,0 palette.2=1,0,0",
        "edges width=12 palette.1=0,0,0 palette.2=1,0,0"}) {
    INFO(arguments);
    Part line = draw_ink(arguments);
    line.channels["A"] = line.channels["R"];
    CHECK(sum_alpha_in_disc(line, 70, 38, 5) > 20);
    CHECK(sum_weighted_alpha(line, [](double x, double) { return x < 49; }) == 0);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "the outline of a hidden part stays open where the object goes behind") {
  const Scene sphere = make_sphere(48, 48, 30);
  Part frame = render(96, 96, combine_scenes({sphere, make_rectangle(96, 48, 96, 200, 0, 2, 5)}));
  add_custom_passes(frame, sphere);
  write_input(frame);
  for (const std::string effect : {"outline side=center", "edges"}) {
    INFO(effect);
    const Part hidden = draw_ink(std::format("{} show=hidden", effect));
    CHECK(sum_alpha(hidden) == approx_relative(pi * 30 * 2, 0.04));
    CHECK(sum_weighted_alpha(hidden, [](double x, double) { return x < 46; }) == 0);
    CHECK(sum_alpha_in_disc(hidden, 48, 48, 27) == 0);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a bevel of a few pixels gets one line down its middle, and a wide one gets none") {
  for (const double degrees : {4.0, 20.0, 43.0, 70.0, 118.0}) {
    for (const double bevel : {1.0, 2.0, 3.5, 5.0, 16.0}) {
      INFO("at ", degrees, " degrees, ", bevel, " pixels wide");
      const StraightEdge edge{48.2, 47.9, degrees};
      const auto get_tilt = [&](double distance) { return std::clamp(distance / bevel, -0.5, 0.5) * pi / 2; };
      write_input(render(96, 96, make_extrusion(edge.x, edge.y, degrees, get_tilt)));
      const Part line = draw_ink("");
      CHECK(std::abs(measure_line_width(line, edge) - (bevel < 8 ? 2 : 0)) < 0.08);
      CHECK(sum_weighted_alpha(line, [&](double x, double y) {
              return std::abs(edge.along(x, y)) < 30 && std::abs(edge.across(x, y)) > 2;
            }) < 0.1);
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "the seam of two objects keeps its owner past a short steep section") {
  write_input(render(64, 96, [](double x, double y) {
    const double slope = x > 32 ? 1 : (std::abs(y - 48) < 3 ? 3 : 0.1);
    const double scale = 1 / std::hypot(slope, 1);
    return Hit{
        x > 32 ? 2 : 1, 10 + kPixelWidth * slope * std::abs(x - 32), {std::copysign(slope * scale, x - 32), 0, scale}};
  }));
  const Part line = draw_ink("outline width=4");
  CHECK(sum_alpha(line) == approx_relative(96 * 4, 0.02));
  CHECK(sum_weighted_alpha(line, [](double x, double) { return x < 31; }) == 0);
}

TEST_CASE_FIXTURE(DrawFixture, "widths follow the object, the distance and a pass") {
  Part frame = render(128, 64, combine_scenes({make_sphere(32, 32, 24, 1, 10), make_sphere(96, 32, 24, 2, 40)}));
  write_input(frame.add("pressure.Y", [](int x, int) { return x < 64 ? 0.5F : 7.0F; }));
  const auto check_widths = [&](const std::string& keys, double left, double right) {
    INFO(keys);
    const Part line = draw_ink("edges width=4 " + keys);
    CHECK(sum_alpha_in_disc(line, 32, 32, 31) == approx_relative(2 * pi * 24 * left, 0.03));
    CHECK(sum_alpha_in_disc(line, 96, 32, 31) == approx_relative(2 * pi * 24 * right, 0.03));
  };
  check_widths("widths.2=1.5", 4, 1.5);
  check_widths("falloff=12,30", 4, 1);
  check_widths("width-map=pressure", 2, 4);
  check_widths("--reference-height 128", 2, 2);
}

TEST_CASE_FIXTURE(DrawFixture, "color=surface is the owner's color times the shade") {
  write_input(render(64, 64, make_sphere(32, 32, 20)));
  const Part line = draw_ink("edges width=4 color=surface shade=0.5");
  for (const int x : {11, 52}) {
    CHECK(line.at("R", x, 32) == approx_relative(0.4, 0.01));
    CHECK(line.at("B", x, 32) == approx_relative(0.1, 0.01));
  }
}

/// A defocused sphere: each pixel's depth and ID come from one sample of the lens, and its normal from many.
Part render_defocused_sphere() {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> lens(-5, 5);
  const Scene sharp = combine_scenes({make_sphere(64, 64, 40), make_rectangle(0, 0, 999, 999, 0, 2, 30)});
  const Scene blurred = [&](double x, double y) { return sharp(x + lens(random), y + lens(random)); };
  Part frame = render(128, 128, blurred);
  return frame.add("id", [&](int x, int y) { return frame.at("Z", x, y) < 20 ? 1.0F : 2.0F; });
}

TEST_CASE_FIXTURE(DrawFixture, "the sample noise of a defocused object gives one line") {
  write_input(render_defocused_sphere());
  const Part line = draw_ink("edges blur=none");
  CHECK(sum_alpha(line) == approx_relative(2 * pi * 40 * 2, 0.15));
  CHECK(find_max_alpha_error(
            line, [](double x, double y) { return std::abs(std::hypot(x - 64, y - 64) - 40) > 5 ? 0 : NAN; }) == 0);
}

TEST_CASE_FIXTURE(DrawFixture, "every instruction set and thread count gives the same bytes") {
  write_input(render_defocused_sphere());
  const std::string effects =
      " edges color=surface outline width=21 glow radius=40 ghost show=all pattern=hatch edges dash=5,3 wobble=2 "
      "taper=9";
  for (const std::string frame : {"in.exr", "'" EXRINK_SOURCE_DIR "/samples/courtyard.exr'"}) {
    run_checked(sandbox, "$EXRINK draw " + frame + " -o first.exr --threads 1" + effects);
    for (const std::string& simd : list_available_simd()) {
      run_checked(sandbox, "$EXRINK draw " + frame + " -o other.exr --threads 5 --simd " + simd + effects);
      CHECK_MESSAGE((sandbox.read("first.exr") == sandbox.read("other.exr")), frame, " with ", simd);
    }
  }
}

}  // namespace
}  // namespace exrink::test
