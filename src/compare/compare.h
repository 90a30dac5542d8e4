#pragma once

#include <optional>
#include <string>

#include <vector>
#include "base/error.h"
#include "batch/exit_code.h"
#include "exrink/compare.h"
#include "exrink/look.h"

namespace exrink {

/// One run of `exrink compare`. An output whose path is empty is not written.
struct CompareJob {
  std::string golden;  ///< A file, a sequence or a directory, and `test` likewise.
  std::string test;
  std::optional<std::string> frames;
  std::vector<Setting> options;  ///< By the names of `set_compare_option`.
  std::string config;
  std::string diff;
  std::string report;
  std::string json_file;
  std::string junit;
  bool json = false;  ///< Standard output gets JSON in place of text.
  bool accept = false;
};

/// Compares, prints and writes. A bad input does not stop the others: the result is the highest code. Throws a usage
/// Error before anything is written, or an output Error.
ExitCode run_comparison(const Context& context, const CompareJob& comparison);

}  // namespace exrink
