// --shutter, --defocus and --ink-aovs.

#include <limits>

#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>
#include <string>
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;

/// Adds Cycles' vectors, for objects whose velocity, x right and y down, `get_velocity` gives by their ID.
Part render_with_vectors(const Scene& scene, const std::function<std::array<float, 2>(int id)>& get_velocity,
                         int width = 128) {
  Part frame = render(width, 128, scene);
  for (const auto& [index, name] : std::views::enumerate(std::string_view("XYZW"))) {
    frame.add(std::string("Vector.") + name, [&](int x, int y) {
      const int id = scene(x + 0.5, y + 0.5).id;
      return id == 0 ? 0 : index % 2 == 0 ? -get_velocity(id)[0] : get_velocity(id)[1];
    });
  }
  return frame;
}

Part render_moving(const Scene& scene, float right, float down, int width = 128) {
  return render_with_vectors(scene, [=](int) { return std::array{right, down}; }, width);
}

/// Returns the variance of the ink across the middle of `edge`.
double measure_variance(const Part& ink, const StraightEdge& edge) {
  const auto sum_moment = [&](int order) {
    return sum_weighted_alpha(ink, [&](double x, double y) {
      return std::abs(edge.along(x, y)) < 20 ? std::pow(edge.across(x, y), order) : 0;
    });
  };
  return sum_moment(2) / sum_moment(0);
}

TEST_CASE_FIXTURE(DrawFixture, "a shutter spreads a line over the part of the motion that crosses it") {
  for (const double degrees : {0.0, 30.0, 90.0, 140.0}) {
    INFO(degrees, " degrees");
    const StraightEdge edge{64.2, 64.1, degrees};
    write_input(render_moving(edge.make_scene(), 24, 14));
    const double length = 0.5 * edge.across(edge.x + 24, edge.y + 14);
    const Part ink = draw_ink("--shutter 0.5");
    CHECK(measure_line_width(ink, edge) == approx_relative(2, 0.03));
    const double expected = measure_variance(draw_ink(""), edge) + length * length / 12;
    CHECK(std::abs(measure_variance(ink, edge) - expected) < 0.3 + 0.05 * expected);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "defocus spreads a line over its circle of confusion") {
  const StraightEdge edge{64.2, 64.1, 25};
  write_input(render(128, 128, edge.make_scene()));
  const Part sharp = draw_ink("");
  for (const double focus : {9.0, 7.0, 2.5, 16.0}) {
    INFO("focus ", focus);
    const double diameter = 30 * std::abs(1 - focus / 10);
    const Part ink = draw_ink(std::format("--defocus 30 --focus-distance {}", focus));
    CHECK(measure_line_width(ink, edge) == approx_relative(2, 0.03));
    CHECK(measure_variance(ink, edge) ==
          approx_relative(measure_variance(sharp, edge) + diameter * diameter / 16, 0.1));
  }
  CHECK(find_first_mismatch(draw_ink("--defocus 30 --focus-distance 10"), sharp, 1e-3F).empty());
  CHECK(find_first_mismatch(draw_ink("--defocus 30 --focus-distance 5 edges blur=none"), sharp).empty());
  CHECK(find_first_mismatch(draw_ink("--defocus 15 --focus-distance 5 --reference-height 64 edges width=1"),
                            draw_ink("--defocus 30 --focus-distance 5"))
            .empty());
}

TEST_CASE_FIXTURE(DrawFixture, "a line that leaves the frame does not fade there") {
  write_input(render(128, 128, StraightEdge{64, 64, 0}.make_scene()));
  const Part ink = draw_ink("--defocus 30 --focus-distance 5");
  CHECK(ink.at("A", 0, 64) == approx_relative(ink.at("A", 64, 64), 0.1));
}

TEST_CASE_FIXTURE(DrawFixture, "blurred ink stays behind a nearer surface") {
  // The far object's edge at x = 70 is 6 pixels from the near object's, which ends at x = 64.
  const Scene scene =
      combine_scenes({make_rectangle(170, 64, 200, 400, 0, 2, 20), make_rectangle(0, 64, 128, 400, 0, 1, 10)});
  write_input(render_with_vectors(scene, [](int id) { return std::array{id == 2 ? 40.0F : 0.0F, 0.0F}; }));
  for (const char* options : {"--shutter 1", "--focus-distance 10 --defocus 80"}) {
    INFO(std::string(options));
    const Part ink = draw_ink(std::format("edges select=2 {}", options));
    CHECK(ink.at("A", 66, 64) > 0.04);
    CHECK(ink.at("A", 60, 64) < 0.005);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a passing surface dims a line behind it for as long as it covers it") {
  const Scene scene =
      combine_scenes({make_rectangle(174, 64, 200, 400, 0, 2, 20), make_rectangle(0, 64, 128, 400, 0, 1, 10)});
  write_input(render_with_vectors(scene, [](int id) { return std::array{id == 1 ? 40.0F : 0.0F, 0.0F}; }));
  CHECK(measure_line_width(draw_ink("edges select=2 --shutter 1"), {74, 64, 90}) == approx_relative(2 * 0.75, 0.1));
}

TEST_CASE_FIXTURE(DrawFixture, "a long vector is clamped, and an invalid one is ignored with a warning") {
  const Scene scene = StraightEdge{320, 64, 90}.make_scene();
  write_input(render_moving(scene, 2000, 0, 640));
  const Part ink = draw_ink("--shutter 1 --type float");
  CHECK(ink.at("A", 320 + 120, 64) == approx_relative(2.0 / 256, 0.1));
  CHECK(ink.at("A", 320 + 136, 64) == 0);
  for (const float value :
       {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity(), 1e4F, -1e30F}) {
    write_input(render_moving(scene, value, 3, 640));
    CHECK(find_first_mismatch(draw_ink("--shutter 1"), draw_ink(""), 1e-3F).empty());
    check_draw_warns(sandbox, "in.exr --shutter 1", {"'Vector'", "ignored"});
  }
}

TEST_CASE_FIXTURE(DrawFixture, "another renderer's vectors need a scale") {
  const Scene scene = make_sphere(64, 64, 30);
  write_input(render_moving(scene, 16, 8));
  const Part expected = draw_ink("--shutter 0.5");
  Part frame = render(128, 128, scene);
  const auto add_vector = [&](const char* name, float value) {
    frame.add(name, [&](int x, int y) { return scene(x + 0.5, y + 0.5).id == 0 ? 0 : value; });
  };
  add_vector("motion.R", 0.125F);
  add_vector("motion.G", -0.0625F);
  write_input(frame);
  check_draw_warns(sandbox, "in.exr --shutter 0.5", {"--motion-scale"});
  CHECK(find_first_mismatch(draw_ink("--shutter 0.5 --motion-scale 128,-128 --strict"), expected).empty());
}

TEST_CASE_FIXTURE(DrawFixture, "inspect estimates the scale and the signs of vectors") {
  for (const int number : {1, 2}) {
    const Scene scene = make_sphere(58 + 3 * number, 66 - 2 * number, 40);
    Part frame = render(128, 128, scene);
    frame.add("velocity.x", [](int, int) { return -3.0F / 128; }).add("velocity.y", [](int, int) { return 0.4F; });
    write_exr(sandbox.path(std::format("shot.000{}.exr", number)), {frame});
  }
  const std::string text = run_checked(sandbox, "$EXRINK inspect 'shot.####.exr'").out;
  const size_t start = text.find("--motion-scale=-128,");
  REQUIRE(start != std::string::npos);
  CHECK(std::stod(text.substr(text.find(',', start) + 1)) == approx_relative(-5, 0.04));
}

TEST_CASE_FIXTURE(DrawFixture, "the ink's AOVs are those of each line's owner") {
  const Scene scene =
      combine_scenes({make_rectangle(64, 64, 100, 100, 0, 2, 20), make_rectangle(64, 64, 40, 40, 0, 1, 10)});
  write_input(
      render_with_vectors(scene, [](int id) { return id == 1 ? std::array{3.0F, -2.0F} : std::array{-1.0F, 5.0F}; }));
  for (const char* effects : {"edges width=8", "edges width=8 wobble=1", "outline width=4 --shutter 0.1"}) {
    INFO(std::string(effects));
    const Part ink = draw_ink(std::format("--ink-aovs {}", effects));
    const auto check_pixel = [&](int x, double depth, double right, double down) {
      CHECK(ink.at("ink.Z", x, 64) == approx_relative(depth, 1e-4));
      CHECK(ink.at("ink.motion.X", x, 64) == doctest::Approx(right));
      CHECK(ink.at("ink.motion.Y", x, 64) == doctest::Approx(down));
    };
    check_pixel(86, 10, 3, -2);
    check_pixel(116, 20, -1, 5);
    check_pixel(100, 1e10, 0, 0);
  }
  CHECK_FALSE(draw_ink("--ink-aovs --motion none").channels.contains("ink.motion.X"));
}

TEST_CASE_FIXTURE(DrawFixture, "camera options that cannot work are refused") {
  write_input(render(64, 64, make_sphere(32, 32, 20)));
  check_draw_fails(sandbox, "in.exr --shutter 0.5", 3, {"'in.exr'", "--shutter", "--motion"});
  check_draw_fails(sandbox, "in.exr --shutter -1", 2, {"--shutter -1"});
  check_draw_fails(sandbox, "in.exr --defocus 5", 2, {"--focus-distance"});
  check_draw_fails(sandbox, "in.exr --defocus 5 --focus-distance 0", 2, {"--focus-distance 0"});
  check_draw_fails(sandbox, "in.exr --defocus 5 --focus-distance 1 --depth none", 3, {"--defocus", "depth"});
  check_draw_fails(sandbox, "in.exr --ink-aovs --depth none", 3, {"--ink-aovs", "depth"});
  check_draw_fails(sandbox, "in.exr --motion-scale 2", 2, {"--motion-scale '2'"});
  CHECK(sandbox.run_exrink("draw in.exr -o out.svg --defocus 5 --focus-distance 1").exit_code == 2);
}

TEST_CASE_FIXTURE(DrawFixture, "another shutter redraws an existing frame") {
  write_input(render_moving(make_sphere(64, 64, 30), 16, 8));
  const Part first = draw_ink("--shutter 0.5 --skip-existing");
  CHECK_FALSE(find_first_mismatch(draw_ink("--shutter 1 --skip-existing"), first).empty());
}

}  // namespace

}  // namespace exrink::test
