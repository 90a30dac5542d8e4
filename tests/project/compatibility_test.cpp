// What the documentation of 0.1.0 showed still runs. The directory 0.1.0 has its look files.

#include <doctest/doctest.h>

#include <string>
#include "base/text.h"
#include "support/draw_checks.h"

namespace exrink::test {
namespace {

/// The examples of its README and manual pages.
constexpr const char* kReleasedCommands = R"(
exrink draw frame.exr -o inked.png
exrink inspect frame.exr
exrink inspect frame.exr --sheet passes.png
exrink inspect frame.exr --json | jq .cryptomatte
exrink draw --help
exrink draw frame.exr -o hero.exr edges width=1.5 glow 'select=hero*' color=orange
exrink draw frame.exr -o hero.exr glow 'select=hero*,sword' radius=24
exrink draw frame.exr -o xray.exr edges outline show=hidden ghost color=ff8800
exrink draw frame.exr -o lines.svg edges taper=12
exrink draw frame.exr -o lines.svg --look hidden-line
exrink draw shot.####.exr -o ink/shot.####.exr --look toon --set width=3
exrink draw shot.####.exr -o ink/shot.####.exr --look toon
exrink draw shot.####.exr -o ink/shot.####.exr --look toon --skip-existing
exrink looks toon > mine.toml
exrink draw frame.exr -o inked.png --look mine.toml --set silhouettes.width=5
cp -r ink golden && cp -r ink renders
exrink compare golden/ ink/ --report report.html
exrink compare golden renders --report report.html)";

TEST_CASE("every command and look file of 0.1.0 still runs") {
  const Sandbox sandbox;
  for (const char* name : {"frame.exr", "shot.0001.exr", "shot.0002.exr"})
    std::filesystem::copy_file(EXRINK_SOURCE_DIR "/samples/courtyard.exr", sandbox.path(name));
  for (const std::string& command : split(kReleasedCommands, '\n'))
    run_checked(sandbox, "exrink() { \"$EXRINK\" \"$@\"; }; " + (command.empty() ? "true" : command));
  CHECK(sandbox.exists("ink/shot.0002.exr"));
  int look_count = 0;
  for (const auto& file : std::filesystem::directory_iterator(EXRINK_SOURCE_DIR "/tests/project/0.1.0")) {
    // The manual's look selects hidden parts by name, which takes custom passes with a Cryptomatte.
    const char* options = file.path().stem() == "manual" ? " --custom shot.0001.exr:ViewLayer" : "";
    run_checked(sandbox,
                "$EXRINK draw frame.exr -o look.exr --look " + quote_for_shell(file.path().string()) + options);
    ++look_count;
  }
  CHECK(look_count == 13);
}

}  // namespace
}  // namespace exrink::test
