// Where an edge lies between two pixel centers, from how much of each pixel a filtered pass gives to the other side.

#pragma once

#include "simd/edge_normals.h"

namespace exrink::kernel {
namespace {

struct EdgeOffset {
  Floats value;
  Mask is_measured;

  /// Takes the lanes in which `other` is measured.
  void replace(const EdgeOffset& other) { replace(other.is_measured, other); }
  void replace(Mask lanes, const EdgeOffset& other) {
    value = select(lanes, other.value, value);
    is_measured = select_mask(lanes, other.is_measured, is_measured);
  }
};

/// `fractions` are the other side's coverage of the pixels at the steps -1 to 2.
inline EdgeOffset compute_offset(const Steps<Floats, -1, 2>& fractions) {
  // An outer pixel counts only with what a filter's tail can contribute. The excess belongs to another edge.
  const auto add_filter_tail = [](Floats inner, Floats outer) {
    return inner + lane_clamp(outer, 0.0F, inner * inner * 0.7F);
  };
  const Floats first = lane_max(fractions[0], 0.0F);
  const Floats second = lane_max(fractions[1], 0.0F);
  return {add_filter_tail(second, fractions[2]) - add_filter_tail(first, fractions[-1]) + 0.5F,
          first + second > 0.012F && first < 0.6F && second < 0.6F};
}

/// A line of pixels that is divided into regions.
struct CoverageProfile {
  Steps<Floats, -2, 3> coverage;  ///< Of each pixel by its own region.
  Steps<Mask, -2, 2> is_border;

  /// Whether the region on `side` (-1 or 1) of the pair is one or two pixels wide.
  [[nodiscard]] Mask is_narrow(int side) const { return is_border[side] || is_border[2 * side]; }
};

inline EdgeOffset locate_by_coverage(const CoverageProfile& profile) {
  const auto& [coverage, is_border] = profile;
  // Behind a transparent surface, a wide region's coverage levels off below 1.
  Steps<Floats, -1, 2> fractions;
  for (const int side : {-1, 1}) {
    const int own = side > 0 ? 1 : 0;
    const Floats plateau = lane_max(lane_max(coverage[own + side], coverage[own + 2 * side]), 0.05F);
    const Floats scale = select(profile.is_narrow(side), 1.0F, divide(1.0F, plateau));
    for (const int step : {own, own + side}) fractions[step] = 1.0F - coverage[step] * scale;
  }
  EdgeOffset offset = compute_offset(fractions);

  // A narrow region never reaches full coverage. Its total gives its width, and its centroid its center.
  Floats narrowest(kInfinity);
  for (const int side : {-1, 1}) {
    if (!any(profile.is_narrow(side))) continue;
    const int own = side > 0 ? 1 : 0;
    const Floats first = coverage[own];
    const Floats leak = lane_min(1.0F - coverage[own - side], first);
    const Floats second = select(is_border[side], lane_min(1.0F - coverage[own + side], first), coverage[own + side]);
    const Floats third = select_or_zero(!is_border[side], lane_min(1.0F - coverage[own + 2 * side], second * 0.4F));
    const Floats width = leak + first + second + third;
    const Floats boundary = divide(second + third * 2.0F - leak, width + 1e-6F) - width * 0.5F;
    const Mask is_narrowest = profile.is_narrow(side) && width < narrowest;
    offset.replace(is_narrowest, {boundary * static_cast<float>(side) + static_cast<float>(own), first < 0.995F});
    narrowest = select(is_narrowest, width, narrowest);
  }
  return offset;
}

/// Requires `labels.coverage`.
template <bool kDown>
inline EdgeOffset locate_label_border(const PairReader<kDown>& pairs, const LabelRows& labels) {
  CoverageProfile profile;
  for (int step = -2; step <= 3; ++step) profile.coverage[step] = pairs.read(labels.coverage, step);

  for (int i = -2; i <= 2; ++i) profile.is_border[i] = pairs.is_border(labels, i);
  return locate_by_coverage(profile);
}

/// The length of a filtered normal, or else alpha, is the fraction of a pixel that is not background.
template <bool kDown>
inline EdgeOffset locate_background_border(const PairReader<kDown>& pairs) {
  CoverageProfile profile;
  for (int i = -2; i <= 2; ++i) profile.is_border[i] = pairs.is_background_border(i);
  Floats maximum(0.02F);
  for (int step = -2; step <= 3; ++step) {
    profile.coverage[step] =
        pairs.has_normals() ? length(pairs.read_normal(step)) : pairs.read(pairs.arguments().alpha, step);
    maximum = lane_max(maximum, profile.coverage[step]);
  }
  // Normals need not have length 1, but only a wide surface shows their length.
  const Floats scale = select(profile.is_narrow(-1) || profile.is_narrow(1), 1.0F, divide(1.0F, maximum));
  for (int step = -2; step <= 3; ++step) {
    const Floats covered = saturate(profile.coverage[step] * scale);
    profile.coverage[step] = select(pairs.is_background(step), 1.0F - covered, covered);
  }
  EdgeOffset offset = locate_by_coverage(profile);
  // An opaque sky has an alpha of 1.
  offset.is_measured = offset.is_measured && lane_max(profile.coverage[0], profile.coverage[-1]) > 0.02F &&
                       lane_max(profile.coverage[1], profile.coverage[2]) > 0.02F;
  return offset;
}

inline EdgeOffset locate_by_normals(const NormalProfile& normals) {
  constexpr float kMinTurn = 0.09F;
  const Vectors chord = normals.faces[1] - normals.faces[0];
  const Vectors direction = chord * divide(1.0F, square(chord) + 1e-6F);
  Steps<Floats, -1, 2> fractions;
  for (int step = -1; step <= 2; ++step)
    fractions[step] = dot(normals.stored[step] - normals.faces[step], direction) * (step > 0 ? -1.0F : 1.0F);
  EdgeOffset offset = compute_offset(fractions);
  offset.is_measured = offset.is_measured && square(chord) > kMinTurn * kMinTurn;
  return offset;
}

}  // namespace

}  // namespace exrink::kernel
