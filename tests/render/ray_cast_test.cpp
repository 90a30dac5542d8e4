// Lines on the ray-cast scenes of bench/analytic.py, scored against their true edges.

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <format>
#include <string>
#include <utility>

#include "base/text.h"
#include "support/draw_checks.h"

namespace exrink::test {
namespace {

const std::string kAnalytic = "/usr/bin/python3 -B " + quote_for_shell(EXRINK_SOURCE_DIR "/bench/analytic.py");

/// Checks precision and recall, and returns the error.
double score_lines(const Sandbox& sandbox, const std::string& lines, double min_score) {
  const auto score =
      nlohmann::json::parse(run_checked(sandbox, kAnalytic + " score in.exr " + lines + " --width 2").out);
  CHECK(score["precision"].get<double>() >= min_score);
  CHECK(score["recall"].get<double>() >= min_score);
  return score["error"];
}

TEST_CASE("edges find the true edges of a ray-cast scene, as pixels and as SVG") {
  for (const auto& scene :
       {std::pair("--seed 11 --scale 0.01 --radial --no-id", 0.08), {"--seed 12 --scale 1000 --aliased", 0.14}}) {
    const auto& [options, max_error] = scene;
    INFO(std::string(scene.first));
    const Sandbox sandbox;
    run_checked(sandbox, std::format("{} render in.exr --size 640x360 {}", kAnalytic, options));
    run_checked(sandbox, "$EXRINK draw in.exr -o lines.exr --lines-only && $EXRINK draw in.exr -o lines.svg");
    run_checked(sandbox, "rsvg-convert lines.svg -o lines.png");
    const double error = score_lines(sandbox, "lines.exr", 0.995);
    CHECK(error <= max_error);
    CHECK(score_lines(sandbox, "lines.png", 0.99) <= error + 0.03);
  }
}

}  // namespace
}  // namespace exrink::test
