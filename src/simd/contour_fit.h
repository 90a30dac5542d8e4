// Least-squares parabolas through ranges of a contour's samples, one range in each lane.

#pragma once

#include "simd/fit_arguments.h"
#include "simd/records.h"

namespace exrink::kernel {
namespace {

/// Parabolas over chords, along which t runs from -1 to 1.
struct Parabolas {
  Floats origin[2];
  Floats along[2];
  Floats inverse_half_length;  ///< The reciprocal of half the chord's length.
  Floats constant;
  Floats slope;
  Floats curvature;

  [[nodiscard]] Floats get_parameter(const RecordLanes& sample) const {
    return ((sample.members[0] - origin[0]) * along[0] + (sample.members[1] - origin[1]) * along[1]) *
           inverse_half_length;
  }
  [[nodiscard]] Floats get_height(const RecordLanes& sample) const {
    return along[0] * (sample.members[1] - origin[1]) - along[1] * (sample.members[0] - origin[0]);
  }
  [[nodiscard]] Floats get_residual(Floats t, Floats height) const {
    return constant + (slope + curvature * t) * t - height;
  }
};

/// The weighted sums of t to the powers 0 to 4, and of the height times t to the powers 0 to 2.
struct Moments {
  Floats powers[5] = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  Floats heights[3] = {0.0F, 0.0F, 0.0F};

  void add_sample(Floats weight, Floats t, Floats height) {
    const Floats terms[] = {weight, weight * t, weight * t * t};
    for (int k = 0; k < 3; ++k) {
      powers[k] = powers[k] + terms[k];
      heights[k] = heights[k] + terms[k] * height;
    }
    powers[3] = powers[3] + terms[2] * t;
    powers[4] = powers[4] + terms[2] * t * t;
  }

  /// Sets the coefficients of `curve`, and returns the lanes in which they are determined.
  Mask solve(Mask may_curve, float noise, Parabolas& curve) const {
    // Eliminates the constant, then the slope.
    const Floats inverse_weight = divide(1.0F, powers[0]);
    const Floats mean_t = powers[1] * inverse_weight;
    const Floats mean_square = powers[2] * inverse_weight;
    const Floats tt = powers[2] - mean_t * powers[1];
    const Floats ts = powers[3] - mean_t * powers[2];
    const Floats th = heights[1] - mean_t * heights[0];
    const Floats inverse_tt = divide(1.0F, tt);
    const Floats ss = powers[4] - mean_square * powers[2] - ts * ts * inverse_tt;
    const Floats sh = heights[2] - mean_square * heights[0] - ts * th * inverse_tt;
    // A parabola doubles the noise, so its curvature is attenuated unless it exceeds the noise level.
    const Floats curvature = select_or_zero(may_curve && ss > powers[0] * 1e-3F, divide(sh, ss));
    curve.curvature = curvature * saturate(lane_abs(curvature) * (1 / noise) - 0.7F);
    curve.slope = (th - ts * curve.curvature) * inverse_tt;
    curve.constant = heights[0] * inverse_weight - curve.slope * mean_t - curve.curvature * mean_square;
    return tt >= powers[0] * 1e-3F;
  }
};

/// Fits one vector of `requests`, and returns the lanes that succeed.
inline Mask fit_request_lanes(const FitParabolas& arguments, const FitRequest* requests) {
  constexpr float kUnmeasuredWeight = 0.08F;
  const FitSample* firsts[kLanes];
  int max_count = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    firsts[lane] = arguments.samples + requests[lane].first;
    max_count = requests[lane].count > max_count ? requests[lane].count : max_count;
  }
  const Floats count = to_floats(bit_cast_to<Ints>(load_records([&](int lane) { return requests + lane; }).members[2]));
  const RecordLanes front = load_records([&](int lane) { return firsts[lane]; });
  const RecordLanes back = load_records([&](int lane) { return firsts[lane] + requests[lane].count - 1; });
  const Floats chord[] = {back.members[0] - front.members[0], back.members[1] - front.members[1]};
  const Floats chord_length = lane_sqrt(chord[0] * chord[0] + chord[1] * chord[1]);
  const Floats inverse_length = divide(1.0F, lane_max(chord_length, 1.0F));
  Parabolas curve{{front.members[0] + chord[0] * 0.5F, front.members[1] + chord[1] * 0.5F},
                  {chord[0] * inverse_length, chord[1] * inverse_length},
                  inverse_length * 2.0F};

  struct {
    Floats t;
    Floats height;
    Floats max_residual;
  } projected[kMaxFitSamples];
  Moments moments;
  for (int i = 0; i < max_count; ++i) {
    const RecordLanes sample = load_records([&](int lane) { return firsts[lane] + i; });
    const Floats uncertainty = sample.members[2];
    const Mask is_in_range = count > static_cast<float>(i);
    const Floats lateral_error = lane_abs(uncertainty * select(uncertainty < 0.0F, curve.along[0], curve.along[1]));
    projected[i] = {curve.get_parameter(sample), curve.get_height(sample),
                    select(is_in_range, lateral_error + arguments.tolerance + sample.members[3], kInfinity)};
    const Floats weight = select(lane_abs(uncertainty) > kMeasuredUncertainty, Floats(kUnmeasuredWeight), Floats(1.0F));
    moments.add_sample(select_or_zero(is_in_range, weight), projected[i].t, projected[i].height);
  }
  const Mask is_determined = moments.solve(count > 4.0F, arguments.noise, curve) && chord_length >= 1.0F;
  Mask has_outlier = broadcast_mask(false);
  for (int i = 0; i < max_count; ++i)
    has_outlier =
        has_outlier || lane_abs(curve.get_residual(projected[i].t, projected[i].height)) > projected[i].max_residual;

  const RecordLanes target = load_records([&](int lane) { return arguments.samples + requests[lane].target; });
  const Floats t = curve.get_parameter(target);
  const Floats residual = curve.get_residual(t, curve.get_height(target));
  const Floats derivative = (curve.slope + curve.curvature * 2.0F * t) * curve.inverse_half_length;
  const Lanes<float> x(target.members[0] - curve.along[1] * residual);
  const Lanes<float> y(target.members[1] + curve.along[0] * residual);
  const Lanes<float> tangent_x(curve.along[0] - curve.along[1] * derivative);
  const Lanes<float> tangent_y(curve.along[1] + curve.along[0] * derivative);
  for (int lane = 0; lane < kLanes; ++lane)
    arguments.points[requests[lane].target] = {x.values[lane], y.values[lane], tangent_x.values[lane],
                                               tangent_y.values[lane]};
  return is_determined && !has_outlier;
}

[[gnu::flatten]] inline int fit_parabolas(const FitParabolas& arguments) {
  const FitParabolas a = arguments;
  if (a.request_count == 0) return 0;
  // The lanes beyond the last request repeat it.
  for (int lane = 0; lane < kLanes; ++lane) a.requests[a.request_count + lane] = a.requests[a.request_count - 1];
  int failure_count = 0;
  for (int first = 0; first < a.request_count; first += kLanes) {
    const uint32_t failures = get_lane_bits(!fit_request_lanes(a, a.requests + first));
    for (int lane = 0; lane < kLanes && first + lane < a.request_count; ++lane) {
      a.requests[failure_count] = a.requests[first + lane];
      failure_count += static_cast<int>(failures >> lane & 1U);
    }
  }
  return failure_count;
}

}  // namespace
}  // namespace exrink::kernel
