#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <print>

#include "support/skip.h"

namespace {

bool is_any_test_skipped = false;

}  // namespace

void exrink::test::report_skip(const std::string& reason) {
  std::println("Skipped: {}", reason);
  is_any_test_skipped = true;
}

int main(int argc, char** argv) {
  constexpr int kSkippedExitCode = 77;  // As tests/CMakeLists.txt tells CTest.
  const int exit_code = doctest::Context(argc, argv).run();
  return exit_code == 0 && is_any_test_skipped ? kSkippedExitCode : exit_code;
}
