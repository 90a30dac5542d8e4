#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/pixel_type.h"
#include "image/row_buffer.h"

namespace exrink {

/// A ring of rows of one channel, in its stored type and in file coordinates.
class ChannelRows final : public RowBuffer {
 public:
  /// The capacity will be a multiple of `block_rows`, so that no block of rows wraps around.
  ChannelRows(const Box& window, PixelType type, int block_rows = 1);
  /// Allocates `row_capacity` rows at once.
  ChannelRows(Arena& arena, const Box& window, PixelType type, int row_capacity);

  void allocate(Arena& arena, const BufferLayout& layout) override;

  [[nodiscard]] const Box& window() const { return window_; }
  [[nodiscard]] PixelType type() const { return type_; }
  /// Bytes from one row to the next, where the ring does not wrap between them.
  [[nodiscard]] size_t stride() const { return stride_; }
  [[nodiscard]] size_t row_bytes() const { return static_cast<size_t>(window_.width()) * get_byte_size(type_); }

  /// (x, y) lies in the window.
  [[nodiscard]] const std::byte* at(int x, int y) const { return locate_pixel(x, y, Access::read); }
  [[nodiscard]] const std::byte* row(int y) const { return at(window_.x0, y); }
  [[nodiscard]] std::byte* mutable_at(int x, int y) { return locate_pixel(x, y, Access::write); }
  template <class T = std::byte>
  [[nodiscard]] T* mutable_row(int y) {
    return reinterpret_cast<T*>(mutable_at(window_.x0, y));
  }

  /// Returns one pixel, or 0 outside the window.
  [[nodiscard]] float get_value(int x, int y) const;
  /// The same with all 32 bits of a uint.
  [[nodiscard]] double get_exact_value(int x, int y) const;

  /// Returns an unchecked view of the same memory under other coordinates.
  [[nodiscard]] ChannelRows translated(int dx, int dy);

 private:
  /// Enough for an exact quotient of any row offset and capacity up to `limits::kSide`.
  static constexpr unsigned kReciprocalBits = 40;
  [[nodiscard]] std::byte* locate_pixel(int x, int y, Access access) const {
    check_access({y, y + 1}, access);
    const auto offset = static_cast<uint64_t>(y - window_.y0);
    const uint64_t slot = offset - (offset * reciprocal_ >> kReciprocalBits) * capacity_;  // offset % capacity_
    return first_ + slot * stride_ + static_cast<ptrdiff_t>(x - window_.x0) * get_byte_size(type_);
  }

  Box window_;
  PixelType type_;
  int block_rows_;
  size_t stride_;
  int capacity_ = 0;
  uint64_t reciprocal_ = 0;  ///< Of `capacity_`, in fixed point: a division for each pixel is slow on dense frames.
  std::byte* first_ = nullptr;
};

/// Linear, premultiplied red, green, blue and alpha.
using RgbaRows = std::array<const ChannelRows*, 4>;

}  // namespace exrink
