#pragma once

#include "aov/pass.h"
#include "image/coverage_image.h"

namespace exrink {

/// Reads the image of `brush=FILE`. Its ink is its alpha or, if it is opaque, its darkness. Throws an input Error if it
/// is too large or has no ink.
CoverageImage read_brush_image(const Pass& pass);

}  // namespace exrink
