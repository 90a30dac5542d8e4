#pragma once

// Detects and removes the sample noise that depth of field and motion blur leave in passes with one sample per pixel.

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

inline Floats load_as_floats(const void* row, bool integers, int x) {
  return integers ? to_floats(load(static_cast<const int32_t*>(row) + x)) : load(static_cast<const float*>(row) + x);
}

inline int find_outliers(const Outliers& arguments) {
  const Outliers a = arguments;
  int count = 0;
  for (int x = 0; x < a.width; x += kLanes) {
    const auto load_tap = [&](int row, int dx) { return load_as_floats(a.rows[row], a.integers, x + dx); };
    const Floats high = load_tap(1, 0) * Floats(1 + a.margin);
    const Floats low = load_tap(1, 0) * Floats(1 - a.margin);
    const Mask peak = load_tap(1, -1) < low && load_tap(1, 1) < low;
    const Mask valley = load_tap(1, -1) > high && load_tap(1, 1) > high;
    if (!any(peak || valley)) continue;
    const Mask is_peak = peak && load_tap(0, 0) < low && load_tap(2, 0) < low;
    const Mask is_pit = valley && load_tap(0, 0) > high && load_tap(2, 0) > high;
    int32_t kinds[kLanes];
    store(kinds, select(is_peak, Ints(kPeak), select(is_pit, Ints(0), Ints(-1))));
    for (int lane = 0; lane < kLanes && x + lane < a.width; ++lane) {
      if (kinds[lane] >= 0) a.outliers[count++] = 2 * (x + lane) + kinds[lane];
    }
  }
  return count;
}

/// Calls `visit(row, column, weight)` for the window around `x`. The weights form a tent filter, and their sum is odd.
/// A `kStride` of 2 visits a quarter of the taps.
template <int kStride = 1, class Visit>
inline void for_each_window_tap(int x, Visit visit) {
  constexpr int kFirst = -(kMajorityRadius / kStride * kStride);
  for (int dy = kFirst; dy <= kMajorityRadius; dy += kStride) {
#pragma GCC unroll 11
    for (int dx = kFirst; dx <= kMajorityRadius; dx += kStride) {
      const int weight = (kMajorityRadius + 1 - __builtin_abs(dx)) * (kMajorityRadius + 1 - __builtin_abs(dy));
      visit(dy + kMajorityRadius, x + dx, Floats(static_cast<float>(weight + (dx == 0 && dy == 0 ? 1 : 0))));
    }
  }
}

constexpr float kWindowWeight =
    (kMajorityRadius + 1) * (kMajorityRadius + 1) * (kMajorityRadius + 1) * (kMajorityRadius + 1) + 1;

/// Returns the window's majority label, if there is one, by the Boyer-Moore majority vote algorithm.
inline Ints find_majority_label(const MajorityWindow& a, int x) {
  // The vote is slow, and the center's label usually wins it.
  const Ints center = load(static_cast<const int32_t*>(a.rows[kMajorityRadius]) + x);
  Floats center_weight(0.0F);
  for_each_window_tap(x, [&](int row, int column, Floats weight) {
    center_weight =
        center_weight + select_or_zero(equal(load(static_cast<const int32_t*>(a.rows[row]) + column), center), weight);
  });
  if (!any(center_weight < kWindowWeight / 2)) return center;
  Ints candidate(0);
  Floats vote_margin(0.0F);
  for_each_window_tap(x, [&](int row, int column, Floats weight) {
    const Ints label = load(static_cast<const int32_t*>(a.rows[row]) + column);
    vote_margin = vote_margin + select(equal(label, candidate), weight, -weight);
    candidate = select(vote_margin < Floats(0.0F), label, candidate);
    vote_margin = lane_abs(vote_margin);
  });
  return candidate;
}

/// The inverse depth interval (`lower`, `upper`].
struct DepthRange {
  Floats lower;
  Floats upper;
  Floats fallback;  ///< A value in it, for a window whose sampled taps have none.
};

struct ClusterResult {
  Floats inverse_depth;
  Mask is_split;
  DepthRange majority_range;
};

/// Computes the mean of the window's values within `range`, or of the larger cluster if they form two distinct
/// clusters. This smooths noise on one surface, and gives a sharp edge between two surfaces whose samples are
/// interleaved.
inline ClusterResult cluster_depths(const MajorityWindow& a, int x, DepthRange range) {
  const Floats zero(0.0F);
  const auto load_tap = [&](int row, int column) { return load(static_cast<const float*>(a.rows[row]) + column); };
  const auto is_in_range = [&](Floats value) { return value > range.lower && value <= range.upper; };
  Floats minimum(kInfinity);
  Floats maximum = zero;
  for_each_window_tap<2>(x, [&](int row, int column, Floats /*weight*/) {
    const Floats value = load_tap(row, column);
    minimum = lane_min(select(is_in_range(value), value, Floats(kInfinity)), minimum);
    maximum = lane_max(select_or_zero(is_in_range(value), value), maximum);
  });
  // Deviations are relative to the midpoint of the values' range.
  const Floats middle = select(maximum > zero, (minimum + maximum) * Floats(0.5F), range.fallback);
  const Floats inverse_middle = divide(Floats(1.0F), middle);
  Floats total_weight = zero;
  Floats near_weight = zero;
  Floats near_spatial_moment = zero;
  Floats near_sum = zero;
  Floats sum = zero;
  Floats square_sum = zero;
  for_each_window_tap(x, [&](int row, int column, Floats full_weight) {
    const Floats value = load_tap(row, column);
    const Floats weight = select_or_zero(is_in_range(value), full_weight);
    const Floats deviation = select_or_zero(is_in_range(value), (value - middle) * inverse_middle);
    const Floats near_tap_weight = select_or_zero(deviation > zero, weight);
    total_weight = total_weight + weight;
    near_weight = near_weight + near_tap_weight;
    near_spatial_moment =
        near_spatial_moment +
        near_tap_weight *
            Floats(static_cast<float>((row - kMajorityRadius) * (row - kMajorityRadius) + (column - x) * (column - x)));
    near_sum = near_sum + near_tap_weight * deviation;
    sum = sum + weight * deviation;
    square_sum = square_sum + weight * deviation * deviation;
  });
  const Floats mean = divide(sum, total_weight);
  const Floats near_mean = divide(near_sum, near_weight);
  const Floats far_mean = divide(sum - near_sum, total_weight - near_weight);
  // For one surface, the squared distance between the cluster means is at most 12 times the within-cluster variance.
  const Floats within_variance =
      divide(lane_max(square_sum - near_sum * near_mean - (sum - near_sum) * far_mean, zero), total_weight) +
      Floats(1e-8F);
  const Mask has_two_clusters = near_weight > zero && near_weight < total_weight;
  const Floats separation = saturate(
      select_or_zero(has_two_clusters,
                     divide((near_mean - far_mean) * (near_mean - far_mean), within_variance) - Floats(13.0F)) *
      Floats(0.125F));
  // A thin object never has the majority. It is detected by a spatial variance well below the whole window's 11.7.
  const Mask selects_near =
      near_weight > total_weight * select(near_spatial_moment < near_weight * Floats(9.5F), Floats(0.3F), Floats(0.5F));
  const Floats shift =
      select_or_zero(has_two_clusters, separation * (select(selects_near, near_mean, far_mean) - mean));
  return {middle * (Floats(1.0F) + mean + shift),
          separation >= Floats(1.0F),
          {select(selects_near, middle, range.lower), select(selects_near, range.upper, middle),
           middle * (Floats(1.0F) + mean + shift)}};
}

/// Background is a separate cluster. A second pass over the majority cluster of the first separates three surfaces.
inline Floats find_majority_inverse_depth(const MajorityWindow& a, int x) {
  Floats surface_weight(0.0F);
  Floats nearest(0.0F);
  for_each_window_tap(x, [&](int row, int column, Floats weight) {
    const Floats value = load(static_cast<const float*>(a.rows[row]) + column);
    surface_weight = surface_weight + select_or_zero(value > Floats(0.0F), weight);
    nearest = lane_max(nearest, value);
  });
  const Mask is_surface = surface_weight > kWindowWeight / 2;
  if (!any(is_surface)) return Floats(0.0F);
  const ClusterResult first = cluster_depths(a, x, {Floats(0.0F), Floats(kInfinity), nearest});
  const Floats inverse_depth =
      any(first.is_split && is_surface)
          ? select(first.is_split, cluster_depths(a, x, first.majority_range).inverse_depth, first.inverse_depth)
          : first.inverse_depth;
  return select_or_zero(is_surface, inverse_depth);
}

inline void majority_filter(const MajorityWindow& a) {
  for (int i = 0; i < kCell; i += kLanes) {
    store(a.result + i,
          a.integers ? find_majority_label(a, a.x + i) : bit_cast_to<Ints>(find_majority_inverse_depth(a, a.x + i)));
  }
}

}  // namespace
}  // namespace exrink::kernel
