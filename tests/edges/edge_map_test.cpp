#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <vector>

#include "support/scene_pipeline.h"

namespace exrink::test {
namespace {

using shapes::Sampling;

/// Returns the edgels. `Edgel::position` has pixel centers at integers, half a pixel from a scene's coordinates.
std::vector<Edgel> find_edgels(const shapes::Scene& scene, Sampling sampling = Sampling::filtered,
                               float crease_angle = 30) {
  ScenePipeline setup(96, 96, scene, sampling, crease_angle);
  const EdgeMap& edges = detect_edges(setup.pipeline, setup.edge_source);
  std::vector<Edgel> edgels;
  setup.pipeline.add_stage({"collect",
                            {&edges},
                            {},
                            [&](int band) {
                              for (const EdgelRow& row : edges.at(band)) edgels.append_range(row | std::views::join);
                            },
                            StageOrder::serial});
  setup.pipeline.run();
  return edgels;
}

/// A roof that fills the frame, with a vertical ridge at x = 40.3 whose faces are `degrees` apart.
shapes::Scene make_roof(double degrees) {
  return [half_angle = degrees * std::numbers::pi / 360](double x, double /*y*/) {
    const double side = x < 40.3 ? -1 : 1;
    return shapes::Hit{1,
                       10 + 0.01 * std::abs(x - 40.3) * std::tan(half_angle),
                       {side * std::sin(half_angle), 0, std::cos(half_angle)}};
  };
}

TEST_CASE("a slanted plane has no edgel at any scale") {
  for (const double scale : {1e-3, 1.0, 1e4})
    CHECK(find_edgels([=](double x, double y) {
            return shapes::Hit{1, scale / (0.02 + 0.004 * y + 0.001 * x), {0, 0.8, 0.6}};
          }).empty());
}

TEST_CASE("a sphere's edgels lie on its silhouette, one for each row or column that crosses it") {
  for (const Sampling sampling : {Sampling::filtered, Sampling::aliased}) {
    const std::vector<Edgel> edgels = find_edgels(shapes::make_sphere(48.2, 47.6, 30, 7), sampling);
    CHECK(static_cast<double>(edgels.size()) == doctest::Approx(8 * 30).epsilon(0.02));
    double error_sum = 0;
    for (const Edgel& edgel : edgels) {
      CHECK(edgel.is_silhouette());
      CHECK(edgel.owner == 7);
      error_sum += std::abs(length(edgel.position() - Point{47.7F, 47.1F}) - 30);
    }
    CHECK(error_sum / static_cast<double>(edgels.size()) < (sampling == Sampling::filtered ? 0.1 : 0.3));
  }
}

TEST_CASE("the nearer object owns an occluding edge, whatever its ID") {
  for (const int near_id : {1, 9}) {
    const auto edgels = find_edgels(shapes::combine_scenes(
        {shapes::make_rectangle(48, 48, 500, 500, 0, 5, 20), shapes::make_rectangle(48, 48, 40, 30, 25, near_id, 10)}));
    REQUIRE(edgels.size() > 140);
    CHECK(std::ranges::count(edgels, near_id, &Edgel::owner) == std::ssize(edgels));
  }
}

TEST_CASE("a ridge is a crease only if it exceeds the crease angle") {
  const auto has_evidence = [](const Edgel& edgel) { return edgel.strength > 0; };
  CHECK(std::ranges::none_of(find_edgels(make_roof(20)), has_evidence));
  CHECK(std::ranges::none_of(find_edgels(make_roof(60), Sampling::filtered, 80), has_evidence));
  const std::vector<Edgel> edgels = find_edgels(make_roof(60));
  CHECK(edgels.size() == 96);
  for (const Edgel& edgel : edgels) {
    CHECK(edgel.strength >= 1);
    CHECK_FALSE(edgel.is_silhouette());
    CHECK(std::abs(edgel.position().x - 39.8) < 0.1);
  }
}

}  // namespace

}  // namespace exrink::test
