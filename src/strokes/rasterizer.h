#pragma once

#include <vector>

#include "base/runtime.h"
#include "simd/arguments.h"

namespace exrink {

/// Draws `strokes` into the rows of one band, whose ink is empty. Where colors differ, a nearer stroke is drawn over a
/// farther one, and a later over an earlier. It reorders `strokes`.
void rasterize_strokes(const Runtime& runtime, const kernel::StrokeTarget& target,
                       std::vector<const kernel::Stroke*>& strokes);

}  // namespace exrink
