// `exrink compare --config`, and what the text says about tolerated and shifted pixels.

#include <doctest/doctest.h>

#include <string>
#include <utility>
#include "support/comparison.h"

namespace exrink::test {
namespace {

TEST_CASE_FIXTURE(CompareFixture, "rules choose options by name, and any alternative may match") {
  const Part changed = replace_green(make_gradient(), 70, 20, 0.25F);
  for (const std::string name : {"hero/a.exr", "hero/b.exr", "c.exr", "d.exr"}) {
    write_image("ci/golden/" + name, {make_gradient()});
    write_image("out/" + name, {changed});
  }
  write_image("ci/arm/c.exr", {changed});
  write_image("ci/arm/d.exr", {replace_green(changed, 1, 1, 1)});
  write("ci/compare.toml", R"(alternatives = ["arm"]
    [[rule]]
    match = "hero/*"
    tolerance = 0.5
    [[rule]]
    match = ["b.exr", "other"]
    metric = "flip"
    max-flip = 0
    [[rule]]
    match = "absent*")");
  const std::string command = "compare ci/golden out --config ci/compare.toml";
  const CommandResult result = run_exrink(command + " --json");
  const auto images = nlohmann::json::parse(result.out)["images"];
  CHECK(images[0]["alternative"] == "ci/arm/c.exr");
  CHECK(images[0]["status"] == "match");
  CHECK(images[1]["status"] == "different");
  CHECK(images[2]["status"] == "match");
  CHECK(images[3]["metric"] == "flip");
  CHECK(images[3]["status"] == "different");
  CHECK(result.stderr_contains("ci/compare.toml:9: 'absent*' matches no image"));
  CHECK(contains(result.out, "--config=ci/compare.toml --accept"));

  const std::string alternative = read("ci/arm/d.exr");
  CHECK(run_exrink(command + " --accept").exit_code == 0);
  CHECK(read("ci/golden/d.exr") == read("out/d.exr"));
  CHECK(read("ci/golden/c.exr") != read("out/c.exr"));
  CHECK(read("ci/arm/d.exr") == alternative);
  CHECK(run_exrink(command + " --report ci/compare.toml").exit_code == 2);
}

TEST_CASE_FIXTURE(CompareFixture, "an error in a config names its line") {
  for (const auto& [text, expected] :
       {std::pair("\ntolerence = 1", "c.toml:2: 'tolerence' is no key here. Did you mean 'tolerance'?"),
        std::pair("max-flip = 2", "c.toml:1: max-flip 2 is out of range"),
        std::pair("[[rule]]\nmetric = 'flip'", "c.toml:1: this rule names no image"),
        std::pair("alternatives = 'absent'", "'absent' is no directory"),
        std::pair("metric = noise", "c.toml:1: this is not TOML")}) {
    write("c.toml", text);
    const CommandResult result = compare_parts({make_gradient()}, {make_gradient()}, "--config c.toml");
    CHECK(result.exit_code == 2);
    CHECK_MESSAGE(result.stderr_contains(expected), result.err);
  }
}

TEST_CASE_FIXTURE(CompareFixture, "the worst sample is one that fails, and no more than all pixels differ") {
  const Part golden = replace_green(make_gradient(), 10, 10, 1000);
  const Part test = replace_green(replace_green(golden, 10, 10, 1004), 70, 0, 0.5F);
  const std::string text = compare_parts({golden}, {test}, "--tolerance 0.01").out;
  CHECK(contains(text, "largest error 0.5 at (70, 0): 0 became 0.5"));
  CHECK_FALSE(contains(text, "(10, 10)"));

  Part shifted = make_gradient();
  shifted.header.dataWindow() = {{30, 0}, {129, 99}};
  CHECK(parse_first_image(compare_parts({make_gradient()}, {shifted}, "--json"))["percent"] == 100);
}

}  // namespace
}  // namespace exrink::test
