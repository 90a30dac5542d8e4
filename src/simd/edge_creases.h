// Creases. One needs a turn of the normal pass, which smooth shading removes from facet edges, and a turn of the depth,
// which a bump map does not cause. A turn of normals is the distance between them, which is about the angle in radians.

#pragma once

#include "simd/edge_fillets.h"
#include "simd/edge_offsets.h"

namespace exrink::kernel {
namespace {

/// Returns atan(`slope`) to within 0.003.
inline Floats approximate_tilt(Floats slope) {
  const Floats size = lane_abs(slope);
  return divide(slope * (size + 0.596F) * 1.5708F, size * (size + 1.192F) + 1.0F);
}

/// The turns of the geometry along a pair's line, in radians.
class DepthTurns {
 public:
  explicit DepthTurns(const DepthProfile& depth) : depth_(depth) {
    const Floats lateral_slope = minmod(depth.lateral[0], depth.lateral[1]);
    const Floats scale = divide(1.0F, lane_sqrt(lateral_slope * lateral_slope + 1.0F));
    Steps<Floats, -3, 3> tilts;
    for (int i = -3; i <= 3; ++i) tilts[i] = approximate_tilt(depth.slopes[i] * scale);
    for (int step = -2; step <= 3; ++step) {
      is_unknown_[step] = depth.is_broken[step > -2 ? step - 1 : step] || depth.is_broken[step < 3 ? step : 2];
      at_pixel_[step] = select_or_zero(!is_unknown_[step], tilts[step] - tilts[step - 1]);
    }
    const Floats flattest = lane_min(lane_abs(depth.slopes[-1]), lane_abs(depth.slopes[1])) * scale;
    noise_ = divide(depth.noise * scale, lane_sqrt(flattest * flattest + 1.0F));
  }

  /// Whether two planes meet in `interval` (-1 to 1): its two pixels share the whole turn of the neighborhood.
  [[nodiscard]] Mask has_isolated_turn(int interval, Floats min_turn) const {
    constexpr float kMaxRemainder = 0.093F;
    const Floats turn = lane_abs(at_pixel_[interval] + at_pixel_[interval + 1]);
    // A crease in the next interval would show in the outer pixel, unless a break hides that pixel's turn.
    const auto get_outer_turn = [&](int step) {
      return select(is_unknown_[step], turn * 0.03F, lane_abs(at_pixel_[step]));
    };
    const Floats before = get_outer_turn(interval - 1);
    const Floats after = get_outer_turn(interval + 2);
    return !depth_.is_broken[interval] && turn > min_turn && before + after + noise_ < turn * kMaxRemainder &&
           lane_abs(at_pixel_[interval + 1]) > before && lane_abs(at_pixel_[interval]) >= after;
  }

  /// Returns the least turn across the pair beyond the surrounding curvature, if it is a local maximum; otherwise 0.
  [[nodiscard]] Floats measure_peak() const {
    const Floats sign = select(at_pixel_[0] + at_pixel_[1] < 0.0F, Floats(-1.0F), Floats(1.0F));
    const Mask is_peak = (at_pixel_[1] - at_pixel_[-1]) * sign > 0.0F && (at_pixel_[0] - at_pixel_[2]) * sign >= 0.0F;
    const Floats curvature = lane_max(lane_min(at_pixel_[-1] * sign, at_pixel_[2] * sign), 0.0F);
    return select_or_zero(is_peak && !is_unknown_[0] && !is_unknown_[1], get_lower_bound() - curvature * 3.0F);
  }

  /// Returns the least turn across the pair that the depth allows.
  [[nodiscard]] Floats get_lower_bound() const { return lane_abs(at_pixel_[0] + at_pixel_[1]) - noise_; }

  /// Returns the greatest. Next to a broken interval, depth shows only a part of the turn.
  [[nodiscard]] Floats get_upper_bound() const {
    const Floats turn = lane_abs(at_pixel_[0]) + lane_abs(at_pixel_[1]);
    const Floats narrow = select(depth_.is_broken[-1] || depth_.is_broken[1], turn * 1.5F + 0.1F, turn) + noise_;
    // The mean slope of three intervals has a third of the noise, but may show only half of the turn.
    const auto get_mean_tilt = [&](int side) {
      return approximate_tilt((depth_.slopes[side] + depth_.slopes[2 * side] + depth_.slopes[3 * side]) * (1.0F / 3));
    };
    const Floats wide = lane_abs(get_mean_tilt(1) - get_mean_tilt(-1)) + lane_max(turn - noise_ * 2.0F, 0.0F);
    return lane_min(narrow, wide * 2.0F + noise_ * (1.0F / 3));
  }

 private:
  const DepthProfile& depth_;
  Steps<Mask, -2, 3> is_unknown_;  ///< The pixel is next to a broken interval.
  Steps<Floats, -2, 3> at_pixel_;  ///< 0 where it is unknown.
  Floats noise_;
};

/// Returns the turn that the normals of the two faces could cause by themselves, as they do under a bump map.
template <bool kDown>
inline Floats measure_roughness(const PairReader<kDown>& pairs, const DepthProfile& depth,
                                const NormalProfile& normals) {
  const auto measure_face = [&](int side) {
    const int outer = side > 0 ? 3 : -2;
    const auto get_change = [&](int step, int lateral_offset) {
      return square(normals.stored[outer] - pairs.read_normal(step, lateral_offset) * normals.scale);
    };
    // The minima keep another crease from counting.
    const Floats inner = get_change(outer - side, 0);
    return lane_sqrt(inner + lane_min(inner, get_change(outer + side, 0)) +
                     lane_min(get_change(outer, -1), get_change(outer, 1)));
  };
  const Mask is_unknown[2] = {depth.is_broken[-1] || depth.is_broken[-2], depth.is_broken[1] || depth.is_broken[2]};
  const Floats faces[2] = {measure_face(-1), measure_face(1)};
  const Floats first = select(is_unknown[0], select_or_zero(!is_unknown[1], faces[1]), faces[0]);
  const Floats second = select(is_unknown[1], first, faces[1]);
  return lane_min(first, second) * 1.4F + (first + second) * 0.3F;
}

/// Returns how irregularly the normals turn on the smoother of the two faces. Unlike a bump map, curvature gives 0.
template <bool kDown>
inline Floats measure_irregularity(const PairReader<kDown>& pairs, const NormalProfile& normals) {
  const auto measure_face = [&](int step) {
    const Vectors twice = pairs.read_normal(step) * Floats(2.0F);
    return square(pairs.read_normal(step - 1) + pairs.read_normal(step + 1) - twice) +
           square(pairs.read_normal(step, -1) + pairs.read_normal(step, 1) - twice);
  };
  return lane_sqrt(lane_min(measure_face(-2), measure_face(3))) * normals.scale;
}

/// Returns the turn of the normals across the pair, less the greater of `roughness` and the surrounding curvature. It
/// is 0 unless the pair's turn is a local maximum, or `is_located` says that depth puts a crease there.
inline Floats measure_sharp_turn(const DepthProfile& depth, const NormalProfile& normals, Mask is_located,
                                 Floats roughness) {
  const auto& faces = normals.faces;
  const auto& is_broken = depth.is_broken;
  const Vectors first = select(is_located && !is_broken[-1], faces[-1], faces[0]);
  const Vectors direction = normalize(select(is_located && !is_broken[1], faces[2], faces[1]) - first);
  const Floats own = dot(faces[1] - faces[0], direction);
  const Floats before = select_or_zero(!is_broken[-1], dot(faces[0] - faces[-1], direction));
  const Floats after = select_or_zero(!is_broken[1], dot(faces[2] - faces[1], direction));

  // A thin cylinder has no face whose curvature could be measured, so a part of the pair's own turn stands for it.
  const auto measure_curvature = [&](int side) {
    const Floats outer = dot(normals.stored[2 * side + 1] - normals.stored[2 * side], direction);
    const Floats inner = dot(normals.stored[side + 1] - normals.stored[side], direction);
    return select(is_broken[side], own * 0.3F, select(is_broken[2 * side], inner, lane_min(outer, inner)));
  };
  const Floats curvature = lane_min(measure_curvature(-1), measure_curvature(1));

  // Normals that were filtered and then normalized spread a crease over three intervals.
  constexpr float kMaxSpread = 2;
  const Floats total = own + lane_max(before, 0.0F) + lane_max(after, 0.0F) - lane_max(curvature * 4.2F, roughness);
  return select(is_located, total, select_or_zero(own >= before && own > after, lane_min(total, own * kMaxSpread)));
}

struct Crease {
  Floats turn;  ///< 0 if there is no crease.
  EdgeOffset offset;
};

/// Examines the lanes in `active`, whose own interval is not broken.
template <bool kDown>
inline Crease find_crease(const PairReader<kDown>& pairs, const DepthProfile& depth, const NormalProfile& normals,
                          Mask active) {
  constexpr float kMinDepthFraction = 0.67F;  // Of a crease's turn, which the depth must show.
  const Floats min_turn = pairs.read_min_crease() * 0.8F;
  const DepthTurns turns(depth);
  // Where depth shows two planes, it locates their crease exactly, whatever a bump map does to the normals.
  const Mask is_located = turns.has_isolated_turn(0, min_turn);
  active = active && (is_located || !(turns.has_isolated_turn(-1, min_turn) || turns.has_isolated_turn(1, min_turn)));
  const Mask is_inner = !depth.is_broken[-1] && !depth.is_broken[1];

  // Smooth shading rarely hides a turn of over 40 degrees, so such a turn needs less margin over the roughness.
  const Floats margin = lane_clamp((0.82F - turns.get_lower_bound()) * 2.8F, 0.3F, 1.0F);
  const Floats roughness = measure_roughness(pairs, depth, normals);
  // Where the normals are too rough to tell, the depth alone decides, with a higher threshold.
  constexpr float kFallbackFraction = 0.8F;
  Floats fallback = select_or_zero(active, lane_min(turns.measure_peak() * kFallbackFraction, roughness * 1.2F));
  const Mask needs_fallback = fallback > min_turn * 0.5F;
  fallback = any(needs_fallback)
                 ? select_or_zero(needs_fallback, lane_min(fallback, measure_irregularity(pairs, normals) * 4.0F))
                 : Floats(0.0F);
  Crease crease{lane_max(measure_sharp_turn(depth, normals, is_located, roughness * margin), fallback),
                {saturate(divide(depth.slopes[1] - depth.slopes[0], depth.slopes[1] - depth.slopes[-1])),
                 active && is_located && is_inner}};
  Floats max_turn = pairs.has_depth() ? turns.get_upper_bound() * (1 / kMinDepthFraction) : Floats(kInfinity);
  if (const Mask may_be_fillet = active && is_inner && !is_located; any(may_be_fillet)) {
    const Fillet fillet = find_fillet(pairs, depth, normals, may_be_fillet);
    crease.turn = select(fillet.contains_pair, fillet.turn, crease.turn);
    crease.offset.replace({fillet.offset, fillet.contains_pair});
    // On a diagonal fillet, the pair's two pixels have less than half of that turn.
    max_turn = select(fillet.contains_pair && fillet.is_wide, max_turn * 2.5F, max_turn);
  }
  crease.turn = select_or_zero(active, lane_min(crease.turn, max_turn));
  return crease;
}

}  // namespace

}  // namespace exrink::kernel
