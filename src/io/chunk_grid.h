#pragma once

#include <algorithm>

#include "image/box.h"

namespace exrink {

/// Calls `visit(index, box)` for each chunk of `window` whose last row is among `rows`.
template <class Visit>
void for_chunks_ending_in(const Box& window, int chunk_rows, RowRange rows, Visit visit) {
  rows = get_intersection(rows, get_row_range(window));
  if (rows.empty()) return;
  for (int index = (rows.begin - window.y0) / chunk_rows;; ++index) {
    const int top = window.y0 + index * chunk_rows;
    const Box box{window.x0, top, window.x1, std::min(top + chunk_rows, window.y1)};
    if (box.empty() || box.y1 > rows.end) return;
    visit(index, box);
  }
}

}  // namespace exrink
