#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "contours/contour_set.h"
#include "contours/end_matching.h"
#include "support/scene_pipeline.h"

namespace exrink::test {
namespace {

using Polyline = std::vector<ContourPoint>;

/// Returns the contours, each joined from its parts. The passes are unfiltered, so only the fit can find subpixel
/// positions.
std::vector<Polyline> trace_scene(const shapes::Scene& scene) {
  ScenePipeline setup(128, 128, scene, shapes::Sampling::aliased);
  const Contours contours = ContourCache(setup.pipeline).request_contours(setup.edge_source);
  std::vector<Polyline> parts;
  std::vector<JointId> joints;
  const auto collect_parts = [&](int band) {
    const ContourSet& set = contours.sets->at(band);
    for (size_t i = 0; i < set.size(); ++i) {
      parts.emplace_back(std::from_range, set[i]);
      joints.append_range(set.parts[i].joints);
    }
  };
  setup.pipeline.add_stage({"collect", contours.list_inputs(kMaxLinkRows), {}, collect_parts, StageOrder::serial});
  setup.pipeline.run();

  const PolylineSequences sequences(match_joints(joints));
  std::vector<Polyline> polylines(sequences.size());
  for (auto [index, polyline] : std::views::enumerate(polylines)) {
    for (const size_t entry : sequences.get_entries(static_cast<size_t>(index))) {
      Polyline part = parts[entry / 2];
      if (entry % 2 == 1) std::ranges::reverse(part);
      if (!polyline.empty()) CHECK(length(polyline.back().at - part.front().at) < 1e-3);
      polyline.append_range(part | std::views::drop(polyline.empty() ? 0 : 1));
    }
  }
  return polylines;
}

double measure_length(const std::vector<Polyline>& polylines) {
  double sum = 0;
  for (const Polyline& polyline : polylines) {
    for (const auto& [a, b] : polyline | std::views::pairwise) sum += length(b.at - a.at);
  }
  return sum;
}

TEST_CASE("a circle is one closed contour of the right length") {
  const shapes::Scene scene = shapes::make_sphere(64.3, 63.1, 45);
  const std::vector<Polyline> whole = trace_scene(scene);
  REQUIRE(whole.size() == 1);
  CHECK(length(whole[0].front().at - whole[0].back().at) < 1e-3);
  CHECK(measure_length(whole) == doctest::Approx(2 * std::numbers::pi * 45).epsilon(0.005));
  for (const ContourPoint& point : whole[0]) CHECK(std::abs(length(point.at - Point{63.8F, 62.6F}) - 45) < 0.35);
}

TEST_CASE("the fit recovers a straight edge at a random angle from its stair steps") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 20; ++trial) {
    const double angle = static_cast<double>(random() % 6283) / 1000;
    CAPTURE(angle);
    const auto get_distance = [&](double x, double y) {
      return (x - 64.2) * std::cos(angle) + (y - 63.7) * std::sin(angle);
    };
    const std::vector<Polyline> lines = trace_scene(
        [&](double x, double y) { return get_distance(x, y) > 0 ? shapes::Hit{1, 5, {0, 0, 1}} : shapes::Hit{}; });
    REQUIRE(lines.size() == 1);
    double error_sum = 0;
    for (const ContourPoint& point : lines[0]) error_sum += std::abs(get_distance(point.at.x + 0.5, point.at.y + 0.5));
    CHECK(error_sum / static_cast<double>(lines[0].size()) < 0.12);  // Unfitted edgels are off by about 0.22.
  }
}

TEST_CASE("a rectangle keeps its four corners") {
  const std::vector<Polyline> lines = trace_scene(shapes::make_rectangle(64.5, 64.5, 80, 60, 20));
  REQUIRE(lines.size() == 1);
  std::set<std::pair<bool, bool>> quadrants;
  for (const ContourPoint& point : lines[0]) {
    if (!point.is_corner) continue;
    CHECK(std::abs(length(point.at - Point{64, 64}) - 50) < 1);
    quadrants.emplace(point.at.x > 64, point.at.y > 64);
  }
  CHECK(quadrants.size() == 4);
}

}  // namespace

}  // namespace exrink::test
