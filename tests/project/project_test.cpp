// Rules about the source tree, the build and the manual.

#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "effects/registry.h"
#include "simd/dispatch.h"
#include "support/draw_checks.h"

namespace exrink::test {
namespace {

/// Returns the output lines of `command`, which must print at least one.
std::vector<std::string> read_output_lines(const std::string& command) {
  const std::string text = run_checked(Sandbox(), command).out;
  REQUIRE_MESSAGE(text.ends_with('\n'), command);
  return split(text.substr(0, text.size() - 1), '\n');
}

/// Prints the manual page of `draw` without its font changes and escaped dashes.
const std::string kPrintManualCommand = R"(sed -e 's/\\f[BIRP]//g' -e 's/\\-/-/g' -e 's/\\[&%]//g' )" +
                                        quote_for_shell(EXRINK_SOURCE_DIR "/man/exrink-draw.1");

/// Returns `directory` and the directories of src/ that it links, directly or not.
std::set<std::string> list_used_directories(const std::string& directory) {
  std::set<std::string> used = {directory};
  std::ifstream file(EXRINK_SOURCE_DIR "/src/" + directory + "/CMakeLists.txt");
  REQUIRE_MESSAGE(file, directory);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("  USES ")) continue;
    for (const std::string& name : split(line.substr(7, line.find(')') - 7), ' '))
      used.merge(list_used_directories(name));
  }
  return used;
}

TEST_CASE("each directory includes only those that it links") {
  std::map<std::string, std::set<std::string>> used;
  for (const std::string& line :
       read_output_lines("cd " + quote_for_shell(EXRINK_SOURCE_DIR "/src") + R"( && grep -rE '^#include "\w+/' *)")) {
    const std::string user = split(line, '/')[0];
    const std::string included = split(split(line, '"')[1], '/')[0];
    if (!used.contains(user)) used[user] = list_used_directories(user);
    CHECK_MESSAGE((included == "exrink" || used[user].contains(included)), line);
  }
  CHECK_FALSE(used.at("render").contains("io"));
  CHECK_FALSE(used.at("metrics").contains("io"));
}

TEST_CASE("the kernels share no function that the linker could take from another instruction set") {
  for (const std::string& simd : list_available_simd()) {
    const std::string directory =
        quote_for_shell(EXRINK_BUILD_DIR "/src/simd/CMakeFiles/exrink_kernels_" + simd + ".dir");
    for (const std::string& symbol :
         read_output_lines("find " + directory + " -name '*.o' -exec nm -P -g --defined-only {} +")) {
      const std::string type = split(symbol, ' ').at(1);
      const bool contains_simd_name = symbol.contains(simd);  // So no other set can define it.
      CHECK_MESSAGE(((type != "W" && type != "T") || contains_simd_name), simd, ": ", symbol);
    }
  }
}

TEST_CASE("the help and the manual list every key") {
  const Sandbox sandbox;
  const std::string help = run_checked(sandbox, "$EXRINK draw --help").out;
  const std::string manual = run_checked(sandbox, kPrintManualCommand + " | tr -d ' \"'").out;
  for (const auto& [key, effects] : list_keys()) {
    const std::string form = std::string(key.name) + (key.name.ends_with('.') ? "SELECTOR=" : "=");
    CHECK_MESSAGE(help.find(" " + form) != std::string::npos, form);
    CHECK_MESSAGE(manual.find(form) != std::string::npos, form);
  }
}

TEST_CASE("the manual lists every option of the help") {
  const std::string options = " | grep -oE -e '--[a-z][a-z-]+' | sort -u";
  const std::vector<std::string> documented = read_output_lines(kPrintManualCommand + options);
  for (const std::string& option : read_output_lines("$EXRINK draw --help" + options)) {
    CHECK_MESSAGE(std::ranges::count(documented, option) == 1, option);
  }
}

}  // namespace
}  // namespace exrink::test
