// Textures along strokes.

#include <cmath>
#include <functional>
#include <random>
#include <string>
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;

constexpr StraightEdge kBrushEdge{96, 32, 0};

/// A brush of 32 by 8 pixels, with black ink on white.
void write_brush(const Sandbox& sandbox, const std::function<bool(int x, int y)>& has_ink) {
  std::string image = "P5 32 8 255\n";
  for (int index = 0; index < 32 * 8; ++index) image += has_ink(index % 32, index / 32) ? '\0' : '\xff';
  sandbox.write("brush.pgm", image);
  run_checked(sandbox, "oiiotool brush.pgm -o brush.png");
}

TEST_CASE_FIXTURE(DrawFixture, "an image brush spans the stroke's width and repeats at its own aspect ratio") {
  write_input(render(192, 64, kBrushEdge.make_scene()));
  write_brush(sandbox, [](int, int y) { return y < 2; });
  const Part striped = draw_ink("edges width=8 brush=brush.png --strict");
  // The top of the image lies outside the object.
  CHECK(measure_line_width(striped, {96, 29, 0}, 2) == approx_relative(2, 0.05));
  CHECK(measure_line_width(striped, kBrushEdge) == approx_relative(2, 0.05));

  write_brush(sandbox, [](int x, int) { return x < 8; });
  const Part ink = draw_ink("edges width=8 brush=brush.png");
  double sum = 0;
  for (int x = 64; x < 96; ++x) {
    CHECK(std::abs(ink.at("A", x, 32) - ink.at("A", x + 32, 32)) < 0.02);
    sum += ink.at("A", x, 32);
  }
  CHECK(sum == approx_relative(8, 0.02));

  write_brush(sandbox, [](int, int) { return false; });
  check_draw_fails(sandbox, "in.exr edges brush=brush.png", 3, {"brush.png", "no ink"});
  check_draw_fails(sandbox, "in.exr edges brush=absent.png", 3, {"brush=", "absent.png"});
  check_draw_fails(sandbox, "in.exr edges brush=pencl", 2, {"brush=pencl", "pencil, dry"});
}

TEST_CASE_FIXTURE(DrawFixture, "a procedural brush stays within its stroke and moves with the surface") {
  const auto draw_shifted = [&](int shift, const std::string& brush) {
    Part frame = render(192, 64, kBrushEdge.make_scene());
    frame.add("Pref.X", [&](int x, int) { return 0.01F * static_cast<float>(x - shift); });
    frame.add("Pref.Y", [](int, int y) { return 0.01F * static_cast<float>(y); });
    frame.add("Pref.Z", [](int, int) { return 1.0F; });
    write_input(frame);
    return draw_ink("edges width=4 brush=" + brush);
  };
  for (const std::string brush : {"pencil", "dry"}) {
    INFO(brush);
    const Part first = draw_shifted(0, brush);
    const Part second = draw_shifted(7, brush);
    CHECK(measure_line_width(first, kBrushEdge) - measure_line_width(first, kBrushEdge, 2.1) < 0.001);
    CHECK(measure_line_width(first, kBrushEdge) == approx_relative(2.8, 0.3));
    double moved = 0;
    double static_change = 0;
    for (int x = 64; x < 128; ++x) {
      moved += std::abs(second.at("A", x + 7, 31) - first.at("A", x, 31));
      static_change += std::abs(second.at("A", x, 31) - first.at("A", x, 31));
    }
    CHECK(moved < 0.5 * static_change);
  }
  CHECK(run_checked(sandbox, "\"$EXRINK\" draw in.exr -o out.svg --look pencil").stderr_contains("SVG cannot hold"));
}

TEST_CASE_FIXTURE(DrawFixture, "noise in edge-pass gives no false lines") {
  std::mt19937 generator(3);  // NOLINT(bugprone-random-generator-seed)
  std::normal_distribution<float> noise(0, 0.06F);
  Part frame = render(192, 64, make_rectangle(96, 32, 500, 500, 0));
  frame.add("shadow", [&](int, int y) { return (y < 32 ? 0.2F : 1.0F) + noise(generator); });
  write_input(frame);
  const Part ink = draw_ink("edges kinds=pass edge-pass=shadow");
  CHECK(measure_line_width(ink, kBrushEdge, 3) == approx_relative(2, 0.1));
  CHECK(sum_weighted_alpha(ink, [](double, double y) { return std::abs(y - 32) > 4; }) < 5);
}

}  // namespace
}  // namespace exrink::test
