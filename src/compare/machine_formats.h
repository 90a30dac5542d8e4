#pragma once

#include <string>
#include <vector>

#include "compare/pair_result.h"

namespace exrink {

/// The results as docs/compare.md describes them. `accept_command` may be empty.
std::string format_json(const std::vector<PairResult>& results, const std::string& accept_command);

/// One test suite with a case for each image.
std::string format_junit(const std::vector<PairResult>& results, const std::string& accept_command);

}  // namespace exrink
