#pragma once

// The mean of a mask over a disc, built from the mask's runs: a run adds its overlap with one chord of each disc.

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

inline void spread_run(const GlowField& arguments, const GlowRun& run) {
  const GlowField field = arguments;
  const auto spacing = static_cast<float>(field.spacing);
  for (int row = 0; row < field.rows; ++row) {
    const int distance = __builtin_abs(field.first_row + row * field.spacing - run.y);
    if (distance > field.radius) continue;
    const float half_chord = field.half_chords[distance];
    const int first = run.begin > half_chord ? static_cast<int>((run.begin - half_chord) / spacing) : 0;
    const int last = static_cast<int>((run.end + half_chord) / spacing);
    float* fraction = field.fraction + row * field.stride;
    float* inverse_depth = field.inverse_depth + row * field.stride;
    for (int node = first / kLanes * kLanes; node <= last && node < field.nodes; node += kLanes) {
      const Floats x = get_column_indices(node) * Floats(spacing);
      const Floats overlap =
          lane_min(x + Floats(half_chord), Floats(run.end)) - lane_max(x - Floats(half_chord), Floats(run.begin));
      const Floats added = lane_max(overlap, Floats(0.0F)) * Floats(field.weight);
      store(fraction + node, load(fraction + node) + added);
      store(inverse_depth + node, load(inverse_depth + node) + added * Floats(run.inverse_depth));
    }
  }
}

/// Returns the weight of the emitter's glow at each pixel. It is 1 outside the mask. Inside, it is the boundary's
/// alpha, or 1 if the emitter is another object and nearer.
inline Floats compute_glow_weight(const GatherGlow& a, int x, Floats fraction, Floats weighted_inverse_depth) {
  const Mask shown = has_bits(load(a.mask + x), kShown);
  if (!any(shown)) return Floats(1.0F);
  Floats weight = a.boundary.touched[x / kCell] == kEmptyCell ? Floats(0.0F) : load(a.boundary.alpha + x);
  if (!a.merge) {
    const Ints id = load(a.id + x);
    Floats nearer = select_or_zero(greater_unsigned(broadcast_id(a.emitter_id), id), Floats(1.0F));
    if (a.inverse_depth != nullptr) {  // It fades in over 2% of the depth, so that touching objects show no seam.
      nearer = saturate(Floats(50.0F) *
                        (divide(weighted_inverse_depth, fraction * load(a.inverse_depth + x)) - Floats(1.0F)));
    }
    weight = lane_max(select_or_zero(!equal(id, broadcast_id(a.emitter_id)), nearer), weight);
  }
  return select(shown, weight, Floats(1.0F));
}

inline void gather_glow(const GatherGlow& arguments) {
  const GatherGlow a = arguments;
  for (int x = a.first_cell * kCell; x < a.end_cell * kCell; x += kLanes) {
    const auto interpolate_rows = [&](const float* const rows[2]) {
      return load(rows[0] + x) * Floats(1 - a.blend) + load(rows[1] + x) * Floats(a.blend);
    };
    const Floats fraction = interpolate_rows(a.fraction);
    if (!any(fraction > Floats(0.0F))) continue;
    // Clamped before weighting, or a strong glow would saturate its object's anti-aliased boundary and alias it.
    const Floats added = lane_min(fraction, Floats(a.full_fraction)) *
                         compute_glow_weight(a, x, fraction, interpolate_rows(a.weighted_inverse_depth));
    initialize_cell(a.ink, x / kCell);
    store(a.ink.alpha + x, load(a.ink.alpha + x) + added);
    for (int c = 0; c < 3 && a.ink.rgb[0] != nullptr; ++c)
      store(a.ink.rgb[c] + x, load(a.ink.rgb[c] + x) + added * Floats(a.rgb[c]));
  }
}

/// Converts the sums of `gather_glow` to ink.
inline void finish_glow(const InkRow& ink, int width, float strength) {
  for (int x = 0; x < width; x += kLanes) {
    if (ink.touched[x / kCell] == kEmptyCell) continue;
    const Floats fraction = load(ink.alpha + x);
    store(ink.alpha + x, lane_min(fraction * Floats(strength), Floats(1.0F)));
    for (int c = 0; c < 3 && ink.rgb[0] != nullptr; ++c)
      store(ink.rgb[c] + x, select_or_zero(fraction > Floats(0.0F), divide(load(ink.rgb[c] + x), fraction)));
  }
}

}  // namespace
}  // namespace exrink::kernel
