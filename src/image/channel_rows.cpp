#include "image/channel_rows.h"

#include <half.h>

#include <algorithm>
#include <cstdint>

namespace exrink {

ChannelRows::ChannelRows(const Box& window, PixelType type, int block_rows)
    : window_(window),
      type_(type),
      block_rows_(block_rows),
      stride_(static_cast<size_t>(ceil_div(window.width(), kRowSlack) + 1) * kRowSlack * get_byte_size(type)) {}

ChannelRows::ChannelRows(Arena& arena, const Box& window, PixelType type, int row_capacity)
    : ChannelRows(window, type) {
  allocate(arena, {row_capacity});
}

void ChannelRows::allocate(Arena& arena, const BufferLayout& layout) {
  capacity_ = std::min(ceil_div(layout.row_capacity, block_rows_) * block_rows_, window_.height());
  reciprocal_ = (uint64_t{1} << kReciprocalBits) / capacity_ + 1;
  first_ = arena.allocate(stride_ * static_cast<size_t>(capacity_));
}

ChannelRows ChannelRows::translated(int dx, int dy) {
  ChannelRows view = *this;
  view.window_ = window_.translated(dx, dy);
  view.set_checker(nullptr);
  return view;
}

float ChannelRows::get_value(int x, int y) const {
  if (!window_.contains(x, y)) return 0;
  const std::byte* pixel = at(x, y);
  switch (type_) {
    case PixelType::half:
      return *reinterpret_cast<const Imath::half*>(pixel);
    case PixelType::uint:
      return static_cast<float>(*reinterpret_cast<const uint32_t*>(pixel));
    case PixelType::float32:
      break;
  }
  return *reinterpret_cast<const float*>(pixel);
}

double ChannelRows::get_exact_value(int x, int y) const {
  if (type_ != PixelType::uint || !window_.contains(x, y)) return get_value(x, y);
  return *reinterpret_cast<const uint32_t*>(at(x, y));
}

}  // namespace exrink
