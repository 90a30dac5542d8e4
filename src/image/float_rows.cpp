#include "image/float_rows.h"

#include "simd/dispatch.h"

namespace exrink {

void read_floats(const kernel::Table& kernels, const ChannelRows& channel, const Box& frame, int y, float* to) {
  read_row(channel, frame, y, to, [&](const std::byte* from, float* floats, int count) {
    kernels.convert_to_float(from, channel.type(), floats, count);
  });
}

const float* view_floats(const kernel::Table& kernels, const ChannelRows& channel, const Box& frame, int y,
                         Scratch& scratch) {
  const Box& window = channel.window();
  if (channel.type() == PixelType::float32 && window.contains(frame.x0, y) && frame.x1 <= window.x1) {
    return reinterpret_cast<const float*>(channel.at(frame.x0, y));
  }
  auto* floats = scratch.get<float>(static_cast<size_t>(frame.width()));
  read_floats(kernels, channel, frame, y, floats);
  return floats;
}

}  // namespace exrink
