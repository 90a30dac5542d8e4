#pragma once

namespace exrink {

/// How a channel's values are stored. The numbers are those of the EXR format.
enum class PixelType { uint = 0, half = 1, float32 = 2 };

static constexpr int get_byte_size(PixelType type) { return type == PixelType::half ? 2 : 4; }

}  // namespace exrink
