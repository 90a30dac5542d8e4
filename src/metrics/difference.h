#pragma once

#include <string>

#include <functional>
#include "exrink/compare.h"

namespace exrink {

/// Returns "20x10 at (3, 4)".
std::string describe(const Box& box);

/// Returns a reason for each channel that has a NaN or an infinity against another value, except for IDs and for the
/// channels that `is_exempt`.
Warnings describe_non_finite(const PixelDifferences& differences,
                             const std::function<bool(const std::string& name)>& is_exempt);

/// Says how many pixels differ, and where.
std::string describe(const PixelDifferences& differences);

}  // namespace exrink
