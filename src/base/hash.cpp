#include "base/hash.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <format>

namespace exrink {

static_assert(std::endian::native == std::endian::little, "Hashes and EXR pixels are read as little-endian words");

uint32_t murmur3(std::string_view text, uint32_t seed) {
  uint32_t state = seed;
  for (size_t at = 0; at < text.size(); at += 4) {
    const size_t length = std::min<size_t>(4, text.size() - at);
    uint32_t word = 0;
    std::memcpy(&word, text.data() + at, length);
    state ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
    if (length == 4) state = std::rotl(state, 13) * 5 + 0xe6546b64U;
  }
  state ^= static_cast<uint32_t>(text.size());
  state = (state ^ state >> 16U) * 0x85ebca6bU;
  state = (state ^ state >> 13U) * 0xc2b2ae35U;
  return state ^ state >> 16U;
}

std::string compute_digest(std::string_view text) {
  return std::format("{:08x}{:08x}", murmur3(text, 1), murmur3(text, 2));
}

}  // namespace exrink
