#pragma once

#include <algorithm>

namespace exrink {

/// Returns 0 up to `from`, 1 from `to` on, and interpolates linearly between them.
inline float ramp(float value, float from, float to) {
  return std::min(std::max(0.0F, (value - from) / (to - from)), 1.0F);  // In this order, NaN gives 0.
}

}  // namespace exrink
