#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "base/runtime.h"
#include "image/channel_rows.h"

namespace exrink {

/// Calls `convert(first, destination + offset, count)` for the part of row `y` of `frame` that `channel` holds, and
/// zeroes the rest of the row. `convert` may write one vector too many.
template <class T, class Convert>
void read_row(const ChannelRows& channel, const Box& frame, int y, T* destination, Convert convert) {
  const Box overlap = get_intersection(channel.window(), frame);
  if (overlap.empty() || !channel.window().has_row(y)) {
    std::fill_n(destination, frame.width(), T{});
    return;
  }
  std::fill_n(destination, overlap.x0 - frame.x0, T{});
  convert(channel.at(overlap.x0, y), destination + (overlap.x0 - frame.x0), overlap.width());
  std::fill(destination + (overlap.x1 - frame.x0), destination + frame.width(), T{});
}

/// The same without conversion: `T` has the size of the channel's type.
template <class T>
void read_bits(const ChannelRows& channel, const Box& frame, int y, T* destination) {
  read_row(channel, frame, y, destination,
           [](const std::byte* source, T* values, int count) { std::memcpy(values, source, sizeof(T) * count); });
}

/// The same as floats. `to` has one vector to spare.
void read_floats(const kernel::Table& kernels, const ChannelRows& channel, const Box& frame, int y, float* to);

/// The same without a copy if `channel` already holds those floats; otherwise they are put in `scratch`.
const float* view_floats(const kernel::Table& kernels, const ChannelRows& channel, const Box& frame, int y,
                         Scratch& scratch);

}  // namespace exrink
