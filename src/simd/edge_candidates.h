// Cheap, conservative tests for the pairs that may hold an edge.

#pragma once

#include "simd/edge_pairs.h"

namespace exrink::kernel {
namespace {

struct Candidates {
  Mask border;  ///< These are edgels for certain.
  Mask step;
  Mask crease;
};

template <bool kDown>
inline Mask is_mask_border(const PairReader<kDown>& pairs) {
  const Mask changes = logical_xor(pairs.has_mask_bit(0), pairs.has_mask_bit(1));
  return pairs.arguments().merge ? changes : changes || (pairs.has_mask_bit(0) && pairs.is_object_border(0));
}

template <bool kDown>
inline Candidates find_candidates(const PairReader<kDown>& pairs) {
  // The fractions of the thresholds that one interval of a spread step or a fillet has at least.
  constexpr float kStepFraction = 0.25F;
  constexpr float kDepthTurnFraction = 0.1F;
  constexpr float kNormalTurnFraction = 0.77F;
  const FindEdgels& arguments = pairs.arguments();
  const Mask none = broadcast_mask(false);
  if (arguments.mask != nullptr) return {is_mask_border(pairs), none, none};
  Candidates candidates{pairs.is_object_border(0) || pairs.is_border(arguments.materials, 0), none, !none};
  if (pairs.has_depth()) {
    const Floats first = pairs.read_depth(0);
    const Floats second = pairs.read_depth(1);
    const Floats slope = second - first;
    const Floats change =
        lane_max(lane_abs(first - pairs.read_depth(-1) - slope), lane_abs(pairs.read_depth(2) - second - slope));
    const Floats nearer = lane_max(first, second);
    const Floats footprint = compute_footprint(arguments.depth, nearer);
    const Floats quantization = compute_quantization(arguments.depth, nearer);
    candidates.step = nearer > 0.0F && (change > footprint * (pairs.read_min_step() * kStepFraction) + quantization ||
                                        lane_min(first, second) == Floats(0.0F));
    candidates.crease =
        nearer > 0.0F && change + quantization > footprint * (pairs.read_min_crease() * kDepthTurnFraction);
  }
  if (!pairs.has_normals()) return {candidates.border, candidates.step, none};
  if (!any(candidates.crease)) return candidates;
  const Floats min_turn = pairs.read_min_crease() * kNormalTurnFraction;
  const Floats threshold = (square(pairs.read_normal(0)) + square(pairs.read_normal(1))) * (min_turn * min_turn * 0.5F);
  const Floats turn = square(pairs.read_normal(1) - pairs.read_normal(0));
  const Floats span = square(pairs.read_normal(2) - pairs.read_normal(-1));
  candidates.crease = candidates.crease && lane_max(turn * 3.0F, span) > threshold;
  if (!pairs.has_depth()) candidates.step = pairs.is_background_border(0);
  return candidates;
}

}  // namespace

}  // namespace exrink::kernel
