#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <vector>

#include "contours/chain_shapes.h"
#include "simd/dispatch.h"

namespace exrink::test {
namespace {

constexpr int kSampleCount = 40;
constexpr int kRadius = 5;

struct FitResult {
  std::vector<kernel::FittedPoint> points;
  std::vector<int> failed_targets;
};

/// Fits each sample that has `kRadius` neighbors on both sides.
FitResult fit_samples(const kernel::Table& kernels, std::vector<kernel::FitSample> samples) {
  std::vector<kernel::FitRequest> requests;
  for (int target = kRadius; target < kSampleCount - kRadius; ++target)
    requests.push_back({target, target - kRadius, 2 * kRadius + 1});
  const auto request_count = static_cast<int>(requests.size());
  requests.resize(requests.size() + kernel::kCell);
  samples.resize(samples.size() + kernel::kMaxFitSamples);
  FitResult result{std::vector<kernel::FittedPoint>(kSampleCount)};
  requests.resize(
      kernels.fit_parabolas({samples.data(), requests.data(), request_count, 0.1F, 1e-3F, result.points.data()}));
  for (const kernel::FitRequest& request : requests) result.failed_targets.push_back(request.target);
  return result;
}

/// Returns samples one pixel apart on a circle around the origin.
std::vector<kernel::FitSample> sample_circle(float radius, float first_angle) {
  std::vector<kernel::FitSample> samples;
  for (int i = 0; i < kSampleCount; ++i) {
    const float angle = first_angle + static_cast<float>(i) / radius;
    samples.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return samples;
}

TEST_CASE("the fit keeps the points of a circle on it, and finds its tangents, on every instruction set") {
  std::mt19937 random(5);
  for (int trial = 0; trial < 20; ++trial) {
    const float radius = std::uniform_real_distribution<float>(15, 200)(random);
    const auto samples = sample_circle(radius, std::uniform_real_distribution<float>(0, 6.28F)(random));
    for (const std::string& name : list_available_simd()) {
      CAPTURE(name);
      const FitResult result = fit_samples(find_kernels(name), samples);
      CHECK(result.failed_targets.empty());
      for (const auto& point : std::span(result.points).subspan(kRadius, kSampleCount - 2 * kRadius)) {
        CHECK(std::abs(std::hypot(point.x, point.y) - radius) < 0.01);
        CHECK((point.x * point.tangent_y - point.y * point.tangent_x) / radius == doctest::Approx(1).epsilon(1e-3));
      }
    }
  }
}

TEST_CASE("exactly the fits whose range has an outlier fail") {
  constexpr int kOutlier = 20;
  auto samples = sample_circle(100, 0);
  samples[kOutlier].x += 1;
  const auto expected = std::views::iota(kOutlier - kRadius, kOutlier + kRadius + 1) | std::ranges::to<std::vector>();
  for (const std::string& name : list_available_simd())
    CHECK(fit_samples(find_kernels(name), samples).failed_targets == expected);
}

TEST_CASE("SignHistory counts the reversals that a plain loop counts") {
  std::mt19937 random(6);
  SignHistory history;
  std::vector<int> signs;
  for (int trial = 0; trial < 500; ++trial) {
    signs.push_back(static_cast<int>(random() % 3) - 1);
    history.push_sign(signs.back() > 0, signs.back() < 0);
    const auto count = static_cast<int>(1 + random() % 15);
    auto recent = signs | std::views::reverse | std::views::take(count) | std::ranges::to<std::vector>();
    std::erase(recent, 0);
    CHECK(history.count_reversals(count) ==
          std::ranges::count(recent | std::views::pairwise_transform(std::multiplies()), -1));
  }
}

}  // namespace
}  // namespace exrink::test
