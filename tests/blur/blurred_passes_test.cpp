// Ink on passes that have motion blur or defocus.

#include <random>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;

constexpr int kSize = 128;
constexpr StraightEdge kVerticalEdge{64.3, 64, 90};

/// Renders `scene` as a path tracer does while it moves by `length` pixels along x: the normals and the Cryptomatte are
/// averaged, and the depth is taken at one random instant. Rows from `sharp_row` on do not move.
Part render_moving(const Scene& scene, double length, int sharp_row = kSize) {
  constexpr int kInstantCount = 24;
  const auto trace_ray = [&](double x, double y, double time) {
    return scene(x - (y < sharp_row ? length * (time - 0.5) : 0), y);
  };
  const auto get_time = [](int instant) { return (instant + 0.5) / kInstantCount; };
  Part frame = render(
      kSize, kSize,
      [&](double x, double y) {
        Hit mean = trace_ray(x, y, 0.5);
        mean.normal = {};
        for (int instant = 0; instant < kInstantCount; ++instant) {
          const Hit hit = trace_ray(x, y, get_time(instant));
          for (size_t axis = 0; axis < 3; ++axis)
            mean.normal[axis] += hit.id != 0 ? hit.normal[axis] / kInstantCount : 0;
        }
        mean.id = 1;
        return mean;
      },
      Sampling::aliased);
  std::mt19937 random(7);
  frame.add("Z", [&](int x, int y) {
    const Hit hit = trace_ray(x + 0.5, y + 0.5, std::uniform_real_distribution()(random));
    return hit.id != 0 ? static_cast<float>(hit.depth) : 1e10F;
  });
  frame.channels.erase("id");
  std::map<int, double> weights;
  std::pair<double, double> pixel;
  add_cryptomatte(frame, [&](double x, double y) {
    const std::pair center(std::floor(x) + 0.5, std::floor(y) + 0.5);
    if (std::exchange(pixel, center) == center) return weights;
    weights.clear();
    for (int instant = 0; instant < kInstantCount; ++instant) {
      if (const int id = trace_ray(center.first, center.second, get_time(instant)).id; id != 0)
        weights[id] += 1.0 / kInstantCount;
    }
    return weights;
  });
  return frame;
}

/// Returns the mean alpha of column `x` over the rows `first_row` up to `first_row + 16`.
double average_column(const Part& ink, int x, int first_row = 56) {
  double sum = 0;
  for (int y = first_row; y < first_row + 16; ++y) sum += ink.at("A", x, y);
  return sum / 16;
}

/// Returns the error of a line on `kVerticalEdge`, relative to its ink, against a line of `width` that moves by
/// `length`.
double measure_profile_error(const Part& ink, double width, double length) {
  double error = 0;
  for (int x = 24; x < 104; ++x) {
    const double overlap = std::min(x + 0.5 - kVerticalEdge.x + length / 2, width / 2) -
                           std::max(x + 0.5 - kVerticalEdge.x - length / 2, -width / 2);
    error += std::abs(average_column(ink, x) - std::max(overlap, 0.0) / length);
  }
  return error / width;
}

TEST_CASE_FIXTURE(DrawFixture, "a moving silhouette has its line spread over its path") {
  for (const double length : {6.0, 12.0, 24.0}) {
    INFO("length ", length);
    write_input(render_moving(kVerticalEdge.make_scene(), length));
    CHECK(measure_profile_error(draw_ink("edges"), 2, length) < 0.25);
    CHECK(measure_profile_error(draw_ink("edges width=4"), 4, length) < 0.25);
    const Part sharp = draw_ink("edges blur=none");
    CHECK(measure_line_width(sharp, kVerticalEdge) == approx_relative(2, 0.1));
    CHECK(measure_profile_error(sharp, 2, length) > 0.6);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a moving crease keeps its line") {
  write_input(render_moving(
      make_extrusion(kVerticalEdge.x, 64, 90, [](double distance) { return distance < 0 ? -0.6 : 0.6; }), 12));
  CHECK(measure_profile_error(draw_ink("edges"), 2, 12) < 0.35);
  CHECK(count_inked_pixels(draw_ink("edges kinds=object,silhouette")) < 30);
  const double per_object = sum_alpha(draw_ink("edges crease-angle=170 crease-angle.object1=30"));
  CHECK(per_object == approx_relative(sum_alpha(draw_ink("")), 0.01));
  CHECK(sum_alpha(draw_ink("edges crease-angle.object1=170")) < per_object / 2);
}

TEST_CASE_FIXTURE(DrawFixture, "the sharp part of a blurred frame keeps its pixels") {
  write_input(render_moving(kVerticalEdge.make_scene(), 12, 40));
  const Part ink = draw_ink("edges");
  const Part sharp = draw_ink("edges blur=none");
  CHECK(average_column(ink, 64, 8) < 0.25);
  for (int x = 50; x < 80; ++x) CHECK(average_column(ink, x, 96) == average_column(sharp, x, 96));
}

TEST_CASE_FIXTURE(DrawFixture, "blurred lines have the color and the selection of their owner") {
  write_input(render_moving(
      combine_scenes({make_rectangle(64, 64, 400, 400, 0, 2, 20), make_rectangle(0, 64, 128, 400, 0, 1, 10)}), 12));
  const Part ink = draw_ink("edges palette.object1=red palette.object2=blue");
  for (int x = 59; x < 69; ++x) {
    CHECK(ink.at("R", x, 64) > 0.1);
    CHECK(ink.at("B", x, 64) < 0.02);
  }
  CHECK(sum_alpha(draw_ink("edges exclude=object1")) < 0.1 * sum_alpha(ink));
}

TEST_CASE_FIXTURE(DrawFixture, "an outline is softened, and keeps its ink") {
  write_input(render_moving(kVerticalEdge.make_scene(), 16));
  const Part ink = draw_ink("outline width=4 side=center");
  CHECK(measure_line_width(ink, kVerticalEdge) == approx_relative(4, 0.1));
  CHECK(measure_profile_error(ink, 4, 16) < 0.5);
}

TEST_CASE_FIXTURE(DrawFixture, "blurred ink depends on neither the instruction set nor the schedule") {
  write_input(render_moving(combine_scenes({make_sphere(50, 60, 30, 1), make_sphere(80, 70, 25, 2, 9)}), 9));
  const std::string effects = "edges color=id outline glow";
  const Part expected = draw_ink(effects + " --simd scalar --threads 1");
  CHECK(find_first_mismatch(draw_ink(effects + " --threads 3"), expected).empty());
  run_checked(sandbox, "EXRINK_PIPELINE=whole-frame $EXRINK draw in.exr --lines-only -o whole.exr " + effects);
  CHECK(find_first_mismatch(read_exr(sandbox.path("whole.exr"))[0], expected).empty());
}

}  // namespace

}  // namespace exrink::test
