#include "blur/splat_buffer.h"

#include <algorithm>
#include "image/row_buffer.h"

namespace exrink {

void SplatBuffer::reset(RowRange rows, int width, size_t channel_count) {
  for (int row = 0; row < rows_.size() + 2 && first_column_ < end_column_; ++row)
    std::fill_n(get_differences(row) + first_column_ * channel_count_, (end_column_ - first_column_) * channel_count_,
                0.0);
  rows_ = rows;
  width_ = width;
  channel_count_ = channel_count;
  stride_ = static_cast<size_t>(width + 2) * channel_count;

  first_column_ = width;
  end_column_ = 0;
}

void SplatBuffer::add(const Splat& splat, float density, const float* values) {
  struct Side {
    int index;
    double fraction;
  };
  const auto locate_side = [](float position, int first, int count) {
    const double clamped = std::clamp(double{position} + 0.5 - first, 0.0, static_cast<double>(count));
    return Side{static_cast<int>(clamped), clamped - static_cast<int>(clamped)};
  };
  const Side top = locate_side(splat.low.y, rows_.begin, rows_.size());
  const Side bottom = locate_side(splat.high.y, rows_.begin, rows_.size());
  if (top.index == bottom.index && top.fraction == bottom.fraction) return;
  if (end_column_ == 0) {
    differences_.resize(std::max(differences_.size(), stride_ * (kBandRows + 2)));
    sums_.assign(stride_, 0);
  }
  const Side left = locate_side(splat.low.x, 0, width_);
  const Side right = locate_side(splat.high.x, 0, width_);
  first_column_ = std::min(first_column_, left.index);
  end_column_ = std::max(end_column_, right.index + 2);
  const auto add_row = [&](int row, double weight) {
    if (weight == 0) return;
    double* start = get_differences(row) + left.index * channel_count_;
    double* end = get_differences(row) + right.index * channel_count_;
    for (size_t c = 0; c < channel_count_; ++c) {
      const double value = weight * values[c];
      start[c] += value - value * left.fraction;
      start[channel_count_ + c] += value * left.fraction;
      end[c] -= value - value * right.fraction;
      end[channel_count_ + c] -= value * right.fraction;
    }
  };
  add_row(top.index, density * (1 - top.fraction));
  add_row(top.index + 1, density * top.fraction);
  add_row(bottom.index, -density * (1 - bottom.fraction));
  add_row(bottom.index + 1, -density * bottom.fraction);
}

const double* SplatBuffer::integrate_row(int y) {
  if (end_column_ == 0) return nullptr;
  const double* differences = get_differences(y - rows_.begin);
  for (size_t c = 0; c < channel_count_; ++c) {
    double sum = 0;
    for (size_t i = first_column_ * channel_count_ + c; i < end_column_ * channel_count_; i += channel_count_)
      sums_[i] += sum += differences[i];
  }
  return sums_.data();
}

}  // namespace exrink
