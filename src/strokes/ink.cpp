#include "strokes/ink.h"

#include <algorithm>
#include <array>

namespace exrink {

using kernel::kCell;

void Ink::reset(RowRange rows, int width, bool colored, bool has_surfaces) {
  rows_ = rows;
  width_ = width;
  is_colored_ = colored;
  has_surfaces_ = has_surfaces;
  planes_ = (colored ? 4 : 1) + (has_surfaces ? 5 : 0);
  touched_.assign(static_cast<size_t>(rows.size()) * cells(), kernel::kEmptyCell);
  values_ = memory_.get<float>(static_cast<size_t>(kBandRows * (cells() + 1) * kCell) * planes_);
}

float* Ink::get_plane(int y, size_t plane) const {
  // The spare cell keeps rows out of each other's cache sets.
  return values_ + (static_cast<size_t>(y - rows_.begin) * planes_ + plane) * (cells() + 1) * kCell;
}

kernel::InkRow Ink::row(int y) {
  kernel::InkRow row{get_plane(y, 0), {}, &touched_[static_cast<size_t>(y - rows_.begin) * cells()]};
  for (size_t c = 0; c < 3 && is_colored_; ++c) row.rgb[c] = get_plane(y, 1 + c);
  for (size_t axis = 0; axis < 2 && has_surfaces_; ++axis) row.source[axis] = get_plane(y, planes_ - 5 + axis);
  return row;
}

std::array<float*, 3> Ink::surface_row(int y) {
  return {get_plane(y, planes_ - 3), get_plane(y, planes_ - 2), get_plane(y, planes_ - 1)};
}

bool Ink::any() {
  for (int y = rows_.begin; y < rows_.end; ++y) {
    const kernel::InkRow ink = row(y);
    for (int cell = 0; cell < cells(); ++cell) {
      if (ink.touched[cell] == kernel::kEmptyCell) continue;
      if (std::any_of(ink.alpha + cell * kCell, ink.alpha + std::min(width_, (cell + 1) * kCell),
                      [](float a) { return a > 0; }))
        return true;
    }
  }
  return false;
}

void open_cells(const kernel::InkRow& row, int x0, int x1) {
  for (int cell = x0 / kCell; cell * kCell < x1; ++cell) {
    if (row.touched[cell] != kernel::kEmptyCell) continue;
    row.touched[cell] = kernel::kInkedCell;
    for (float* plane : {row.alpha, row.rgb[0], row.rgb[1], row.rgb[2]}) {
      if (plane != nullptr) std::fill_n(plane + cell * kCell, kCell, 0.0F);
    }
  }
}

}  // namespace exrink
