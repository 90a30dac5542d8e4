#pragma once

#include <vector>

#include "image/vector_drawing.h"
#include "strokes/curves.h"

namespace exrink {

/// Appends `curve`, translated by `shift`, as a small number of lines and cubics. A path has one width, so a curve of
/// varying width becomes several paths.
void append_paths(const Curve& curve, const StrokeSettings& settings, Point shift, std::vector<VectorPath>& paths);

}  // namespace exrink
