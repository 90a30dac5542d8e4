// `--metric flip`, against its definition and its published results.

#include <doctest/doctest.h>

#include <cstdlib>

#include <cmath>
#include <format>
#include <string>
#include <utility>
#include "base/text.h"
#include "support/comparison.h"
#include "support/skip.h"

namespace exrink::test {
namespace {

Part make_gray(float value) {
  Part part(300, 40);
  for (const char* name : {"R", "G", "B"}) part.add(name, [=](int, int) { return value; });
  return part;
}

/// The error of two uniform grays, which have no chroma and no features.
double compute_gray_error(double first, double second) {
  constexpr double kMaxDistance = 41.2761;  // Of green and blue.
  return std::pow(116 * std::abs(std::cbrt(first) - std::cbrt(second)), 0.7) * 0.95 / (0.4 * kMaxDistance);
}

TEST_CASE_FIXTURE(CompareFixture, "FLIP of uniform images follows its definition") {
  const auto map_tone = [](double value) {
    const double v = 0.6 * value;
    return v * (2.51 * v + 0.03) / (v * (2.43 * v + 0.59) + 0.14);
  };
  // The exposure maps the golden image to 0.85.
  double bright = 1;
  for (int step = 0; step < 200; ++step) bright *= 0.85 / map_tone(bright);
  const CommandResult result =
      compare_parts({make_gray(0.5F)}, {make_gray(0.25F)}, "--metric flip --json --diff heat.exr");
  CHECK(result.exit_code == 1);
  for (const char* member : {"mean", "max"})
    CHECK(std::abs(parse_first_image(result)["flip"][member].get<double>() -
                   compute_gray_error(0.85, map_tone(bright / 2))) < 2e-4);
  CHECK(read_exr(path("heat.exr"))[0].at("R", 9, 9) > 0.05);
  CHECK(run_exrink("compare golden.exr test.exr --metric flip --max-flip 0.4").exit_code == 0);

  write("dark.pgm", "P5 4 4 255\n" + std::string(16, '\x80'));
  write("light.pgm", "P5 4 4 255\n" + std::string(16, '\x90'));
  const auto decode = [](double code) { return std::pow((code / 255 + 0.055) / 1.055, 2.4); };
  const auto ldr = parse_first_image(run_exrink("compare dark.pgm light.pgm --metric flip --json"))["flip"];
  CHECK(std::abs(ldr["mean"].get<double>() - compute_gray_error(decode(0x80), decode(0x90))) < 2e-4);
}

TEST_CASE_FIXTURE(CompareFixture, "FLIP sees alpha and NaNs, and is the same on every instruction set") {
  const Part clear = make_gray(0).add("A", [](int, int) { return 0.0F; });
  const Part inked = make_gray(0).add("A", [](int x, int) { return x % 20 < 2 ? 1.0F : 0.0F; });
  const CommandResult result = compare_parts({clear}, {inked}, "--metric flip --json");
  CHECK(result.exit_code == 1);
  CHECK(run_exrink("compare golden.exr test.exr --metric flip --json --simd scalar").out == result.out);
  CHECK(parse_first_image(compare_parts({inked}, {inked}, "--metric flip --json"))["flip"]["max"] == 0);
  CHECK(contains(compare_parts({make_gray(1)}, {replace_green(make_gray(1), 1, 2, NAN)}, "--metric flip").out, "NaN"));
}

TEST_CASE_FIXTURE(CompareFixture, "FLIP sees a change in the black around a bright light") {
  CHECK(compare_parts({replace_green(make_gray(0), 5, 5, 1000)}, {replace_green(make_gray(0.18F), 5, 5, 1000)},
                      "--metric flip")
            .exit_code == 1);
}

TEST_CASE_FIXTURE(CompareFixture, "FLIP gives the published means of its own test images") {
  const char* directory = std::getenv("EXRINK_PUBLIC_FILES");  // NOLINT(concurrency-mt-unsafe)
  if (directory == nullptr || !std::filesystem::exists(std::string(directory) + "/flip/test.exr"))
    return report_skip(" EXRINK_PUBLIC_FILES has no directory flip with that project's test images.");
  for (const auto& [extension, mean] : {std::pair("png", 0.159693), std::pair("exr", 0.283547)}) {
    const CommandResult result =
        run_exrink(std::format("compare {0}/flip/reference.{1} {0}/flip/test.{1} --metric flip --json",
                               quote_for_shell(directory), extension));
    CHECK(std::abs(parse_first_image(result)["flip"]["mean"].get<double>() - mean) < 0.0005);
  }
}

}  // namespace
}  // namespace exrink::test
