#pragma once

#include <cstdint>
#include <vector>

#include <algorithm>
#include <array>
#include "image/row_buffer.h"
#include "simd/arguments.h"

namespace exrink {

/// One effect's ink over one band. Only the cells that are drawn in are ever touched, so sparse lines cost little.
class Ink {
 public:
  /// Makes every cell empty. Without `colored` there are no planes for color, and without `has_surfaces` none for
  /// `kernel::InkRow::source` and `surface_row`.
  void reset(RowRange rows, int width, bool colored, bool has_surfaces = false);

  [[nodiscard]] RowRange rows() const { return rows_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int cells() const { return ceil_div(width_, kernel::kCell); }
  [[nodiscard]] kernel::InkRow row(int y);
  /// The inverse depth of the ink and its motion, X and Y. They are defined where its alpha is above 0.
  [[nodiscard]] std::array<float*, 3> surface_row(int y);

  /// Calls `visit(x)` for each pixel of row `y` whose alpha is above 0.
  template <class Visit>
  void for_each_inked_pixel(int y, Visit visit) {
    const kernel::InkRow ink = row(y);
    for (int cell = 0; cell < cells(); ++cell) {
      if (ink.touched[cell] == kernel::kEmptyCell) continue;
      for (int x = cell * kernel::kCell; x < std::min(width_, (cell + 1) * kernel::kCell); ++x) {
        if (ink.alpha[x] > 0) visit(x);
      }
    }
  }

  /// Whether any pixel has ink.
  [[nodiscard]] bool any();

 private:
  [[nodiscard]] float* get_plane(int y, size_t plane) const;

  RowRange rows_;
  int width_ = 0;
  bool is_colored_ = false;
  bool has_surfaces_ = false;
  size_t planes_ = 1;
  Scratch memory_;
  float* values_ = nullptr;
  std::vector<uint8_t> touched_;
};

/// Makes the cells that hold the columns `x0` to `x1` transparent where they were empty, so that they can be drawn in.
void open_cells(const kernel::InkRow& row, int x0, int x1);

}  // namespace exrink
