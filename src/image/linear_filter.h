#pragma once

#include <array>
#include <functional>
#include <vector>
#include "simd/table.h"

namespace exrink {

/// An odd number of weights, applied along one axis.
class LinearFilter {
 public:
  static constexpr int kMaxRadius = 64;

  /// `get_weight` takes each offset from `-radius` to `radius`.
  LinearFilter(int radius, const std::function<double(int)>& get_weight);

  [[nodiscard]] int radius() const { return static_cast<int>(weights_.size() / 2); }
  /// Scales the positive weights to a sum of 1, and the negative ones to a sum of -1.
  [[nodiscard]] LinearFilter normalized() const;

  /// Filters across the rows that `get_row` returns for each offset. It reads and writes whole cells.
  template <class GetRow>
  void filter_columns(const kernel::Table& kernels, GetRow get_row, int count, float* result) const {
    std::array<const float*, 2 * kMaxRadius + 1> rows;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int offset = -radius(); offset <= radius(); ++offset) rows[offset + radius()] = get_row(offset);
    kernels.convolve({rows.data(), weights_.data(), static_cast<int>(weights_.size()), count, result});
  }
  /// Filters along `row`, which has `radius` more values on either side.
  void filter_row(const kernel::Table& kernels, const float* row, int count, float* result) const {
    filter_columns(kernels, [&](int offset) { return row + offset; }, count, result);
  }

 private:
  std::vector<float> weights_;
};

/// Returns a Gaussian whose weights have the sum 1.
LinearFilter make_gaussian_filter(double sigma, int radius);

}  // namespace exrink
