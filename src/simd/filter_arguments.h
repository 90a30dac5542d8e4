#pragma once

#include "simd/edge_arguments.h"

/// The arguments of the smoothing and curvature kernels. Plain data only, as in arguments.h.
namespace exrink::kernel {

/// Sums `tap_count` weighted rows. For a horizontal filter, they are one row at successive offsets.
struct Convolve {
  const float* const* rows;
  const float* weights;
  int tap_count;
  int count;
  float* result;
};

/// The pixels that `MeasureCurvature` reads on every side.
inline constexpr int kCurvatureBorder = 2;

/// Measures the greater principal curvature of the surface in each pixel of a row.
struct MeasureCurvature {
  RowWindow<float> normal[3];
  RowWindow<float> inverse_depth;
  DepthModel depth;
  float pixel_aspect_ratio;
  int count;
  float* weight;              ///< 1 on a smooth surface; 0 at a crease, a depth step or the background.
  float* weighted_curvature;  ///< In radians for each pixel width along the surface, times `weight`.
};

}  // namespace exrink::kernel
