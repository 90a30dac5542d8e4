#pragma once

#include "simd/lanes.h"
#include "simd/metric_arguments.h"

namespace exrink::kernel {
namespace {

inline bool accumulate_noise(const AccumulateNoise& arguments) {
  // Keeps the squares finite, also those of a background at infinite depth.
  constexpr float kMaxValue = 1e17F;
  const AccumulateNoise row = arguments;
  Mask has_nan = broadcast_mask(false);
  for (int x = 0; x < row.count; x += kLanes) {
    const Mask is_inside = get_column_indices(x) < Floats(static_cast<float>(row.count));
    const Floats stored[2] = {select_or_zero(is_inside, load(row.golden + x)),
                              select_or_zero(is_inside, load(row.test + x))};
    has_nan = has_nan || !(lane_abs(stored[0]) + lane_abs(stored[1]) <= Floats(kInfinity));
    const Floats golden = lane_clamp(stored[0], -kMaxValue, kMaxValue);
    const Floats test = lane_clamp(stored[1], -kMaxValue, kMaxValue);
    Floats difference = test - golden;
    Floats magnitude = (lane_abs(test) + lane_abs(golden)) * 0.5F;
    if (row.difference == NoiseDifference::relative) difference = divide(difference, magnitude + 1e-20F);
    if (row.difference == NoiseDifference::sign)
      difference = select_or_zero(stored[1] > stored[0], 1.0F) - select_or_zero(stored[1] < stored[0], 1.0F);
    if (row.difference != NoiseDifference::linear) magnitude = select_or_zero(is_inside, 1.0F);
    store(row.differences + x, load(row.differences + x) + difference);
    store(row.squares + x, load(row.squares + x) + difference * difference);
    store(row.magnitudes + x, load(row.magnitudes + x) + magnitude);
  }
  return any(has_nan);
}

inline void accumulate_shift(const AccumulateShift& row) {
  for (int x = 0; x < row.count; x += kLanes) {
    const Mask is_inside = get_column_indices(x) < Floats(static_cast<float>(row.count));
    const auto read = [&](const float* values) {
      return select_or_zero(is_inside, lane_clamp(load(values + x), 0.0F, 1e9F));
    };
    const Floats own[2] = {read(row.images[0]), read(row.images[1])};
    const Floats other[2] = {read(row.neighbors[0]), read(row.neighbors[1])};
    const Floats scale = divide(1.0F, own[0] + own[1] + other[0] + other[1] + 0.01F);
    const Floats steps[2] = {(own[0] - other[0]) * scale, (own[1] - other[1]) * scale};
    const Floats difference = (own[1] - own[0] + other[1] - other[0]) * scale;
    store(row.products + x, load(row.products + x) + difference * (steps[0] + steps[1]) * 0.25F);
    store(row.weights + x, load(row.weights + x) + steps[0] * steps[1]);
  }
}

inline void add_matte_rank(const float* ids, const float* coverage, float* sums, int count) {
  for (int x = 0; x < count; x += kLanes) {
    const Floats weight = to_floats(bit_cast_to<Ints>(load(ids + x)) & Ints(0xffff)) * 0x1p-16F + 0.5F;
    store(sums + x, load(sums + x) + weight * load(coverage + x));
  }
}

}  // namespace
}  // namespace exrink::kernel
