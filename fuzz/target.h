#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <print>
#include <string_view>

#include "base/error.h"

namespace exrink::fuzz {

/// Defined by each target. It may reject `input` with an Error; any other exception is a failure.
void run_input(std::string_view input);

/// Aborts with the text `invariant` unless `condition` is true.
inline void require(bool condition, const char* invariant) {
  if (condition) return;
  std::println(stderr, "invariant violated: {}", invariant);
  std::abort();
}

}  // namespace exrink::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one source file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    exrink::fuzz::run_input({reinterpret_cast<const char*>(data), size});
  } catch (const exrink::Error& error) {
    exrink::fuzz::require(*error.what() != '\0', "an error has a message");
  }
  return 0;
}
