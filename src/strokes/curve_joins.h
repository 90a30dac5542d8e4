#pragma once

#include <vector>
#include "strokes/curves.h"

namespace exrink {

/// Joins open curves of one owner whose ends are close and continue each other, so that a line stays one stroke where
/// its edgels did not link.
void join_curves(const Runtime& runtime, std::vector<Curve>& curves);

}  // namespace exrink
