#pragma once

#include <string>
#include <vector>

#include "support/sandbox.h"

namespace exrink::test {

struct GoldenJob {
  std::string input;
  std::string output;     ///< Unique among the jobs.
  std::string arguments;  ///< Effects and options of `draw`.
};

/// Writes the frames that `get_golden_jobs` reads.
void write_golden_inputs(const Sandbox& sandbox);

/// Every built-in look, method and output format, on a rendered frame and on synthetic ones.
std::vector<GoldenJob> get_golden_jobs();

}  // namespace exrink::test
