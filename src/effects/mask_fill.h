#pragma once

#include <algorithm>

#include "selection/selection.h"
#include "strokes/ink.h"

namespace exrink {

/// Fills the shown pixels of row `y` with solid ink in their objects' colors.
inline void fill_shown_pixels(const Selection& selection, int y, const kernel::InkRow& row, StyleCache& style) {
  selection.for_each_shown_run(y, [&](int x0, int x1, ObjectId object) {
    open_cells(row, x0, x1);
    std::fill(row.alpha + x0, row.alpha + x1, 1.0F);
    for (size_t c = 0; c < 3 && row.rgb[c] != nullptr; ++c)
      std::fill(row.rgb[c] + x0, row.rgb[c] + x1, style(object).color[c]);
  });
}

}  // namespace exrink
