// Files from other renderers, which are not part of the project. EXRINK_PUBLIC_FILES names a directory of them.

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/text.h"
#include "support/draw_checks.h"
#include "support/skip.h"

namespace exrink::test {
namespace {

void check_drawn_or_rejected(const std::filesystem::path& file) {
  INFO(file.string());
  const Sandbox sandbox;
  const std::string input = quote_for_shell(file.string());
  CHECK(nlohmann::json::parse(run_checked(sandbox, "$EXRINK inspect --json " + input).out).contains("passes"));
  if (const CommandResult result = sandbox.run_exrink("draw " + input + " -o out.exr --keep-passes");
      result.exit_code != 0) {
    CHECK_MESSAGE((result.stderr_contains(" --") || result.stderr_contains("Render it")), result.err);
    return check_draw_fails(sandbox, input, 3, {file.filename().string()});
  }
  run_checked(sandbox, "$EXRINK inspect " + input);
  CHECK(read_exr(sandbox.path("out.exr")).at(0).channels.contains("A"));
  CHECK(validate_exr(sandbox.path("out.exr")) == "");
}

TEST_CASE("every public file is drawn, or rejected with a suggested fix") {
  const char* directory = std::getenv("EXRINK_PUBLIC_FILES");  // NOLINT(concurrency-mt-unsafe)
  if (directory == nullptr) {
    report_skip(" EXRINK_PUBLIC_FILES does not name a directory of EXR files.");
    return;
  }
  int file_count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(std::filesystem::absolute(directory))) {
    if (entry.path().extension() != ".exr") continue;
    check_drawn_or_rejected(entry.path());
    ++file_count;
  }
  CHECK(file_count > 0);
}

}  // namespace
}  // namespace exrink::test
