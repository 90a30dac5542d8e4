#pragma once

#include <array>

#include "pipeline/plane.h"

namespace exrink {

/// Pointers to the rows of a band and to `kBorder` rows on either side, so that a kernel can index them.
template <class T, int kBorder>
class RowTable {
 public:
  RowTable(const Plane<T>& plane, RowRange rows) : first_row_(rows.begin - kBorder) {
    for (int y = first_row_; y < rows.end + kBorder; ++y) rows_[y - first_row_] = plane.row(y);
  }

  /// Returns the address of the pointer to row `y`; null if the plane is absent.
  [[nodiscard]] const T* const* get_window(int y) const {
    return rows_[0] == nullptr ? nullptr : &rows_[y - first_row_];
  }

 private:
  int first_row_;
  std::array<const T*, kBandRows + 2 * kBorder> rows_{};
};

}  // namespace exrink
