#pragma once

#include <functional>
#include <span>
#include "metrics/pairing.h"

namespace exrink {

/// Takes each row of errors, from 0 to 1, from the top of `Pairing::get_frame`. `y` is in file coordinates.
using FlipRowVisitor = std::function<void(int y, std::span<const float> errors)>;

/// Computes LDR-FLIP of the beauty if either file stores integers, and otherwise HDR-FLIP. Throws an Error.
FlipResult measure_flip(const Pairing& pairing, const std::stop_token& stop, const FlipRowVisitor& visit_row = {});

}  // namespace exrink
