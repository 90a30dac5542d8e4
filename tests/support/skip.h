#pragma once

#include <string>

namespace exrink::test {

/// Makes CTest report the running test as skipped, unless it fails. The caller then returns.
void report_skip(const std::string& reason);

}  // namespace exrink::test
