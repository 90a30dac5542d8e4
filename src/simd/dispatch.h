#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simd/table.h"

namespace exrink {

/// Returns the instruction sets of this build that this CPU supports, the best last.
std::vector<std::string> list_available_simd();

/// Returns the kernels of the instruction set `name`, or of the best if it is empty. Throws an invalid-argument Error.
const kernel::Table& find_kernels(std::string_view name = "");

}  // namespace exrink
