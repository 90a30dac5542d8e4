#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "strokes/segment_fit.h"

namespace exrink::test {
namespace {

std::vector<StrokeVertex> sample_curve(int count, const std::function<Point(float t)>& curve) {
  std::vector<StrokeVertex> vertices(count);
  for (int i = 0; i < count; ++i)
    vertices[i] = {.at = curve(static_cast<float>(i) / static_cast<float>(count - 1)), .width = 1, .measured = true};
  return vertices;
}

Point evaluate_cubic(const Cubic& c, float t) {
  const auto quadratic = [&](size_t i) {
    return interpolate(interpolate(c[i], c[i + 1], t), interpolate(c[i + 1], c[i + 2], t), t);
  };
  return interpolate(quadratic(0), quadratic(1), t);
}

TEST_CASE("a line is recovered from noisy vertices") {
  std::mt19937 random(5);
  const auto random_noise = [&] { return static_cast<float>(random() % 201) / 1000 - 0.1F; };
  for (int trial = 0; trial < 50; ++trial) {
    const Point direction = normalize({random_noise() + 1e-4F, random_noise()});
    const Point start{100, 200};
    const auto line = fit_line(sample_curve(
        80, [&](float t) { return start + direction * (80 * t) + perpendicular(direction) * random_noise(); }));
    REQUIRE(line);
    CHECK(std::abs(cross(line->direction, direction)) < 0.002);
    CHECK(length(line->project(start) - start) < 0.08);
  }
}

TEST_CASE("a quarter circle is one cubic and not a line; a full circle is neither") {
  const auto sample_arc = [](float turns) {
    return sample_curve(
        90, [=](float t) { return Point{std::cos(6.2832F * turns * t), std::sin(6.2832F * turns * t)} * 50; });
  };
  CHECK_FALSE(fit_line(sample_arc(0.25F)));
  CHECK_FALSE(fit_cubic(sample_arc(1)));
  const auto cubic = fit_cubic(sample_arc(0.25F));
  REQUIRE(cubic);
  for (int i = 0; i <= 20; ++i) CHECK(std::abs(length(evaluate_cubic(*cubic, static_cast<float>(i) / 20)) - 50) < 0.15);
}

TEST_CASE("a curve that doubles back is not a line") {
  CHECK_FALSE(fit_line(sample_curve(60, [](float t) { return Point{40 * std::sin(2.5F * t), 0}; })));
}

}  // namespace

}  // namespace exrink::test
