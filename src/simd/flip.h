// The per-pixel steps of FLIP: Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020) and
// "Visualizing Errors in Rendered High Dynamic Range Images" (2021).

#pragma once

#include "simd/metric_arguments.h"
#include "simd/vectors.h"

namespace exrink::kernel {
namespace {

/// For a positive, normal `value`. The error is below 1e-6.
inline Floats lane_log2(Floats value) {
  const auto bits = bit_cast_to<Ints>(value);
  const Floats exponent = to_floats(bits & Ints(0x7f800000)) * 0x1p-23F - 126.5F;
  const Floats mantissa = bit_cast_to<Floats>((bits & Ints(0x007fffff)) | Ints(0x3f800000));
  // The series of the inverse hyperbolic tangent, around the square root of 2.
  const Floats t = divide(mantissa - 1.41421356F, mantissa + 1.41421356F);
  const Floats t2 = t * t;
  return exponent + t * (t2 * (t2 * (t2 * 0.41219858F + 0.57707802F) + 0.96179669F) + 2.88539008F);
}

/// For a `value` from -126 to 126. The relative error is below 1e-5.
inline Floats lane_exp2(Floats value) {
  const Floats biased = to_floats(to_ints(value + 127.5F));
  const Floats f = (value - (biased - 127.0F)) * 0.69314718F;
  return bit_cast_to<Floats>(to_ints(biased * 0x1p23F)) *
         (f * (f * (f * (f * (f * (1.0F / 120) + 1.0F / 24) + 1.0F / 6) + 0.5F) + 1.0F) + 1.0F);
}

/// For an `exponent` from 0 to 1.
inline Floats lane_pow(Floats base, Floats exponent) {
  return select_or_zero(base > Floats(0.0F), lane_exp2(lane_log2(lane_max(base, Floats(1e-30F))) * exponent));
}

/// For a positive, normal `value`: a third of its bits as a guess, and one of Halley's steps. The error is below 3e-5.
inline Floats lane_cbrt(Floats value) {
  const auto guess = bit_cast_to<Floats>(to_ints(to_floats(bit_cast_to<Ints>(value)) * (1.0F / 3) + 709958130.0F));
  const Floats cube = guess * guess * guess;
  return guess * divide(cube + value + value, cube + cube + value);
}

/// From linear Rec. 709 to XYZ over that of white.
inline Vectors convert_to_xyz(const Vectors& rgb) {
  return {dot(rgb, {0.4338954F, 0.3762431F, 0.1898615F}), dot(rgb, {0.2126368F, 0.7151830F, 0.0721802F}),
          dot(rgb, {0.0177524F, 0.1094659F, 0.8727817F})};
}

/// Returns CIELAB, with the chroma scaled by the lightness for the Hunt effect.
inline Vectors convert_to_hunt_lab(const Vectors& rgb) {
  const auto compress = [](Floats value) {
    return select(value > Floats(216.0F / 24389), lane_cbrt(value), value * (841.0F / 108) + 4.0F / 29);
  };
  const Vectors xyz = convert_to_xyz(rgb);
  const Floats y = compress(xyz.y);
  const Floats lightness = y * 116.0F - 16.0F;
  return {lightness, (compress(xyz.x) - y) * lightness * 5.0F, (y - compress(xyz.z)) * lightness * 2.0F};
}

/// The HyAB distance, raised to FLIP's exponent for colors.
inline Floats measure_color_distance(const Vectors& first_rgb, const Vectors& second_rgb) {
  const Vectors change = convert_to_hunt_lab(first_rgb) - convert_to_hunt_lab(second_rgb);
  return lane_pow(lane_abs(change.x) + lane_sqrt(change.y * change.y + change.z * change.z), 0.7F);
}

inline void convert_to_opponents(const ConvertToOpponents& arguments) {
  const ConvertToOpponents row = arguments;
  const auto map_tone = [&](const float* values) {
    if (row.exposure == 0) return saturate(load(values));
    const Floats v = lane_clamp(load(values) * (0.6F * row.exposure), 0.0F, 1e6F);
    return saturate(divide(v * (v * 2.51F + 0.03F), v * (v * 2.43F + 0.59F) + 0.14F));
  };
  for (int x = 0; x < row.count; x += kLanes) {
    const Vectors xyz = convert_to_xyz({map_tone(row.rgb[0] + x), map_tone(row.rgb[1] + x), map_tone(row.rgb[2] + x)});
    store(row.opponents[0] + x, xyz.y);
    store(row.opponents[1] + x, xyz.x - xyz.y);
    store(row.opponents[2] + x, xyz.y - xyz.z);
  }
}

inline void compute_flip(const ComputeFlip& row) {
  // The smallest 40% of the greatest color distance, that of green and blue, take 95% of the range.
  const Floats max_distance = measure_color_distance({0.0F, 1.0F, 0.0F}, {0.0F, 0.0F, 1.0F});
  const Floats knee = max_distance * 0.4F;
  const Floats low_slope = divide(0.95F, knee);
  const Floats high_slope = divide(0.05F, max_distance - knee);
  // Two loops, since the chain of dependent operations of one would be too long for the processor to overlap.
  for (int x = 0; x < row.count; x += kLanes) {
    const auto get_rgb = [&](const FlipResponses& image) {
      const Floats y = load(image.opponents[0] + x);
      const Floats yellow =
          load(image.opponents[2] + x) * row.wide_weight + load(image.opponents[3] + x) * (1 - row.wide_weight);
      const Vectors xyz{y + load(image.opponents[1] + x), y, y - yellow};
      return Vectors{saturate(dot(xyz, {3.0803420F, -1.5373989F, -0.5429430F})),
                     saturate(dot(xyz, {-0.9211785F, 1.8759301F, 0.0452484F})),
                     saturate(dot(xyz, {0.0528813F, -0.2040112F, 1.1511299F}))};
    };
    store(row.scratch + x, measure_color_distance(get_rgb(row.golden), get_rgb(row.test)));
  }
  for (int x = 0; x < row.count; x += kLanes) {
    const auto measure = [&](const float* const(&axes)[2]) {
      return lane_sqrt(load(axes[0] + x) * load(axes[0] + x) + load(axes[1] + x) * load(axes[1] + x));
    };
    const Floats distance = load(row.scratch + x);
    const Floats color = select(distance < knee, distance * low_slope, (distance - knee) * high_slope + 0.95F);
    const Floats feature = lane_sqrt(lane_max(lane_abs(measure(row.golden.edges) - measure(row.test.edges)),
                                              lane_abs(measure(row.golden.points) - measure(row.test.points))) *
                                     0.70710678F);
    store(row.errors + x, lane_max(saturate(lane_pow(color, saturate(Floats(1.0F) - feature))), load(row.errors + x)));
  }
}

}  // namespace
}  // namespace exrink::kernel
