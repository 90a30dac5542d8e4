#pragma once

#include <span>
#include <vector>

#include "strokes/stroke_vertex.h"

namespace exrink {

/// Appends the straight strokes that approximate `vertices`, skipping vertices of width 0. A stroke's radius is
/// `radius_per_width` times the vertex width. With `butt_ends`, the first and the last stroke have butt caps.
void append_strokes(std::span<const StrokeVertex> vertices, float radius_per_width, bool butt_ends,
                    std::vector<kernel::Stroke>& strokes);

/// Returns a range that contains the rows which `stroke` inks.
inline RowRange get_stroke_rows(const kernel::Stroke& stroke) {
  const float extent = std::max(stroke.radius[0], stroke.radius[1]) + 1;
  return {static_cast<int>(std::min(stroke.y[0], stroke.y[1]) - extent),
          static_cast<int>(std::max(stroke.y[0], stroke.y[1]) + extent) + 1};
}

}  // namespace exrink
