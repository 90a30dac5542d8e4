// A fillet spreads a turn of the normal evenly over a few pixels between two faces, and gets one line at its centroid.

#pragma once

#include "simd/edge_normals.h"

namespace exrink::kernel {
namespace {

/// The run of intervals around a pair over which the normal keeps turning one way.
struct CurvatureRun {
  Floats sum;         ///< Of the intervals' turns.
  Floats moments[4];  ///< Of the turns about the pair's middle: the orders 1 to 4.
  Floats square_sum;
  Floats variance_sum;  ///< Of the normals within the pixels.
  Floats peak;
  Mask is_between_faces;
  Mask is_cut_off;  ///< It continues beyond the pixels that can be read, so its centroid is unknown.

  void add_interval(float position, Floats turn, Floats variance) {
    float power = 1;
    for (Floats& moment : moments) moment = moment + turn * (power *= position);
    sum = sum + turn;
    square_sum = square_sum + turn * turn;
    variance_sum = variance_sum + variance;
    peak = lane_max(peak, turn);
  }
};

/// Adds the intervals on `side` (-1 or 1) of the pair, up to a flat face.
template <bool kDown>
inline void extend_run(const PairReader<kDown>& pairs, const DepthProfile& depth, const NormalProfile& normals,
                       int side, CurvatureRun& run) {
  constexpr float kMaxFlatTurn = 0.06F;
  constexpr float kMaxFlatFraction = 0.15F;  // Of the run's greatest turn.
  const int first = side > 0 ? 1 : 0;
  Vectors previous = normals.stored[first];
  Vectors previous_turn = previous - normals.stored[1 - first];
  Floats previous_size = length(previous_turn);
  Mask is_open = run.is_between_faces;
  for (int distance = 1; distance < kEdgeBorder - 1 && any(is_open); ++distance) {
    const int step = first + side * distance;
    const Floats slope = lane_abs(pairs.read_depth(step) - pairs.read_depth(step - side));
    const Floats previous_slope = lane_abs(pairs.read_depth(step - side) - pairs.read_depth(step - 2 * side));
    const Mask is_broken = pairs.is_object_border(side > 0 ? step - 1 : step) ||
                           slope > (previous_slope + depth.footprint * (depth.noise + 1.0F)) * 3.0F;
    const Vectors next = pairs.read_normal(step) * normals.scale;
    const Vectors turn = next - previous;
    const Floats size = length(turn);
    const Mask is_flat = !is_broken && size < lane_max(run.peak * kMaxFlatFraction, kMaxFlatTurn);
    const Mask continues = !is_broken && !is_flat && dot(turn, previous_turn) > size * previous_size * 0.3F;
    run.is_between_faces = run.is_between_faces && (!is_open || is_flat || continues);
    is_open = is_open && continues;
    run.add_interval(static_cast<float>(side * distance), select_or_zero(is_open, size),
                     select_or_zero(is_open, 1.0F - square(next)));
    previous = next;
    previous_turn = turn;
    previous_size = size;
  }
  run.is_cut_off = run.is_cut_off || is_open;
}

struct Fillet {
  Mask contains_pair;
  Mask is_wide;
  Floats turn;  ///< The turn over about two pixels if the pair holds the centroid; otherwise 0.
  Floats offset;
};

/// Examines the lanes in `active`.
template <bool kDown>
inline Fillet find_fillet(const PairReader<kDown>& pairs, const DepthProfile& depth, const NormalProfile& normals,
                          Mask active) {
  // Normals that were filtered and then normalized make even a sharp crease a narrow fillet.
  constexpr float kMinVariance = 0.02F;
  constexpr float kMinWideVariance = 0.4F;
  constexpr float kMaxTurn = 2.2F;   // A cylinder has more.
  constexpr float kMaxSlant = 1.8F;  // Beyond it, the pairs of the other direction find the centroid.
  // A chamfer's pixels mix distinct faces, and its turn is bimodal.
  constexpr float kMaxMixing = 0.28F;
  constexpr float kMinKurtosis = 1.35F;
  const Floats zero(0.0F);
  const Floats own = length(normals.stored[1] - normals.stored[0]);
  CurvatureRun run{zero, {zero, zero, zero, zero}, zero, zero, zero, active, broadcast_mask(false)};
  run.add_interval(0, own, normals.variances[0] + normals.variances[1]);
  for (const int side : {-1, 1}) extend_run(pairs, depth, normals, side, run);
  if (!any(run.is_between_faces)) return {run.is_between_faces, run.is_between_faces, zero, zero};

  const Floats inverse_sum = divide(1.0F, run.sum + 1e-9F);
  const Floats center = run.moments[0] * inverse_sum;
  const Floats variance = run.moments[1] * inverse_sum - center * center;
  const Floats fourth_moment =
      (run.moments[3] - center * (run.moments[2] * 4.0F - center * run.moments[1] * 6.0F)) * inverse_sum -
      center * center * center * center * 3.0F;
  const Vectors lateral_turn =
      pairs.read_normal(0, 1) + pairs.read_normal(1, 1) - pairs.read_normal(0, -1) - pairs.read_normal(1, -1);
  const Floats slant = divide(length(lateral_turn) * normals.scale * 0.25F, own + 1e-3F);
  const Floats rate = run.sum * lane_sqrt(divide(slant * slant + 1.0F, lane_max(variance, 0.25F) * 12.0F));
  const Mask is_smooth =
      run.is_between_faces && run.variance_sum < run.square_sum * (slant * slant + 1.0F) * kMaxMixing;
  const Mask is_fillet = variance > kMinVariance && run.sum < kMaxTurn &&
                         (variance < kMinWideVariance || fourth_moment > variance * variance * kMinKurtosis);
  // A longer run is a curved surface, unless it has a peak.
  return {is_smooth && select_mask(run.is_cut_off, run.peak < run.sum * 0.25F, is_fillet), variance >= kMinWideVariance,
          select_or_zero(!run.is_cut_off && center >= -0.5F && center < 0.5F && slant < kMaxSlant,
                         lane_min(run.sum, rate * 2.3F)),
          center + 0.5F};
}

}  // namespace

}  // namespace exrink::kernel
