#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "image/row_buffer.h"

namespace exrink {

/// The area that effects draw on. Its top left pixel is (0, 0), wherever it lies in the files.
struct Canvas {
  int width = 0;
  int height = 0;

  [[nodiscard]] RowRange rows() const { return {0, height}; }
  [[nodiscard]] int get_band_count() const { return ceil_div(height, kBandRows); }
  [[nodiscard]] RowRange get_band_rows(int band) const {
    return get_intersection(RowRange{band * kBandRows, (band + 1) * kBandRows}, rows());
  }
};

/// A ring of padded rows of a canvas-sized image. Only the stage that produces it holds a mutable reference.
template <class T>
class PlaneBuffer final : public RowBuffer {
 public:
  /// With `constant`, every pixel has that value and no stage writes the buffer.
  explicit PlaneBuffer(Canvas canvas, std::optional<T> constant = std::nullopt)
      : canvas_(canvas), constant_(constant) {}

  void allocate(Arena& arena, const BufferLayout& layout) override {
    constexpr int kVector = kRowSlack / 2;
    capacity_ = constant_ ? 1 : std::min(layout.row_capacity, canvas_.height);
    padding_ = ceil_div(std::max(layout.padding, 1), kVector) * kVector;
    stride_ = static_cast<size_t>(ceil_div(canvas_.width, kVector) + 1) * kVector + size_t{2} * padding_;
    const size_t count = stride_ * static_cast<size_t>(capacity_) + kRowSlack;
    storage_ = reinterpret_cast<T*>(layout.is_sparse ? arena.allocate_sparse(count * sizeof(T))
                                                     : arena.allocate(count * sizeof(T)));
    if (constant_) std::fill_n(storage_, count, *constant_);
    rows_.assign(std::bit_ceil(static_cast<size_t>(capacity_)), storage_ + padding_);
    index_mask_ = rows_.size() - 1;
  }

  /// Returns pixel 0 of row `y`, which is clamped to the canvas.
  [[nodiscard]] const T* row(int y) const {
    y = std::clamp(y, 0, canvas_.height - 1);
    check_access({y, y + 1}, Access::read);
    return rows_[y & index_mask_];
  }

  /// Call `pad_row` once the row is written.
  [[nodiscard]] T* mutable_row(int y) {
    check_access({y, y + 1}, Access::write);
    T* pixels = storage_ + static_cast<size_t>(y % capacity_) * stride_ + padding_;
    rows_[y & index_mask_] = pixels;
    return pixels;
  }

  /// Repeats the first and last pixel of row `y` across its padding.
  void pad_row(int y) {
    T* pixels = mutable_row(y);
    std::fill(pixels - padding_, pixels, pixels[0]);
    std::fill(pixels + canvas_.width, pixels - padding_ + stride_, pixels[canvas_.width - 1]);
  }

  /// Makes `rows` equal to those of `source` without a copy. The stage declares this with `Output::forwards`.
  void forward_rows(const PlaneBuffer& source, RowRange rows) {
    check_access(rows, Access::write);
    for (int y = rows.begin; y < rows.end; ++y) rows_[y & index_mask_] = source.row(y);
  }

 private:
  std::vector<const T*> rows_;
  size_t index_mask_ = 0;
  Canvas canvas_;
  std::optional<T> constant_;
  int capacity_ = 0;
  int padding_ = 0;
  size_t stride_ = 0;
  T* storage_ = nullptr;
};

/// A read-only handle to a `PlaneBuffer`, or to none if the frame lacks the pass.
template <class T>
class Plane {
 public:
  Plane() = default;
  Plane(const PlaneBuffer<T>& buffer) : buffer_(&buffer) {}  // NOLINT(google-explicit-constructor)

  explicit operator bool() const { return buffer_ != nullptr; }
  bool operator==(const Plane&) const = default;
  [[nodiscard]] const PlaneBuffer<T>* buffer() const { return buffer_; }

  /// As `PlaneBuffer::row`; null for an absent plane.
  [[nodiscard]] const T* row(int y) const { return buffer_ == nullptr ? nullptr : buffer_->row(y); }

 private:
  const PlaneBuffer<T>* buffer_ = nullptr;
};

}  // namespace exrink
