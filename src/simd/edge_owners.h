// Which side of an edge is the nearer, and so owns its line.

#pragma once

#include "simd/edge_steps.h"

namespace exrink::kernel {
namespace {

/// The two surfaces at an edge. Arrays are indexed by the pair's pixel.
struct EdgeSides {
  /// The pixel's depth may be that of the other object, so the next one away from the edge represents it.
  Mask is_skipped[2];
  Mask is_thin[2];  ///< It is narrower than a pixel.
  Floats inverse_depth[2];
  Floats gap;  ///< How far the second surface lies in front of the first, in pixel widths.
};

/// Whether more than one object covers a pixel.
template <bool kDown>
inline Mask is_mixed(const PairReader<kDown>& pairs, int step) {
  constexpr float kMinPureCoverage = 0.9F;
  return pairs.read_object_coverage(step) < kMinPureCoverage;
}

template <bool kDown>
inline EdgeSides examine_sides(const PairReader<kDown>& pairs, const DepthProfile& depth) {
  const auto& slopes = depth.slopes;
  const Mask is_border = pairs.is_object_border(0);
  EdgeSides sides;
  Floats interval_count(1.0F);
  Floats total = slopes[0];
  Floats surface_slopes[2];
  for (int side = 0; side <= 1; ++side) {
    const int away = 2 * side - 1;
    const Mask is_skipped = sides.is_skipped[side] =
        is_border && is_mixed(pairs, side) && !pairs.is_object_border(away);
    sides.is_thin[side] =
        pairs.is_unsampled(side) ||
        (is_border && pairs.read_object_coverage(side) < 0.5F && !equal(pairs.read_object(side), Ints(0)) &&
         (pairs.is_object_border(away) || pairs.is_object_border(2 * away)));
    sides.inverse_depth[side] = select(is_skipped, pairs.read_depth(side + away), pairs.read_depth(side));
    interval_count = interval_count + select_or_zero(is_skipped, 1.0F);
    total = total + select_or_zero(is_skipped, slopes[away]);
    surface_slopes[side] =
        select(is_skipped, minmod(slopes[2 * away], slopes[3 * away]), minmod(slopes[away], slopes[2 * away] * 2.0F));
  }
  sides.gap = measure_excess(total, surface_slopes[0] * interval_count, surface_slopes[1] * interval_count);
  return sides;
}

struct EdgeOwner {
  Mask is_second;
  Floats weight;  ///< As `Edgel::owner_weight`.
};

/// Each rule overrides those before it.
template <bool kDown>
inline EdgeOwner find_owner(const PairReader<kDown>& pairs, const DepthProfile& depth, const EdgeSides& sides) {
  const Ints ids[2] = {pairs.read_object(0), pairs.read_object(1)};
  const Mask has_no_id[2] = {equal(ids[0], Ints(0)), equal(ids[1], Ints(0))};
  const Mask is_border = pairs.is_object_border(0);
  Mask is_second =
      select_mask(is_border, greater_unsigned(ids[1], ids[0]), sides.inverse_depth[1] > sides.inverse_depth[0]);

  // Where two objects touch, the flatter owns the line: a box, and not the floor, owns their contact line.
  const Floats slopes[2] = {depth.get_surface_slope(0), depth.get_surface_slope(1)};
  const Floats margin = lane_max(slopes[0], slopes[1]) * 0.4F + depth.footprint * (depth.noise + 0.1F);
  is_second = select_mask(is_border && !has_no_id[0] && !has_no_id[1] && lane_abs(slopes[0] - slopes[1]) > margin,
                          slopes[1] < slopes[0], is_second);
  // A feature that no depth sample hit is more likely a wire in front than a slit.
  is_second = select_mask(logical_xor(sides.is_thin[0], sides.is_thin[1]), sides.is_thin[1], is_second);
  const Floats clear_gap = lane_abs(sides.gap) - depth.noise - 0.02F;
  is_second = select_mask(clear_gap > 0.0F, sides.gap > 0.0F, is_second);
  // The background owns nothing. In a pixel with partial coverage, only the ID tells reliably which side that is.
  is_second = pairs.arguments().objects.coverage == nullptr
                  ? select_mask(pairs.is_background_border(0), pairs.is_background(0), is_second)
                  : select_mask(is_border && (has_no_id[0] || has_no_id[1]) &&
                                    (clear_gap <= 0.0F || broadcast_mask(pairs.arguments().is_id_complete)),
                                has_no_id[0], is_second);
  if (pairs.arguments().mask != nullptr)
    is_second = select_mask(is_second, pairs.has_mask_bit(1), !pairs.has_mask_bit(0));
  return {is_second, saturate(clear_gap * 2.0F)};
}

}  // namespace

}  // namespace exrink::kernel
