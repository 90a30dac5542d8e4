// The counts and errors of `exrink compare`, against a whole-frame reference implementation and against idiff.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/open_image.h"
#include "metrics/pair_rows.h"
#include "simd/dispatch.h"
#include "support/comparison.h"
#include "support/test_runtime.h"

namespace exrink::test {
namespace {

using Json = nlohmann::json;
using Pixels = std::set<std::pair<int, int>>;

constexpr Box kDisplay = {0, 0, 77, 90};

class RandomPair {
 public:
  /// With `idiff_compatible`, the pair is one that idiff compares correctly: finite values from 0 to 1, in one window.
  RandomPair(unsigned seed, bool idiff_compatible)
      : random_(seed), golden(make_part(idiff_compatible)), test(make_part(idiff_compatible)) {
    const int changed_percent = 1 + random_below(30);
    for (const char* name : {"R", "G", "B"}) {
      golden.add(
          name, [&](int, int) { return random_value(idiff_compatible); },
          random_below(2) == 0 ? Imf::HALF : Imf::FLOAT);
      test.add(name, [&](int x, int y) {
        return random_below(300) < changed_percent ? random_value(idiff_compatible) : golden.at(name, x, y);
      });
    }
  }

 private:
  int random_below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }

  Part make_part(bool idiff_compatible) {
    Part part(idiff_compatible
                  ? kDisplay
                  : Box{random_below(9) - 4, random_below(9) - 4, 73 + random_below(9), 86 + random_below(9)},
              kDisplay);
    part.header.compression() = static_cast<Imf::Compression>(random_below(Imf::PIZ_COMPRESSION + 1));
    if (random_below(3) == 0) part.header.setTileDescription({32, 20});
    return part;
  }

  float random_value(bool idiff_compatible) {
    if (idiff_compatible) return static_cast<float>(random_below(1000)) / 1000;
    if (random_below(200) == 0) return random_below(2) == 0 ? NAN : INFINITY;
    return static_cast<float>(random_below(6000) - 2000) / 1000;
  }

  std::mt19937 random_;

 public:
  Part golden;
  Part test;
};

struct ReferenceStatistics {
  Pixels differing;
  int non_finite = 0;
  double maximum = 0;
  std::pair<int, int> maximum_position;
  double rms = 0;
};

ReferenceStatistics compute_reference_statistics(const RandomPair& pair, const std::string& channel, float tolerance) {
  ReferenceStatistics statistics;
  const Box box = get_union(pair.golden.window(), pair.test.window());
  double square_sum = 0;
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x) {
      const float golden = pair.golden.at(channel, x, y);
      const float test = pair.test.at(channel, x, y);
      if (golden == test || (std::isnan(golden) && std::isnan(test))) continue;
      if (!std::isfinite(golden) || !std::isfinite(test)) {
        ++statistics.non_finite;
        statistics.differing.emplace(x, y);
        continue;
      }
      const double error = std::abs(golden - test);
      if (error > tolerance * std::max(1.0F, std::abs(golden))) statistics.differing.emplace(x, y);
      if (error > statistics.maximum) statistics.maximum_position = {x, y};
      statistics.maximum = std::max(statistics.maximum, error);
      square_sum += error * error;
    }
  }
  statistics.rms = std::sqrt(square_sum / static_cast<double>(box.area()));
  return statistics;
}

Json get_bounding_box(const Pixels& pixels) {
  Box box;
  for (const auto& [x, y] : pixels) box = get_union(box, {x, y, x + 1, y + 1});
  return {{"x", box.x0}, {"y", box.y0}, {"width", box.width()}, {"height", box.height()}};
}

/// Removes the patch that contains (`x`, `y`) from `pixels`, and returns its size.
int flood_fill(Pixels& pixels, int x, int y) {
  if (pixels.erase({x, y}) == 0) return 0;
  int size = 1;
  for (int neighbor = 0; neighbor < 9; ++neighbor)
    size += flood_fill(pixels, x + neighbor % 3 - 1, y + neighbor / 3 - 1);
  return size;
}

int find_largest_patch(Pixels pixels) {
  int maximum = 0;
  while (!pixels.empty())
    maximum = std::max(maximum, flood_fill(pixels, pixels.begin()->first, pixels.begin()->second));
  return maximum;
}

TEST_CASE_FIXTURE(CompareFixture, "the statistics of random pairs equal the reference implementation's") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    const RandomPair pair(seed, /*idiff_compatible=*/false);
    const float tolerance = seed % 2 == 0 ? 0 : 0.3F;
    const Json image = parse_first_image(compare_parts(
        {pair.golden}, {pair.test}, "--json --allow-percent 100 --tolerance " + std::to_string(tolerance)));
    Pixels all;
    REQUIRE(image["channels"].size() == 3);
    for (const Json& channel : image["channels"]) {
      const ReferenceStatistics reference = compute_reference_statistics(pair, channel["name"], tolerance);
      CHECK(channel["pixels"] == reference.differing.size());
      CHECK(channel["box"] == get_bounding_box(reference.differing));
      CHECK(channel["non_finite"] == reference.non_finite);
      CHECK(channel["max_error"] == reference.maximum);
      CHECK(channel["max_error_at"]["x"] == reference.maximum_position.first);
      CHECK(channel["max_error_at"]["y"] == reference.maximum_position.second);
      CHECK(channel["rms"].get<double>() == doctest::Approx(reference.rms).epsilon(1e-12));
      all.insert(reference.differing.begin(), reference.differing.end());
    }
    CHECK(image["pixels"] == all.size());
    CHECK(image["box"] == get_bounding_box(all));
    CHECK(image["largest_patch"] == find_largest_patch(all));
  }
}

TEST_CASE_FIXTURE(CompareFixture, "the statistics are the same on every instruction set and number of threads") {
  const RandomPair pair(1, /*idiff_compatible=*/false);
  const CommandResult expected = compare_parts({pair.golden}, {pair.test}, "--json --threads 1 --simd scalar");
  REQUIRE(expected.exit_code == 1);
  for (const std::string& simd : list_available_simd()) {
    CAPTURE(simd);
    CHECK(run_exrink("compare golden.exr test.exr --json --threads 3 --simd " + simd).out == expected.out);
  }
}

class CountingReader final : public ImageSource {
 public:
  explicit CountingReader(std::shared_ptr<const ImageSource> file)
      : ImageSource(file->runtime()), file_(std::move(file)) {
    info_ = file_->info();
  }

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override {
    decoded.push_back(block);
    file_->read_block(part, block, targets);
  }
  [[nodiscard]] std::optional<std::string> read_stored_block(int part, int block) const override {
    return file_->read_stored_block(part, block);
  }

  mutable std::vector<int> decoded;

 private:
  std::shared_ptr<const ImageSource> file_;
};

TEST_CASE_FIXTURE(CompareFixture, "a chunk that is equal in both files is decoded once") {
  write_image("golden.exr", {make_gradient()});
  write_image("test.exr", {replace_green(make_gradient(), 5, 40, 9)});
  Pairing pairing = pair_images(open_image(get_test_runtime(), path("golden.exr")),
                                open_image(get_test_runtime(), path("test.exr")), {});
  const auto golden = std::make_shared<CountingReader>(pairing.golden);
  const auto test = std::make_shared<CountingReader>(pairing.test);
  pairing.golden = golden;
  pairing.test = test;
  PairRows rows(pairing, 0);
  for (int y = 0; y < 100; ++y) rows.seek(y);
  CHECK(golden->decoded == std::vector{0, 1, 2, 3, 4, 5, 6});
  CHECK(test->decoded == std::vector{2});
}

TEST_CASE_FIXTURE(CompareFixture, "the statistics agree with idiff's on finite values") {
  for (unsigned seed = 0; seed < 2; ++seed) {
    const RandomPair pair(seed, /*idiff_compatible=*/true);
    const Json image = parse_first_image(compare_parts({pair.golden}, {pair.test}, "--json"));
    const std::string idiff_output = run_shell("idiff -v -fail 0 -warn 0 golden.exr test.exr").out;
    CAPTURE(idiff_output);
    const auto parse_statistic = [&](const std::string& label) {
      return doctest::Approx(std::stod(idiff_output.substr(idiff_output.find(label) + label.size()))).epsilon(1e-4);
    };
    CHECK(image["rms"].get<double>() == parse_statistic("RMS error = "));
    CHECK(image["psnr"].get<double>() == parse_statistic("Peak SNR = "));
    CHECK(image["max_error"].get<double>() == parse_statistic("Max error  = "));
    CHECK(contains(idiff_output, " " + image["pixels"].dump() + " pixels ("));
  }
}

}  // namespace
}  // namespace exrink::test
