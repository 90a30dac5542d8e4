#pragma once

#include <string_view>

#include "image/compression.h"

namespace exrink {

/// Whether exrink and the OpenEXR of this build both have the codec with that `number`.
bool has_codec(int number);

/// Parses NAME[:LEVEL]. Throws an invalid-argument Error.
Compression parse_compression(std::string_view text);

}  // namespace exrink
