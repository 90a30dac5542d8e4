#pragma once

#include "simd/filter_arguments.h"
#include "simd/vectors.h"

namespace exrink::kernel {
namespace {

template <int kVectors>
inline void convolve_block(const Convolve& filter, int x) {
  Floats sums[kVectors];
  for (Floats& sum : sums) sum = Floats(0.0F);
  for (int tap = 0; tap < filter.tap_count; ++tap) {
    const Floats weight(filter.weights[tap]);
    for (int i = 0; i < kVectors; ++i) sums[i] = sums[i] + load(filter.rows[tap] + x + i * kLanes) * weight;
  }
  for (int i = 0; i < kVectors; ++i) store(filter.result + x + i * kLanes, sums[i]);
}

inline void convolve(const Convolve& filter) {
  // Independent sums hide the latency of the additions.
  constexpr int kVectors = 8;
  int x = 0;
  for (; x + kVectors * kLanes <= filter.count; x += kVectors * kLanes) convolve_block<kVectors>(filter, x);
  for (; x < filter.count; x += kLanes) convolve_block<1>(filter, x);
}

inline void measure_curvature(const MeasureCurvature& row) {
  // Over four pixels, a change of the normal by this much is a crease.
  constexpr float kCreaseChange = 0.6F;
  // In pixel widths: the second difference of depth at a step, and the slope at a grazing angle.
  constexpr float kStepChange = 5;
  constexpr float kGrazingSlope = 12;
  const auto fade_out = [](Floats value, float limit) { return saturate(Floats(3.0F) - value * (3 / limit)); };
  const float per_column = 0.5F / row.pixel_aspect_ratio;
  for (int x = 0; x < row.count; x += kLanes) {
    const auto get_normal = [&](int dx, int dy) {
      return Vectors{load(row.normal[0][dy] + x + dx), load(row.normal[1][dy] + x + dx),
                     load(row.normal[2][dy] + x + dx)};
    };
    const auto get_depth = [&](int dx, int dy) { return load(row.inverse_depth[dy] + x + dx); };
    const Floats depth = get_depth(0, 0);
    const Floats per_width = divide(1.0F, depth * (depth * row.depth.orthographic + row.depth.perspective) + 1e-30F);
    const Floats slope_x = (get_depth(2, 0) - get_depth(-2, 0)) * per_width * (0.5F * per_column);
    const Floats slope_y = (get_depth(0, 2) - get_depth(0, -2)) * per_width * 0.25F;
    const Floats squared_slope = slope_x * slope_x + slope_y * slope_y;
    const Floats step = lane_max(lane_abs(get_depth(2, 0) + get_depth(-2, 0) - depth - depth),
                                 lane_abs(get_depth(0, 2) + get_depth(0, -2) - depth - depth));
    const Floats change =
        lane_max(square(get_normal(2, 0) - get_normal(-2, 0)), square(get_normal(0, 2) - get_normal(0, -2)));
    const Floats weight =
        select_or_zero(depth > Floats(0.0F), fade_out(change, kCreaseChange * kCreaseChange) *
                                                 fade_out(step * per_width, kStepChange) *
                                                 fade_out(squared_slope, kGrazingSlope * kGrazingSlope));

    // The squared principal curvatures are the eigenvalues of the normal's structure tensor in the surface's metric.
    const Vectors along_x = (get_normal(1, 0) - get_normal(-1, 0)) * per_column;
    const Vectors along_y = (get_normal(0, 1) - get_normal(0, -1)) * 0.5F;
    const Floats xx = square(along_x);
    const Floats yy = square(along_y);
    const Floats xy = dot(along_x, along_y);
    const Floats per_area = divide(1.0F, squared_slope + 1.0F);
    const Floats half_trace = (xx + yy - square(along_x * slope_x + along_y * slope_y) * per_area) * 0.5F;
    const Floats spread = lane_sqrt(lane_max(half_trace * half_trace - (xx * yy - xy * xy) * per_area, Floats(0.0F)));
    store(row.weight + x, weight);
    store(row.weighted_curvature + x,
          select_or_zero(weight > Floats(0.0F), lane_sqrt(lane_max(half_trace + spread, Floats(0.0F))) * weight));
  }
}

}  // namespace
}  // namespace exrink::kernel
