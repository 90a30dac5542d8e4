#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

TEST_CASE("inspect describes a file, and suggests a command that works") {
  const Sandbox sandbox;
  Part input = make_part_with_custom_passes();
  input.channels.merge(make_part({{Pass::ranks, "CryptoObject00.", "R G B A"}}).channels);
  declare_cryptomatte(input, "3ae39a5", "CryptoObject");
  write_exr(sandbox.path("my frame.exr"), {input});
  const std::string report = run_checked(sandbox, "$EXRINK inspect 'my frame.exr'").out;
  for (const char* word : {"Custom.Depth", "4 to 8", "3, 7", "bunny"}) {
    CHECK_MESSAGE(report.find(word) != std::string::npos, "no '", word, "' in: ", report);
  }
  const size_t command = report.find("exrink draw ");
  REQUIRE(command != std::string::npos);
  run_checked(sandbox, "$EXRINK" + report.substr(command + 6, report.find('\n', command) - command - 6));
}

TEST_CASE("inspect --json reads no pixels") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_part_with_custom_passes()});
  std::string bytes = sandbox.read("in.exr");
  sandbox.write("in.exr", bytes.replace(bytes.size() - 40, 40, 40, 'x'));
  REQUIRE(sandbox.run_exrink("draw in.exr -o out.exr").exit_code == 3);
  const auto report = nlohmann::json::parse(run_checked(sandbox, "$EXRINK inspect in.exr --json").out);
  CHECK(report.at("passes").at("custom_depth").dump() == R"({"channels":["Custom.Depth.Z"],"part":0})");
  CHECK(report.at("passes").at("custom_id").dump() == R"({"channels":["Custom.IndexOB.X"],"part":0})");
  CHECK(report.at("cryptomatte").dump() == "{}");
}

TEST_CASE("inspect describes files that draw cannot use") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"),
            {make_part({{Pass::depth, "", "Z"}}, "first"), make_part({{Pass::depth, "", "Z"}}, "second"),
             make_part({{Pass::distractor, "caf\xe9.", "Q"}}, "latin1")});
  const CommandResult ambiguous = sandbox.run_exrink("inspect in.exr");
  CHECK(ambiguous.out.find("Part 1 'second'") != std::string::npos);
  CHECK(ambiguous.exit_code == 3);
  CHECK(ambiguous.stderr_contains("'first', 'second'"));
  CHECK(nlohmann::json::parse(
            sandbox.run_exrink("inspect in.exr --json --depth second").out)["passes"]["depth"]["part"] == 1);
  CHECK(sandbox.run_exrink("inspect absent.exr").exit_code == 3);
}

TEST_CASE("inspect --sheet draws the passes side by side") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_part_with_custom_passes()});
  run_checked(sandbox, "$EXRINK inspect in.exr --sheet sheet.png && oiiotool sheet.png -d half -o sheet.exr");
  const Part sheet = read_exr(sandbox.path("sheet.exr")).at(0);
  CHECK(sheet.window().area() >= 6 * kFrame.area());
  const std::vector<float>& greens = sheet.channels.at("G").values;
  CHECK(std::set(greens.begin(), greens.end()).size() >= 8);
}

}  // namespace
}  // namespace exrink::test
