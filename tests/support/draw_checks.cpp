#include "support/draw_checks.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <format>

namespace exrink::test {
namespace {

void check_stderr_contains(const CommandResult& result, const std::vector<std::string>& substrings) {
  for (const std::string& substring : substrings)
    CHECK_MESSAGE(result.stderr_contains(substring), "no '", substring, "' in: ", result.err);
}

}  // namespace

CommandResult run_checked(const Sandbox& sandbox, const std::string& command) {
  CommandResult result = sandbox.run_shell(command);
  REQUIRE_MESSAGE(result.exit_code == 0, command, ": ", result.err);
  return result;
}

Part draw_exr(const Sandbox& sandbox, const std::string& arguments) {
  run_checked(sandbox, "\"$EXRINK\" draw " + arguments + " -o out.exr");
  return read_exr(sandbox.path("out.exr")).at(0);
}

void check_draw_fails(const Sandbox& sandbox, const std::string& arguments, int exit_code,
                      const std::vector<std::string>& substrings) {
  INFO(arguments);
  const std::string files = sandbox.run_shell("ls -A").out;
  const CommandResult result = sandbox.run_exrink("draw " + arguments + " -o refused.exr");
  CHECK_MESSAGE(result.exit_code == exit_code, result.err);
  check_stderr_contains(result, substrings);
  CHECK(result.out.empty());
  CHECK(sandbox.run_shell("ls -A").out == files);
}

void check_draw_warns(const Sandbox& sandbox, const std::string& arguments,
                      const std::vector<std::string>& substrings) {
  INFO(arguments);
  check_stderr_contains(run_checked(sandbox, "\"$EXRINK\" draw " + arguments + " -o out.exr"), substrings);
  check_draw_fails(sandbox, arguments + " --strict", 3, {});
}

std::string find_first_mismatch(const Part& actual, const Part& expected, float tolerance) {
  const Box box = get_union(actual.window(), expected.window());
  for (const auto& [name, channel] : expected.channels) {
    if (!actual.channels.contains(name)) return "no channel " + name;
    for (int y = box.y0; y < box.y1; ++y) {
      for (int x = box.x0; x < box.x1; ++x) {
        const float actual_value = actual.at(name, x, y);
        const float expected_value = expected.at(name, x, y);
        if (std::bit_cast<uint32_t>(actual_value) == std::bit_cast<uint32_t>(expected_value)) continue;
        if (std::abs(actual_value - expected_value) < tolerance * std::max(1.0F, std::abs(expected_value))) continue;
        return std::format("{} at {},{} is {}, not {}", name, x, y, actual_value, expected_value);
      }
    }
  }
  return "";
}

int count_inked_pixels(const Part& ink) {
  return static_cast<int>(std::ranges::count_if(ink.channels.at("A").values, [](float alpha) { return alpha > 0; }));
}

}  // namespace exrink::test
