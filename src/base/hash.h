#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace exrink {

/// MurmurHash3, in its 32-bit x86 form.
uint32_t murmur3(std::string_view text, uint32_t seed);

/// Sixteen hex digits that tell texts apart. Not proof against forgery.
std::string compute_digest(std::string_view text);

}  // namespace exrink
