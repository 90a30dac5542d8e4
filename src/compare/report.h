#pragma once

#include <vector>

#include "compare/compare.h"
#include "compare/pair_result.h"

namespace exrink {

/// Writes the one page of `--report`. It reads the differing images again, so they must not have been accepted yet.
void write_report(const Runtime& runtime, const CompareJob& comparison, const std::vector<PairResult>& results,
                  const std::stop_token& stop = {});

}  // namespace exrink
