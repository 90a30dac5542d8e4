#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/runtime.h"

namespace exrink {

/// Whether `stream` is a sound zlib stream of exactly as many bytes as `bytes` holds.
[[nodiscard]] bool inflate(const Runtime& runtime, std::span<const std::byte> stream, std::span<uint8_t> bytes);

/// A zlib stream: from ISA-L, which is several times faster, or from libdeflate if a level from 1 to 9 is given.
std::string deflate(const Runtime& runtime, std::span<const uint8_t> bytes, std::optional<int> level);

/// Bare deflate blocks that end on a byte, so that pieces made side by side can be joined into one stream.
std::string deflate_piece(const Runtime& runtime, std::span<const uint8_t> bytes, bool last);

}  // namespace exrink
