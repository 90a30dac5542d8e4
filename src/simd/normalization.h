#pragma once

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

inline bool normalize_depth(const NormalizeDepth& arguments) {
  Mask has_zero = broadcast_mask(false);
  const NormalizeDepth a = arguments;
  const Floats one(1.0F);
  for (int x = 0; x < a.count; x += kLanes) {
    const Floats stored = lane_abs(load(a.stored + x));
    const Floats distance = a.inverse ? divide(one, stored) : stored;
    // The maximum half value, and its value after DWA compression, represent infinity.
    const Mask half_limit = stored == Floats(65504.0F) || stored == Floats(65248.0F);
    const Mask surface = distance > Floats(1e-30F) && distance < Floats(a.far) && !half_limit;
    const Floats depth = select(surface, distance, Floats(kInfinity));
    if (a.depth != nullptr) store(a.depth + x, depth);
    if (a.inverse_depth != nullptr) store(a.inverse_depth + x, divide(one, depth));
    has_zero = has_zero || stored == Floats(0.0F);
  }
  return any(has_zero);
}

inline void normalize_values(const float* from, float* to, int count, float gain, float offset) {
  for (int x = 0; x < count; x += kLanes) {
    const Floats value = load(from + x);
    // The bound keeps products of four values finite.
    store(to + x, select_or_zero(lane_abs(value) < Floats(1e9F), value * Floats(gain) + Floats(offset)));
  }
}

inline int find_run_end(const uint32_t* row, int x, int end) {
  const uint32_t value = row[x];
  while (x + kLanes <= end && !any(!equal(load(row + x), broadcast_id(value)))) x += kLanes;
  while (x < end && row[x] == value) ++x;
  return x;
}

inline void compute_mask(const OcclusionMask& arguments) {
  const OcclusionMask a = arguments;
  for (int x = 0; x < a.count; x += kLanes) {
    Mask covered = a.selected == nullptr ? broadcast_mask(true) : !equal(load(a.selected + x), Ints(0));
    if (a.needs_surface) covered = covered && load(a.depth + x) < Floats(kInfinity);
    Mask shown = covered;
    if (a.scene_depth != nullptr) {
      const Mask hidden = load(a.depth + x) > load(a.scene_depth + x) * Floats(1 + a.bias);
      shown = covered && (a.show_hidden ? hidden : !hidden);
    }
    store(a.mask + x, select(shown, Ints(kCovered | kShown), select(covered, Ints(kCovered), Ints(0))));
  }
}

}  // namespace
}  // namespace exrink::kernel
