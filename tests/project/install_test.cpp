#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "base/text.h"
#include "support/draw_checks.h"
#include "support/skip.h"

namespace exrink::test {
namespace {

/// Installs the build in the sandbox. Returns false, and reports the test as skipped, for a build that users do not
/// install.
bool install_build(const Sandbox& sandbox) {
#ifdef EXRINK_SANITIZED
  report_skip("a sanitizer build is not installed");
  return false;
#endif
  run_checked(sandbox,
              "cmake --install " + quote_for_shell(EXRINK_BUILD_DIR) + " --prefix original && mv original moved");
  return true;
}

TEST_CASE("the installed binaries need no symbol version that Debian 12's C++ runtime lacks") {
  const Sandbox sandbox;
  if (!install_build(sandbox)) return;
  // GCC 12's libstdc++ and libgcc_s.
  const std::map<std::string, std::vector<int>> newest = {
      {"GLIBCXX", {3, 4, 30}}, {"CXXABI", {1, 3, 13}}, {"GCC", {12, 0, 0}}};
  const std::string binaries = run_checked(sandbox, "find moved -type f \\( -name '*.so*' -o -path '*/bin/*' \\)").out;
  REQUIRE(std::ranges::count(binaries, '\n') >= 3);
  int version_count = 0;
  for (const std::string& binary : split(binaries.substr(0, binaries.size() - 1), '\n')) {
    std::istringstream words(run_checked(sandbox, "objdump -p " + binary).out);
    for (std::string word; words >> word;) {
      const std::vector<std::string> fields = split(word, '_');
      if (fields.size() != 2 || !newest.contains(fields[0])) continue;
      std::vector<int> version;
      for (const std::string& number : split(fields[1], '.')) version.push_back(std::stoi(number));
      CHECK_MESSAGE(version <= newest.at(fields[0]), binary, " needs ", word);
      ++version_count;
    }
  }
  CHECK(version_count > 0);
}

TEST_CASE("the library sample builds against a moved installation, and both find their modules") {
  const Sandbox sandbox;
  if (!install_build(sandbox)) return;
  run_checked(
      sandbox,
      "cmake -S moved/share/exrink/samples/library -B sample -DCMAKE_PREFIX_PATH=\"$PWD/moved\" && cmake --build "
      "sample");
  CHECK(run_checked(sandbox, "sample/draw_buffers").out.contains("##"));
  const std::string frame = " moved/share/exrink/samples/courtyard.exr ";
  run_checked(sandbox, "sample/draw_file" + frame + "library.tif && moved/bin/exrink draw" + frame +
                           "--look toon -o program.tif");
  CHECK((sandbox.read("library.tif") == sandbox.read("program.tif")));
}

}  // namespace

}  // namespace exrink::test
