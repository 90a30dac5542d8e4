#pragma once

#include <span>
#include "strokes/curves.h"

namespace exrink {

/// Narrows `curves` over `taper` pixels toward where a line ends or fades. An end that another curve continues is not
/// narrowed, so the result hardly depends on how contours were linked or owned.
void apply_taper(const Runtime& runtime, std::span<Curve> curves, float taper);

}  // namespace exrink
