#pragma once

// Decides what each pixel represents, where a filtered pass shows more than the depth and the dominant ID do.

#include "simd/edge_arguments.h"
#include "simd/vectors.h"

namespace exrink::kernel {
namespace {

inline void rank_ids(const RankIds& arguments) {
  const RankIds a = arguments;
  for (int x = 0; x < a.count; x += kLanes) {
    TopRanks<Ints, Floats> top{{Ints(0), Ints(0)}, {Floats(0.0F), Floats(0.0F)}};
    const auto insert = [&](Ints id, Floats coverage) {
      const Mask is_first = coverage > top.coverage[0];
      top.id[1] = select(is_first, top.id[0], select(coverage > top.coverage[1], id, top.id[1]));
      top.coverage[1] = select(is_first, top.coverage[0], lane_max(coverage, top.coverage[1]));
      top.id[0] = select(is_first, id, top.id[0]);
      top.coverage[0] = lane_max(coverage, top.coverage[0]);
    };
    Floats background(1.0F);
    for (int rank = 0; rank < a.rank_count; ++rank) {
      const auto id = bit_cast_to<Ints>(load(a.ranks[2 * rank] + x));
      const Mask is_object = !equal(id, Ints(0)) && !equal(id, broadcast_id(a.background_id)) &&
                             lane_abs(bit_cast_to<Floats>(id)) < Floats(__FLT_MAX__);
      const Floats coverage = select_or_zero(is_object, saturate(load(a.ranks[2 * rank + 1] + x)));
      insert(id, coverage);
      background = background - coverage;
    }
    insert(Ints(0), background);
    for (int rank = 0; rank < 2; ++rank) {
      store(a.result.id[rank] + x, top.id[rank]);
      store(a.result.coverage[rank] + x, top.coverage[rank]);
    }
  }
}

/// The least coverage of a pixel on a thin feature, or of an overlapped object.
constexpr float kMinCoverage = 0.06F;

/// Returns those of the lanes in `active` in which the coverage is a ridge: a narrow maximum across one axis that
/// continues along the other. The fringe of a wide object is none, and neither is a grain of sample noise.
template <class GetCoverage>
inline Mask is_ridge(Mask active, GetCoverage get_coverage) {
  constexpr float kMaxRise[] = {0.33F, 0.55F};  // Over one and two pixels.
  const Floats own = get_coverage(0, 0);
  for (const int distance : {-1, 1, -2, 2}) {
    if (!any(active)) return active;
    active = active && lane_max(get_coverage(distance, 0), get_coverage(0, distance)) <
                           own + kMaxRise[__builtin_abs(distance) - 1];
  }
  if (!any(active)) return active;
  const auto is_ridge_across = [&](int dx, int dy) {
    const Floats before = get_coverage(-dx, -dy);
    const Floats after = get_coverage(dx, dy);
    const Floats outer = lane_max(get_coverage(-2 * dx, -2 * dy), get_coverage(2 * dx, 2 * dy));
    const auto sum_beside = [&](int side) {
      return get_coverage(side * dy - dx, side * dx - dy) + get_coverage(side * dy, side * dx) +
             get_coverage(side * dy + dx, side * dx + dy);
    };
    const Floats width = before + own + after;
    return own >= before && own > after && outer < own * 0.4F &&
           sum_beside(-1) + sum_beside(1) > lane_max(width * 0.6F, 3 * kMinCoverage);
  };
  return active && (is_ridge_across(1, 0) || is_ridge_across(0, 1));
}

/// Reads the coverage of one ID for each lane, around a vector of pixels.
struct CoverageReader {
  const TopRanks<RowWindow<uint32_t>, RowWindow<float>>& ranks;
  int x;
  Ints id;

  Floats operator()(int dx, int dy) const {
    const auto read_rank = [&](int rank) {
      return select_or_zero(equal(load(ranks.id[rank][dy] + x + dx), id), load(ranks.coverage[rank][dy] + x + dx));
    };
    return read_rank(0) + read_rank(1);
  }

  /// Whether no ID covers the whole pixel.
  [[nodiscard]] Mask is_shared(int dx, int dy) const { return load(ranks.coverage[0][dy] + x + dx) < 1 - kMinCoverage; }

  /// Whether the ID shares the pixels on at least three sides, as a transparent surface does and one behind a wire does
  /// not.
  [[nodiscard]] Mask is_transparent() const {
    Floats count(0.0F);
    for (const int distance : {-kLabelBorder, kLabelBorder}) {
      count =
          count + select_or_zero(is_shared(distance, 0) && lane_abs((*this)(distance, 0) - (*this)(0, 0)) < 0.1F, 1.0F);
      count =
          count + select_or_zero(is_shared(0, distance) && lane_abs((*this)(0, distance) - (*this)(0, 0)) < 0.1F, 1.0F);
    }
    return count > 2.5F;
  }
};

/// Whether the pixel is a corner of a square of 4 x 4 pixels throughout which its two IDs overlap. The fringe of an
/// opaque object is narrower than that.
inline Mask is_overlapped(const CoverageReader& first, const CoverageReader& second, Mask active, Floats& mean_lead) {
  Mask result = broadcast_mask(false);
  for (const int dy : {-kLabelBorder, kLabelBorder}) {
    for (const int dx : {-kLabelBorder, kLabelBorder}) {
      Mask is_inside = active && first.is_shared(dx, 0) && first.is_shared(0, dy) && first.is_shared(dx, dy);
      if (!any(is_inside)) continue;
      Floats sums[2] = {Floats(0.0F), Floats(0.0F)};
      for (int row = 0; row <= kLabelBorder; ++row) {
        for (int column = 0; column <= kLabelBorder; ++column) {
          const Floats coverages[2] = {first(column * dx / kLabelBorder, row * dy / kLabelBorder),
                                       second(column * dx / kLabelBorder, row * dy / kLabelBorder)};
          if (row + column > 2) is_inside = is_inside && lane_min(coverages[0], coverages[1]) > 0.0F;
          for (int rank = 0; rank < 2; ++rank) sums[rank] = sums[rank] + coverages[rank] * (1.0F / 16);
        }
      }
      is_inside = is_inside && second(0, 0) > sums[1] * 0.4F;
      mean_lead = select(is_inside && (!result || lane_abs(sums[0] - sums[1]) < lane_abs(mean_lead)), sums[0] - sums[1],
                         mean_lead);
      result = result || is_inside;
    }
  }
  return result;
}

/// Returns whether any pixel has an overlapped ID.
inline bool resolve_labels(const ResolveLabels& arguments) {
  constexpr float kMaxTie = 0.12F;
  const auto& ranks = arguments.ranks;
  Mask has_overlap = broadcast_mask(false);
  for (int x = 0; x < arguments.count; x += kLanes) {
    const CoverageReader first{ranks, x, load(ranks.id[0][0] + x)};
    const CoverageReader second{ranks, x, load(ranks.id[1][0] + x)};
    Mask takes_second = load(ranks.coverage[1][0] + x) > kMinCoverage;
    Mask overlaps = takes_second;
    if (any(takes_second)) {
      // Sample noise must not decide which of two overlapping objects is the first, so a tie goes to the higher ID.
      Floats lead(1.0F);
      overlaps = is_overlapped(first, second, overlaps, lead);
      const Mask wins = select_mask(lane_abs(lead) < kMaxTie, greater_unsigned(second.id, first.id), lead < 0.0F);
      Mask is_thin = is_ridge(takes_second && !overlaps, second);
      if (any(is_thin)) is_thin = is_thin && !first.is_transparent();
      takes_second = select_mask(overlaps, wins, is_thin);
    }
    store(arguments.id + x, select(takes_second, second.id, first.id));
    store(arguments.coverage + x, select(takes_second, load(ranks.coverage[1][0] + x), load(ranks.coverage[0][0] + x)));
    store(arguments.overlapped_id + x, select(overlaps, select(takes_second, first.id, second.id), Ints(0)));
    has_overlap = has_overlap || (overlaps && get_column_indices(x) < static_cast<float>(arguments.count));
  }
  return any(has_overlap);
}

inline int find_unsampled_surfaces(const FindUnsampledSurfaces& arguments) {
  int count = 0;
  for (int x = 0; x < arguments.count; x += kLanes) {
    const Mask is_background = load(arguments.inverse_depth + x) == Floats(0.0F);
    if (!any(is_background)) continue;
    const auto get_coverage = [&](int dx, int dy) {
      const auto read = [&](RowWindow<float> rows) { return load(rows[dy] + x + dx); };
      if (arguments.alpha != nullptr) return read(arguments.alpha);
      return length({read(arguments.normal[0]), read(arguments.normal[1]), read(arguments.normal[2])});
    };
    const Mask is_found = is_ridge(is_background && get_coverage(0, 0) > kMinCoverage, get_coverage);
    if (!any(is_found)) continue;
    for (uint32_t lanes = get_lane_bits(is_found); lanes != 0; lanes &= lanes - 1) {
      if (x + __builtin_ctz(lanes) < arguments.count) arguments.columns[count++] = x + __builtin_ctz(lanes);
    }
  }
  return count;
}

}  // namespace
}  // namespace exrink::kernel
