#pragma once

#include <cstddef>
#include <string_view>

#include <array>
#include "image/channel_rows.h"

namespace exrink {

/// Copies between caller-owned images and `ChannelRows`.

/// The type in which samples are decoded: 8- and 16-bit integers become floats from 0 to 1.
PixelType get_pixel_type(SampleType type);

/// Returns 255 for uint8, 65535 for uint16, and otherwise 0.
float get_integer_max(SampleType type);

/// Throws an invalid-argument Error that starts with `name` unless the view is valid. A mutable one must not map two
/// samples to one address.
void validate_view(const ImageView& view, std::string_view name);
void validate_view(const MutableImageView& view, std::string_view name);

/// Copies row `y` of one channel of `view` to `destination`, in the type that `get_pixel_type` gives.
void read_view_row(const ImageView& view, int channel, int y, std::byte* destination);

/// The inverse, for all channels of a float16 or float32 `view`.
void write_view_row(const std::array<const std::byte*, 4>& planes, const MutableImageView& view, int y);

}  // namespace exrink
