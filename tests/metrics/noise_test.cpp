// `--metric noise`, on images with seeded noise.

#include <doctest/doctest.h>

#include <random>

#include <cmath>
#include <functional>
#include <string>
#include "support/comparison.h"

namespace exrink::test {
namespace {

using Gain = std::function<float(int x, int y)>;

/// A gradient with skewed noise, as the mean of a few samples has.
Part render_noisy(unsigned seed, const Gain& get_gain = [](int, int) { return 1.0F; }) {
  std::mt19937 generator(seed);
  std::gamma_distribution<float> noise(64, 1.0F / 64);
  return Part(203, 131).add(
      "G", [&](int x, int y) { return static_cast<float>(x + 20) / 100 * noise(generator) * get_gain(x, y); });
}

/// A disc whose boundary pixels belong to it or not at random, with its depth, ID and Cryptomatte.
Part render_disc(unsigned seed, float id = 3, float depth = 5) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<float> jitter(-1, 1);
  Part part(96, 96);
  part.add("CryptoObject00.G",
           [&](int x, int y) { return std::hypot(x - 48, y - 48) + jitter(generator) < 30 ? 1.0F : 0.0F; });
  const Part coverage = part;
  const auto select = [&](float inside, float outside) {
    return [=, &coverage](int x, int y) { return coverage.at("CryptoObject00.G", x, y) > 0 ? inside : outside; };
  };
  return part.add("CryptoObject00.R", select(id / 7, 0)).add("id", select(id, 0)).add("Z", select(depth, INFINITY));
}

TEST_CASE_FIXTURE(CompareFixture, "noise alone fails no more often than the significance allows") {
  int failure_count = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    CHECK(compare_parts({render_noisy(2 * seed)}, {render_noisy(2 * seed + 1)}, "--metric noise").exit_code == 0);
    failure_count += run_exrink("compare golden.exr test.exr --metric noise --significance 0.2").exit_code;
  }
  CHECK(failure_count <= 4);
  CHECK(run_exrink("compare golden.exr test.exr").exit_code == 1);
}

TEST_CASE_FIXTURE(CompareFixture, "a change beyond the noise is reported with its position, size and direction") {
  const auto find_change = [&](const Gain& get_gain) {
    const CommandResult result = compare_parts({render_noisy(1)}, {render_noisy(2, get_gain)}, "--metric noise --json");
    REQUIRE(result.exit_code == 1);
    CHECK(run_exrink("compare golden.exr test.exr --metric noise --json --simd scalar --threads 1").out == result.out);
    return parse_first_image(result)["noise"]["changes"].at(0);
  };
  const auto whole = find_change([](int, int) { return 1.02F; });
  CHECK(std::abs(whole["change"].get<double>() - 0.02) < 0.004);
  CHECK(whole["box"]["width"].get<int>() >= 192);
  // The sum of n differences of 0.02, over the root of n times twice the variance of 1/64.
  CHECK(std::abs(whole["z"].get<double>() - 0.019 * std::sqrt(203 * 131 * 32.0)) < 3);

  const auto patch = find_change([](int x, int y) { return x >= 190 && x < 202 && y >= 118 && y < 130 ? 0.5F : 1.0F; });
  // The change is the window's mean, and the patch has lost 72 pixels' worth.
  CHECK(std::abs(patch["change"].get<double>() * patch["box"]["width"].get<int>() * patch["box"]["height"].get<int>() +
                 72) < 20);
  CHECK(std::abs(patch["box"]["x"].get<int>() - 190) <= 6);
  CHECK(std::abs(patch["box"]["y"].get<int>() - 118) <= 6);
  CHECK(contains(run_exrink("compare golden.exr test.exr --metric noise --diff d.exr").out, "% lower within"));
  CHECK(read_exr(path("d.exr"))[0].at("R", patch["box"]["x"], patch["box"]["y"]) == 1);
}

TEST_CASE_FIXTURE(CompareFixture, "a shift is found although it changes no mean") {
  const auto make_stripes = [](int shift) { return [=](int, int y) { return (y + shift) % 4 < 2 ? 1.0F : 0.6F; }; };
  CHECK(contains(
      compare_parts({render_noisy(1, make_stripes(0))}, {render_noisy(2, make_stripes(1))}, "--metric noise").out,
      "has moved up by about a pixel"));
  CHECK(compare_parts({render_noisy(1, make_stripes(0))}, {render_noisy(2, make_stripes(0))}, "--metric noise")
            .exit_code == 0);
}

TEST_CASE_FIXTURE(CompareFixture, "silhouettes may move with the seed, but IDs and depth may not change") {
  CHECK(compare_parts({render_disc(1)}, {render_disc(2)}, "--metric noise").exit_code == 0);
  const std::string renamed = compare_parts({render_disc(1)}, {render_disc(2, 4)}, "--metric noise").out;
  CHECK(contains(renamed, "'id' shows other objects"));
  CHECK(contains(renamed, "'CryptoObject' shows other objects"));
  CHECK(
      contains(compare_parts({render_disc(1)}, {render_disc(2, 3, 5.1F)}, "--metric noise").out, "'Z' is 2.0% higher"));
}

TEST_CASE_FIXTURE(CompareFixture, "the noise metric fails every NaN, and names correlated noise") {
  const Part broken = replace_green(render_noisy(1), 5, 7, NAN);
  CHECK(contains(compare_parts({render_noisy(1)}, {broken}, "--metric noise").out, "NaN or an infinity at (5, 7)"));
  CHECK(contains(compare_parts({broken}, {broken}, "--metric noise").out, "NaN in row 7"));
  const auto make_smooth = [](float amplitude) {
    return Part(128, 128).add("G", [=](int x, int y) { return 1 + amplitude * std::sin(x / 9.0) * std::sin(y / 7.0); });
  };
  CHECK(contains(compare_parts({make_smooth(0)}, {make_smooth(0.02F)}, "--metric noise").out, "denoising"));
  CHECK(compare_parts({make_smooth(0)}, {make_smooth(0.0005F)}, "--metric noise").exit_code == 0);
  CHECK(run_exrink("compare golden.exr test.exr --metric noise --tolerance 0.1")
            .stderr_contains("--tolerance has no effect"));
}

}  // namespace
}  // namespace exrink::test
