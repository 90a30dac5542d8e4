// Depth steps. On a plane, inverse depth is linear in the pixel position, and at a crease an interval's slope lies
// between those of its neighbors. A step is what exceeds that range and the noise, measured in pixel widths.

#pragma once

#include "simd/edge_pairs.h"

namespace exrink::kernel {
namespace {

/// The depth along a pair's line, in units of a pixel's width: a slope of 1 is a tilt of 45 degrees.
struct DepthProfile {
  Floats footprint;              ///< That unit, in inverse depth.
  Steps<Floats, -3, 3> slopes;   ///< By interval. Positive towards the camera.
  Steps<Floats, 0, 1> lateral;   ///< The slope across the line at the pair's pixels.
  Floats quantization;           ///< The error of a slope that storage causes.
  Floats noise;                  ///< The greatest error of a slope.
  Steps<Mask, -2, 2> is_broken;  ///< By interval: whether it separates two surfaces.

  /// Returns the slope of the surface at `step` (0 or 1), in inverse depth per pixel.
  [[nodiscard]] Floats get_surface_slope(int step) const {
    const int away = step == 0 ? -1 : 1;
    return (lane_min(lane_abs(slopes[away]), lane_abs(slopes[2 * away]) * 2.0F) + lane_abs(lateral[step])) * footprint;
  }
};

/// Returns the step in interval `i`. Within a slope that is steep on both sides, such as a hole's wall, it must also
/// exceed most of that slope.
inline Floats measure_sharp_step(const Steps<Floats, -3, 3>& slopes, int i) {
  const Floats excess = measure_excess(slopes[i], slopes[i - 1], slopes[i + 1]);
  const Floats common_slope = minmod(slopes[i - 1], slopes[i + 1]);
  return lane_abs(excess) - select_or_zero(common_slope * excess > 0.0F, lane_abs(common_slope) * 0.7F);
}

template <bool kDown>
inline DepthProfile load_depth_profile(const PairReader<kDown>& pairs) {
  constexpr float kMaxSlope = 1e7F;  // Keeps products finite.
  // A smaller step, or one between slopes of its own size, may be a narrow face of one surface.
  constexpr float kMinBreak = 2;
  constexpr float kBreakPerSlope = 0.4F;
  const DepthModel& model = pairs.arguments().depth;
  const Floats nearer = lane_max(pairs.read_depth(0), pairs.read_depth(1));
  DepthProfile profile;
  auto& slopes = profile.slopes;
  profile.footprint = lane_max(compute_footprint(model, nearer), 1e-30F);
  const Floats unit = divide(1.0F, profile.footprint);
  const auto to_slope = [&](Floats difference) { return lane_clamp(difference * unit, -kMaxSlope, kMaxSlope); };
  for (int i = -3; i <= 3; ++i) slopes[i] = to_slope(pairs.read_depth(i + 1) - pairs.read_depth(i));
  for (int step = 0; step <= 1; ++step) {
    const Floats own = pairs.read_depth(step);
    profile.lateral[step] = to_slope(minmod(own - pairs.read_depth(step, -1), pairs.read_depth(step, 1) - own));
  }
  const Floats surface_slope = lane_min(lane_abs(slopes[-1]), lane_abs(slopes[1])) +
                               lane_max(lane_abs(profile.lateral[0]), lane_abs(profile.lateral[1]));
  profile.quantization = to_slope(compute_quantization(model, nearer));
  profile.noise = profile.quantization + surface_slope * model.jitter;
  for (int i = -2; i <= 2; ++i) {
    const Floats limit = lane_max(lane_abs(slopes[i - 1]), lane_abs(slopes[i + 1])) * kBreakPerSlope + kMinBreak;
    const Mask has_step =
        pairs.has_depth() ? measure_sharp_step(slopes, i) > limit + profile.noise : pairs.is_background_border(i);
    profile.is_broken[i] = has_step || pairs.is_object_border(i);
  }
  return profile;
}

/// Returns how rough the depth is on the smoother side of the pair, in pixel widths. Slight motion blur makes a slanted
/// plane rough, since each pixel has its own instant.
template <bool kDown>
inline Floats measure_depth_roughness(const PairReader<kDown>& pairs, const DepthProfile& profile) {
  const auto measure_side = [&](int first_step, int side) {
    const auto get_curvature = [&](int distance) {
      const int step = first_step + distance * side;
      return pairs.read_depth(step, -1) + pairs.read_depth(step, 1) - pairs.read_depth(step) * 2.0F;
    };
    // The median keeps another edge from counting, and the differences a curved surface.
    const Floats curvatures[] = {get_curvature(1), get_curvature(2), get_curvature(3)};
    const Floats first = lane_abs(curvatures[0]);
    const Floats second = lane_abs(curvatures[1]);
    return lane_min(lane_clamp(lane_abs(curvatures[2]), lane_min(first, second), lane_max(first, second)),
                    (lane_abs(curvatures[0] - curvatures[1]) + lane_abs(curvatures[1] - curvatures[2])) * 0.5F);
  };
  const Floats first = measure_side(0, -1);
  const Floats second = measure_side(1, 1);
  return divide(lane_min(lane_min(first, second) * 2.5F, (first + second) * 0.8F), profile.footprint);
}

/// The step in a pair's interval. Heights are in pixel widths beyond the noise, and negative if there is no step.
struct DepthStep {
  Floats sharp_height;
  /// A filter, or a steep slope of a smooth surface, spreads a step over three intervals. The steepest has its height.
  Floats spread_height;
  Floats centroid;  ///< Of the spread step, from the pair's first pixel.
  Mask is_spread;
};

inline DepthStep measure_step(const DepthProfile& profile) {
  constexpr float kMinSpreadWidth = 1.15F;
  const auto& slopes = profile.slopes;
  const auto get_surface = [&](int side) {
    const Mask is_tail = measure_excess(slopes[side], slopes[0], slopes[2 * side]) == Floats(0.0F) &&
                         lane_abs(slopes[2 * side]) < lane_abs(slopes[side]);
    return select(is_tail, slopes[2 * side], slopes[side]);
  };
  const Floats before = get_surface(-1);
  const Floats after = get_surface(1);
  const Mask is_steepest = measure_excess(slopes[0], slopes[-1], slopes[1]) != Floats(0.0F) ||
                           (slopes[0] == slopes[1] && slopes[0] != slopes[-1]);
  const Floats surface_slope = lane_max(lane_abs(before), lane_abs(after));

  const Floats own = slopes[0] - (before + after) * 0.5F;
  const Floats first_tail = saturate(divide(slopes[-1] - before, own));
  const Floats second_tail = saturate(divide(slopes[1] - after, own));
  const Floats width = first_tail + second_tail + 1.0F;
  const Floats spread = lane_abs(measure_excess(slopes[0], before, after)) - surface_slope * 0.5F;
  return {measure_sharp_step(slopes, 0) - profile.noise, spread * width - profile.noise,
          divide(second_tail - first_tail, width) + 0.5F, is_steepest && width > kMinSpreadWidth && spread > 0.0F};
}

}  // namespace

}  // namespace exrink::kernel
