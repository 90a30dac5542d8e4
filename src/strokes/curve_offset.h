#pragma once

#include "strokes/curves.h"

namespace exrink {

/// Offsets a curve by half its width: away from its owner if `sign` is 1, into it if -1. A convex corner gets a round
/// join, and a concave one is trimmed.
void offset_curve(Curve& curve, float sign);

}  // namespace exrink
