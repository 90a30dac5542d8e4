#pragma once

#include <cstdint>
#include <span>
#include <string>
namespace exrink {

/// Appends the pixels that differ from `previous`, as runs: the first index, the count and the pixels, each a 32-bit
/// word in the machine's byte order. If the sizes differ, it appends all pixels as one run.
void append_changed_runs(std::span<const uint32_t> previous, std::span<const uint32_t> pixels, std::string& bytes);

}  // namespace exrink
