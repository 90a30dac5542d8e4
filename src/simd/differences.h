#pragma once

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

using RawDoubles = double __attribute__((vector_size(8 * kLanes)));

/// The largest value of each lane, and the first column that has it.
struct LaneMaximum {
  Floats value = Floats(0.0F);
  Floats column = Floats(0.0F);

  void add(Floats candidate, Floats candidate_column) {
    column = select(candidate > value, candidate_column, column);
    value = lane_max(candidate, value);
  }

  void reduce(double& result, int& result_column) const {
    const Lanes<float> values(value);
    const Lanes<int32_t> columns(to_ints(column));
    for (int lane = 0; lane < kLanes; ++lane) {
      if (values.values[lane] < result || (values.values[lane] == result && columns.values[lane] >= result_column))
        continue;
      result = values.values[lane];
      result_column = columns.values[lane];
    }
  }
};

/// The per-lane accumulators of a RowDifference.
struct LaneDifferences {
  Floats differing = Floats(0.0F);
  Floats first = Floats(kInfinity);
  Floats last = Floats(-1.0F);
  Floats non_finite = Floats(0.0F);
  Floats non_finite_at = Floats(kInfinity);
  LaneMaximum largest;
  LaneMaximum worst;
  /// One sum for each column of a cell, so that every instruction set adds in the same order.
  RawDoubles squared_errors[kCell / kLanes] = {};
};

inline RowDifference reduce_lanes(const LaneDifferences& lanes) {
  const auto get_lane = [](Floats vector, int lane) { return bit_cast_to<RawFloats>(vector)[lane]; };
  const auto get_int_lane = [&](Floats vector, int lane) { return static_cast<int>(get_lane(vector, lane)); };
  RowDifference row{.begin = INT32_MAX, .non_finite_at = INT32_MAX};
  for (int lane = 0; lane < kLanes; ++lane) {
    if (get_int_lane(lanes.differing, lane) > 0) {
      row.differing += get_int_lane(lanes.differing, lane);
      if (get_int_lane(lanes.first, lane) < row.begin) row.begin = get_int_lane(lanes.first, lane);
      if (get_int_lane(lanes.last, lane) >= row.end) row.end = get_int_lane(lanes.last, lane) + 1;
    }
    if (get_int_lane(lanes.non_finite, lane) > 0) {
      row.non_finite += get_int_lane(lanes.non_finite, lane);
      if (get_int_lane(lanes.non_finite_at, lane) < row.non_finite_at)
        row.non_finite_at = get_int_lane(lanes.non_finite_at, lane);
    }
  }
  lanes.largest.reduce(row.largest_error, row.largest_at);
  lanes.worst.reduce(row.worst_error, row.worst_at);
  for (int x = 0; x < kCell; ++x) row.squared_errors += lanes.squared_errors[x / kLanes][x % kLanes];
  return row;
}

inline RowDifference compare_rows(const CompareRows& arguments) {
  const CompareRows a = arguments;
  const Floats one(1.0F);
  const Floats infinity(kInfinity);
  LaneDifferences lanes;
  for (int x = 0; x < a.count; x += kLanes) {
    const Floats golden = load(a.golden + x);
    const Floats test = load(a.test + x);
    const Floats column = get_column_indices(x);
    const Mask unequal = !(golden == test) && column < Floats(static_cast<float>(a.count));
    if (!any(unequal)) continue;

    const Mask finite = lane_abs(golden) < infinity && lane_abs(test) < infinity;
    // The difference of two finite floats can overflow.
    const Floats error = select_or_zero(unequal && finite, lane_min(lane_abs(golden - test), Floats(__FLT_MAX__)));
    const Mask non_finite = unequal && !finite && (lane_abs(golden) <= infinity || lane_abs(test) <= infinity);
    const Mask differs = non_finite || error > Floats(a.tolerance) * lane_max(lane_abs(golden), one);
    store(a.marks + x, select(differs, Ints(1), load(a.marks + x)));

    lanes.differing = lanes.differing + select_or_zero(differs, one);
    lanes.first = lane_min(select(differs, column, infinity), lanes.first);
    lanes.last = select(differs, column, lanes.last);
    lanes.non_finite = lanes.non_finite + select_or_zero(non_finite, one);
    lanes.non_finite_at = lane_min(select(non_finite, column, infinity), lanes.non_finite_at);
    lanes.largest.add(error, column);
    lanes.worst.add(select_or_zero(differs, error), column);
    const RawDoubles double_error = __builtin_convertvector(bit_cast_to<RawFloats>(error), RawDoubles);
    lanes.squared_errors[x % kCell / kLanes] += double_error * double_error;
  }
  return reduce_lanes(lanes);
}

}  // namespace
}  // namespace exrink::kernel
