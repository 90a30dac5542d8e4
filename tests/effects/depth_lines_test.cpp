// Depth steps and the creases that depth confirms, on surfaces whose size in pixels is known.

#include <doctest/doctest.h>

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

const StraightEdge kEdge{48.2, 47.7, 75};

/// A frontal plane with a step at `kEdge`. A sphere in the corner reveals the width of a pixel.
Scene make_step(double height) {
  const Scene plane = make_extrusion(
      kEdge.x, kEdge.y, kEdge.degrees, [](double) { return 0; },
      [=](double distance) { return distance > 0 ? height : 0; });
  constexpr double kRadius = 24;
  const Scene sphere = make_sphere(130, 50, kRadius, 2, 1);
  return [=](double x, double y) {
    Hit hit = sphere(x, y);
    hit.depth = 9.8 - hit.normal[2] * kRadius * kPixelWidth;
    return hit.id == 0 ? plane(x, y) : hit;
  };
}

Scene transform_depth(const Scene& scene, double scale, double offset) {
  return [=](double x, double y) {
    Hit hit = scene(x, y);
    hit.depth = hit.depth * scale + offset;
    return hit;
  };
}

TEST_CASE_FIXTURE(DrawFixture, "a step is judged in pixel widths, whatever the units and the camera's distance") {
  for (const auto& placement : {std::pair(1.0, 0.0), {1e-3, 0.0}, {1e3, 0.0}, {1.0, 100.0}, {1.0, -8.0}}) {
    for (const double height : {0.4, 2.5}) {
      INFO("scale ", placement.first, ", offset ", placement.second, ", height ", height);
      write_input(render(160, 96, transform_depth(make_step(height), placement.first, placement.second)));
      CHECK(std::abs(measure_line_width(draw_ink(""), kEdge, 5) - (height > 1 ? 2 : 0)) < 0.05);
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "depth-sensitivity divides the step that gives a line") {
  write_input(render(160, 96, make_step(0.4)));
  CHECK(measure_line_width(draw_ink("edges depth-sensitivity=6"), kEdge, 5) == approx_relative(2, 0.03));
  write_input(render(160, 96, make_step(2.5)));
  CHECK(measure_line_width(draw_ink("edges depth-sensitivity=0.25"), kEdge, 5) == 0);
  check_draw_fails(sandbox, "in.exr edges depth-sensitivity=0", 2, {"depth-sensitivity"});
}

TEST_CASE_FIXTURE(DrawFixture, "the nearer object owns a line however small the step") {
  for (const int near_id : {3, 4}) {
    const Scene step = make_step(0.3);
    write_input(render(160, 96, [&](double x, double y) {
      Hit hit = step(x, y);
      if (hit.id == 1) hit.id = kEdge.across(x, y) > 0 ? near_id : 7 - near_id;
      return hit;
    }));
    Part line = draw_ink(std::format("edges color=0,0,0 palette.{}=1,0,0", near_id));
    line.channels["A"] = line.channels["R"];
    CHECK(measure_line_width(line, kEdge, 5) == approx_relative(2, 0.03));
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a bump map draws nothing, and leaves a fold's line in place") {
  for (const double fold : {0.0, 0.7}) {
    const Scene surface = make_extrusion(kEdge.x, kEdge.y, kEdge.degrees,
                                         [=](double distance) { return 0.2 + std::copysign(fold, distance); });
    write_input(render(96, 96, [&](double x, double y) {
      Hit hit = surface(x, y);
      hit.normal[0] += std::fmod(x + 0.3 * y, 14) < 7 ? 0.35 : -0.35;
      hit.normal[1] += 0.2 * std::sin(1.3 * y + 0.4 * x);
      const double size = std::hypot(hit.normal[0], hit.normal[1], hit.normal[2]);
      for (double& axis : hit.normal) axis /= size;
      return hit;
    }));
    const Part line = draw_ink("");
    CHECK(std::abs(measure_line_width(line, kEdge, 1.8) - (fold > 0 ? 2 : 0)) < 0.05);
    CHECK(measure_line_width(line, kEdge) == doctest::Approx(measure_line_width(line, kEdge, 1.8)));
    CHECK(measure_line_width(draw_ink("--depth none"), kEdge) > 2.5);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a facet edge under smooth shading gets no line") {
  const Scene facets =
      make_extrusion(kEdge.x, kEdge.y, kEdge.degrees, [](double distance) { return std::copysign(0.4, distance); });
  const Scene shading = make_extrusion(kEdge.x, kEdge.y, kEdge.degrees,
                                       [](double distance) { return std::clamp(distance / 80, -0.8, 0.8); });
  write_input(render(96, 96, [&](double x, double y) { return Hit{1, facets(x, y).depth, shading(x, y).normal}; }));
  CHECK(sum_alpha(draw_ink("")) == 0);
}

TEST_CASE_FIXTURE(DrawFixture, "a wall gets one line if it is under a pixel wide, and two from two pixels on") {
  for (const double degrees : {8.0, 40.0, 75.0}) {
    for (const double width : {0.6, 0.9, 2.2, 3.5}) {
      INFO("at ", degrees, " degrees, ", width, " pixels wide");
      const StraightEdge edge{48.2, 47.7, degrees};
      write_input(render(96, 96, make_extrusion(edge.x, edge.y, degrees, [=](double distance) {
                           return std::abs(distance) < width / 2 ? 1.3 : -0.3;
                         })));
      const Part line = draw_ink("edges width=1");
      CHECK(measure_line_width(line, edge) == approx_relative(width < 1 ? 1 : 2, 0.2));
      if (width > 3) CHECK(measure_line_width(line, edge, 0.4) < 0.01);
    }
  }
}

TEST_CASE_FIXTURE(DrawFixture, "lossy and filtered depth give one line around an object and no other") {
  const auto get_depth = [](double x, double y) {
    return std::hypot(x - 48, y - 48) < 30 ? 300 : 1 / (5e-4 + y / 2e5 + x / 3e6);
  };
  Part lossy(96, 96);
  lossy.header.compression() = Imf::DWAA_COMPRESSION;
  for (const char* name : {"depth.R", "depth.G", "depth.B"})
    lossy.add(name, [&](int x, int y) { return static_cast<float>(get_depth(x + 0.5, y + 0.5)); }, Imf::HALF);
  Part filtered(96, 96);
  filtered.add("Z", [&](int x, int y) {
    double sum = 0;
    double weights = 0;
    for (int row = -8; row <= 8; ++row) {
      for (int column = -8; column <= 8; ++column) {
        const double weight = std::exp(-(row * row + column * column) / 12.5);  // A deviation of half a pixel.
        sum += weight * get_depth(x + 0.5 + column / 5.0, y + 0.5 + row / 5.0);
        weights += weight;
      }
    }
    return static_cast<float>(sum / weights);
  });
  for (const Part* frame : {&lossy, &filtered}) {
    write_input(*frame);
    const Part line = draw_ink("");
    CHECK(sum_alpha(line) == approx_relative(2 * pi * 30 * 2, 0.04));
    CHECK(sum_weighted_alpha(line,
                             [](double x, double y) { return std::abs(std::hypot(x - 48, y - 48) - 30) > 2.5; }) == 0);
  }
}

}  // namespace

}  // namespace exrink::test
