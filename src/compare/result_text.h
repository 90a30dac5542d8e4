#pragma once

#include <string>
#include <vector>

#include <optional>
#include "compare/compare.h"
#include "compare/pair_result.h"

/// Results in words, for the terminal, the JUnit file and the report alike. All results are printable.
namespace exrink {

/// The reasons, then the errors of each channel and of all, a line each. With `layer`, those of other layers are left
/// out.
std::vector<std::string> explain(const PairResult& result, const std::optional<std::string>& layer = std::nullopt);

/// "3 images: 1 match, 2 different".
std::string summarize(const std::vector<PairResult>& results);

/// The shell command that makes the test images the golden ones, or "" if it would copy none.
std::string accept_command(const CompareJob& comparison, const std::vector<PairResult>& results);

}  // namespace exrink
