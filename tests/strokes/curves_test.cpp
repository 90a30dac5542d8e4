// Dashes, taper, wobble and SVG.

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "support/shape_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace shapes;
using std::numbers::pi;

double sample_alpha_bilinear(const Part& ink, double x, double y) {
  const int left = static_cast<int>(std::floor(x - 0.5));
  const int top = static_cast<int>(std::floor(y - 0.5));
  const auto row = [&](int row_index) {
    return std::lerp<double, double>(ink.at("A", left, row_index), ink.at("A", left + 1, row_index), x - 0.5 - left);
  };
  return std::lerp(row(top), row(top + 1), y - 0.5 - top);
}

/// Returns the lengths of the complete dashes along a path of `length` pixels, whose alpha `get_alpha` returns.
std::vector<double> measure_dash_lengths(double length, const std::function<double(double distance)>& get_alpha) {
  constexpr double kStep = 0.05;
  std::vector<double> lengths;
  double current_length = -HUGE_VAL;  // A dash at the start of the path is incomplete.
  for (int step = 0; step * kStep < length; ++step) {
    if (get_alpha(step * kStep) >= 0.5) {
      current_length += kStep;
    } else if (const double run_length = std::exchange(current_length, 0); run_length > 0) {
      lengths.push_back(run_length);
    }
  }
  return lengths;
}

void check_dashes(const std::vector<double>& lengths, size_t min_count) {
  REQUIRE(lengths.size() >= min_count);
  CHECK(std::ranges::min(lengths) > 7);
  CHECK(std::ranges::max(lengths) < 9);
}

TEST_CASE_FIXTURE(DrawFixture, "dashes have their length at every angle") {
  for (const double degrees : {0.0, 4.0, 22.0, 45.0, 71.0, 90.0, 150.0}) {
    for (const Sampling sampling : {Sampling::filtered, Sampling::aliased}) {
      INFO(degrees, " degrees, aliased: ", sampling == Sampling::aliased);
      const StraightEdge edge{80.2, 80.1, degrees};
      write_input(render(160, 160, edge.make_scene(), sampling));
      const Part dashed = draw_ink("edges dash=8,4");
      CHECK(sum_alpha(dashed) == approx_relative(sum_alpha(draw_ink("edges")) * 2 / 3, 0.04));
      check_dashes(measure_dash_lengths(140,
                                        [&](double distance) {
                                          return sample_alpha_bilinear(dashed, edge.x + (distance - 70) * edge.cosine(),
                                                                       edge.y + (distance - 70) * edge.sine());
                                        }),
                   10);
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "dashes close evenly around a circle") {
  for (const double radius : {20.5, 33.0, 41.0}) {
    write_input(render(96, 96, make_sphere(48.2, 47.6, radius)));
    for (const auto& variant : {std::pair("edges", 0), {"outline", 1}}) {
      const auto& [effect, shift] = variant;
      INFO(std::string(variant.first), ", radius ", radius);
      const Part dashed = draw_ink(std::format("{} dash=8,4", effect));
      const double center_radius = radius + shift;
      CHECK(sum_alpha(dashed) == approx_relative(2 * pi * center_radius * 2 * 2 / 3, 0.04));
      const auto lengths = measure_dash_lengths(2 * pi * center_radius + 24, [&](double distance) {
        return sample_alpha_bilinear(dashed, 48.2 + center_radius * std::cos(distance / center_radius),
                                     47.6 + center_radius * std::sin(distance / center_radius));
      });
      check_dashes(lengths, static_cast<size_t>(2 * pi * center_radius / 12));
      CHECK(std::ranges::max(lengths) - std::ranges::min(lengths) < 0.6);
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a small move changes dashes and wobble little") {
  const std::string arguments = "edges dash=8,4 wobble=2";
  write_input(render(96, 96, make_sphere(48, 48, 33)));
  const Part before = draw_ink(arguments);
  write_input(render(96, 96, make_sphere(48.1, 48, 33)));
  CHECK(find_first_mismatch(draw_ink(arguments), before, 0.5F) == "");
}

TEST_CASE_FIXTURE(DrawFixture, "an open end tapers, and the nearer line runs through the junction") {
  write_input(
      render(128, 96, combine_scenes({make_sphere(30, 48, 26, 1, 5), make_rectangle(80, 48, 80, 24, 0, 2, 10)})));
  const Part line = draw_ink("edges width=4 taper=30");
  const auto measure_width = [&](double column) {
    return sum_weighted_alpha(line, [=](double x, double y) { return x == column && y < 42; });
  };
  CHECK(measure_width(100.5) == approx_relative(4, 0.03));
  CHECK(measure_width(70.5) < 3.5);
  CHECK(measure_width(60.5) < measure_width(70.5) - 0.7);
  CHECK(sum_alpha(draw_ink("edges width=4 taper=30 select=1")) == approx_relative(2 * pi * 26 * 4, 0.03));
}

TEST_CASE_FIXTURE(DrawFixture, "wobble stays within its bound, and follows its seed") {
  write_input(render(128, 128, make_sphere(64, 64, 50)));
  const Part line = draw_ink("edges width=1 wobble=3");
  const auto sum_alpha_beyond = [&](double shift) {
    return sum_weighted_alpha(line,
                              [=](double x, double y) { return std::abs(std::hypot(x - 64, y - 64) - 50) > shift; });
  };
  CHECK(sum_alpha_beyond(1.3) > 20);
  CHECK(sum_alpha_beyond(3 + 1.1) == 0);
  CHECK(find_first_mismatch(draw_ink("edges width=1 wobble=3 seed=0"), line) == "");
  CHECK(find_first_mismatch(draw_ink("edges width=1 wobble=3 seed=1"), line, 0.5F) != "");
}

TEST_CASE_FIXTURE(DrawFixture, "min-length drops short contours") {
  write_input(render(96, 64, combine_scenes({make_sphere(30, 32, 20), make_sphere(80, 32, 3, 2)})));
  const auto is_in_short_contour = [](double x, double) { return x > 64; };
  CHECK(sum_weighted_alpha(draw_ink("edges min-length=15"), is_in_short_contour) > 30);
  const Part kept = draw_ink("edges min-length=25");
  CHECK(sum_weighted_alpha(kept, is_in_short_contour) == 0);
  CHECK(sum_alpha(kept) == approx_relative(2 * pi * 20 * 2, 0.02));
}

/// Draws `in.exr` as SVG and returns the result of the XPath expression `query`.
std::string query_svg(const Sandbox& sandbox, const std::string& arguments, const std::string& query) {
  run_checked(sandbox, "$EXRINK draw in.exr -o out.svg " + arguments);
  const std::string strip_namespace = "sed 's/ xmlns=\"[^\"]*\"//' out.svg";
  return split(run_checked(sandbox, strip_namespace + " | xmllint --xpath " + quote_for_shell(query) + " -").out,
               '\n')[0];
}

TEST_CASE_FIXTURE(DrawFixture, "a sphere is one closed path of a few segments, and a straight edge is one segment") {
  for (const Sampling sampling : {Sampling::filtered, Sampling::aliased}) {
    for (const double radius : {9, 35, 140}) {
      INFO("radius ", radius, ", aliased: ", sampling == Sampling::aliased);
      const int side = 2 * static_cast<int>(radius) + 12;
      write_input(render(side, side, make_sphere(radius + 6.2, radius + 5.6, radius), sampling));
      CHECK(query_svg(sandbox, "", "count(//path)") == "1");
      const std::string path = query_svg(sandbox, "", "string(//path/@d)");
      CHECK(path.ends_with('Z'));
      CHECK(std::ranges::count(path, 'C') + std::ranges::count(path, 'L') <= 16);
    }
    for (const double degrees : {0, 2, 12, 31, 45, 77}) {
      write_input(render(160, 160, make_rectangle(80.2, 79.7, 110, 70, degrees), sampling));
      const std::string path = query_svg(sandbox, "", "string(//path/@d)");
      INFO(degrees, " degrees, aliased: ", sampling == Sampling::aliased, ": ", path);
      CHECK(std::ranges::count(path, 'L') == 4);
      CHECK(std::ranges::count(path, 'C') == 0);
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "an SVG has a group for each effect and object, with escaped names") {
  using two_boxes::Pass;
  Part frame = two_boxes::make_part({{Pass::depth, "", "Z"}, {Pass::ranks, "CryptoObject00.", "R G B A"}});
  two_boxes::declare_cryptomatte(frame, "3ae39a5", "CryptoObject", R"({"<b>\"&]]>":"13851a76","default":"42c9679f"})");
  write_input(frame);
  const std::string arguments = "edges 'name=<a&\"' outline width=3 color=ff8800 dash=5,2 select=default";
  CHECK(query_svg(sandbox, arguments, "concat(/svg/g[1]/@id, ' ', /svg/g[2]/@id)") == "<a&\" outline");
  CHECK(query_svg(sandbox, arguments, "concat(/svg/g[1]/g[1]/title, ' ', /svg/g[1]/g[2]/@data-object)") ==
        "default <b>\"&]]>");
  CHECK(query_svg(sandbox, arguments, "concat(//g[2]/g/path/@stroke, ' ', //g[2]/g/path/@stroke-width)") ==
        "#ff8800 3");
  CHECK(query_svg(sandbox, arguments, "count(/svg/g[2]/g/path[not(@stroke-dasharray)])") == "0");
}

TEST_CASE_FIXTURE(DrawFixture, "only subpixel lines have a vector form") {
  write_input(render(32, 32, make_sphere(16, 16, 9)));
  for (const std::string effect : {"glow", "ghost show=visible", "edges method=scharr", "edges outline method=sum"}) {
    CHECK_MESSAGE(sandbox.run_exrink(std::format("draw in.exr -o out.svg {}", effect)).exit_code == 2, effect);
  }
  CHECK_FALSE(sandbox.exists("out.svg"));
}

}  // namespace
}  // namespace exrink::test
