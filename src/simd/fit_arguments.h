#pragma once

#include <cstdint>

/// The arguments of the kernel that fits contours. Plain data only, as in arguments.h.
namespace exrink::kernel {

/// The uncertainty of an edgel whose offset a pass gave. Any sample with more has a low weight.
inline constexpr float kMeasuredUncertainty = 0.15F;

/// The position of an edgel.
struct FitSample {
  float x = 0;
  float y = 0;
  float uncertainty = 0;  ///< The maximum position error along the pair: positive along x, and negative along y.
  float slack = 0;        ///< A further error, in any direction.
};

/// The most samples in one fit. As many must be readable, and finite, after the last.
inline constexpr int kMaxFitSamples = 37;

/// Asks for a fit of `count` samples from index `first`, evaluated at the sample `target`.
struct FitRequest {
  int32_t target;
  int32_t first;
  int32_t count;
  int32_t padding;
};

struct FittedPoint {
  float x;
  float y;
  float tangent_x;  ///< The tangent has approximately unit length.
  float tangent_y;
};

/// Fits a parabola to each request by least squares. A fit fails if a residual exceeds `tolerance`.
struct FitParabolas {
  const FitSample* samples;
  /// Has room for `kCell` more. The failed requests are moved to the front, in order.
  FitRequest* requests;
  int request_count;
  float tolerance;      ///< In pixels, in addition to a sample's uncertainty and slack.
  float noise;          ///< Curvature below this is attenuated.
  FittedPoint* points;  ///< By sample. Those of failed requests are overwritten too.
};

}  // namespace exrink::kernel
