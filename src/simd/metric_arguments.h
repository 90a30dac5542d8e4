#pragma once

/// The arguments of the kernels of the noise and FLIP metrics. Plain data only, as in arguments.h.
namespace exrink::kernel {

/// What counts as the difference of two values. Each changes its sign if the two are exchanged.
enum class NoiseDifference {
  linear,
  relative,  ///< Over their mean magnitude.
  sign,
};

/// Adds one row to sums by column.
struct AccumulateNoise {
  const float* golden;
  const float* test;
  int count;
  NoiseDifference difference;
  float* differences;
  float* squares;
  float* magnitudes;  ///< In the unit of the differences.
};

/// Adds one row's evidence for a shift of the whole image to sums by column.
struct AccumulateShift {
  const float* images[2];     ///< A row of the golden and of the test image.
  const float* neighbors[2];  ///< The same, one pixel further left or up.
  int count;
  float* products;  ///< Of the difference of the images and their mean gradient, both relative to their magnitude.
  float* weights;   ///< The product of the two images' gradients, to which independent noise adds nothing.
};

/// Converts a row of linear RGB to FLIP's opponent colors, without their scale factors.
struct ConvertToOpponents {
  const float* rgb[3];
  float exposure;  ///< A factor before the ACES tone curve; 0 clamps instead.
  int count;
  float* opponents[3];  ///< Y, X - Y and Y - Z, each relative to white.
};

/// One image's row after FLIP's filters.
struct FlipResponses {
  const float* opponents[4];  ///< The last two are the responses of Y - Z to its two Gaussians.
  const float* edges[2];      ///< Along x and y.
  const float* points[2];
};

struct ComputeFlip {
  FlipResponses golden;
  FlipResponses test;
  float wide_weight;  ///< The first Gaussian's part of the filter of Y - Z.
  int count;
  float* scratch;
  float* errors;  ///< Each is raised to the new error.
};

}  // namespace exrink::kernel
