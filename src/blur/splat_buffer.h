#pragma once

#include <algorithm>
#include <utility>
#include <vector>
#include "image/box.h"
#include "image/point.h"

namespace exrink {

/// A rectangle of any size and position. The pixel (x, y) spans half a pixel to each side of that point.
struct Splat {
  Point low;
  Point high;
};

/// Sums rectangles of constant values over one band. It stores their corners as differences, so a rectangle's cost does
/// not depend on its size.
class SplatBuffer {
 public:
  /// Starts a band, in which each pixel has `channel_count` values.
  void reset(RowRange rows, int width, size_t channel_count);

  [[nodiscard]] RowRange rows() const { return rows_; }

  /// Adds `values` times `density` to the pixels that `splat` covers fully, and a part of that to those on its
  /// boundary.
  void add(const Splat& splat, float density, const float* values);

  /// Returns the range of columns outside which all sums are 0.
  [[nodiscard]] std::pair<int, int> get_columns() const { return {first_column_, std::min(end_column_, width_)}; }
  /// Returns the sums of row `y`, interleaved, from column 0. Call it for each row in turn, from the top.
  const double* integrate_row(int y);

 private:
  [[nodiscard]] double* get_differences(int row) { return &differences_[static_cast<size_t>(row) * stride_]; }

  RowRange rows_;
  int width_ = 0;
  size_t channel_count_ = 0;
  size_t stride_ = 0;
  int first_column_ = 0;
  int end_column_ = 0;
  /// Double precision keeps the rounding errors that the integration accumulates invisible.
  std::vector<double> differences_;
  std::vector<double> sums_;
};

}  // namespace exrink
