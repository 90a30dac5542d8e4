// The wall of a shallow step may be about a pixel wide. Its two creases then fall into one pair of pixels here and into
// two there, which would draw a braid. Such a wall gets one line, at the centroid of its filtered normals.

#pragma once

#include "simd/edge_normals.h"

namespace exrink::kernel {
namespace {

/// Returns the depth that a wall around the pair spans beyond the noise, in pixel widths. It may be split among three
/// intervals.
inline Floats measure_wall_height(const DepthProfile& depth, float jitter) {
  const auto& slopes = depth.slopes;
  const Floats height = lane_abs(slopes[-1] + slopes[0] + slopes[1] - (slopes[-2] + slopes[2]) * 1.5F);
  return height - depth.quantization * 2.0F - (lane_abs(slopes[-2]) + lane_abs(slopes[2])) * jitter;
}

struct NarrowWall {
  Mask is_near;   ///< The pair or one next to it holds a wall's centroid.
  Floats offset;  ///< Of the centroid, from the pair's first pixel.

  [[nodiscard]] Mask is_in_pair() const { return is_near && offset >= 0.0F && offset < 1.0F; }
};

/// How the normals at the steps -2 to 3 of a line deviate from those of the surrounding faces.
struct Deviations {
  Floats total = 1e-6F;
  Floats moment = 0.0F;
  /// A pixel that a wall with the turn `t` covers by `c` deviates by `c * t`. This is the sum of `c * t * t`.
  Floats energy = 0.0F;
  Floats variance = 0.0F;

  [[nodiscard]] Floats get_centroid() const { return divide(moment, total); }
};

template <bool kDown>
inline NarrowWall find_narrow_wall(const PairReader<kDown>& pairs, Floats normal_scale, Mask active) {
  constexpr float kMaxFaceTurn = 0.15F;
  constexpr float kMinDeviation = 0.15F;
  constexpr float kMinWallTurn = 0.7F;
  constexpr float kMaxWidth = 1;
  constexpr float kMaxSlant = 1.5F;
  if (!any(active)) return {active, Floats(0.0F)};
  const Vectors first = pairs.read_normal(-3) * normal_scale;
  const Vectors last = pairs.read_normal(4) * normal_scale;
  active = active && square(last - first) < kMaxFaceTurn * kMaxFaceTurn && square(last) > 0.9F;
  if (!any(active)) return {active, Floats(0.0F)};
  const Vectors face = (first + last) * Floats(0.5F);
  const auto measure_line = [&](int lateral_offset) {
    Deviations line;
    for (int step = -2; step <= 3; ++step) {
      const Vectors normal = pairs.read_normal(step, lateral_offset) * normal_scale;
      const Floats deviation = length(normal - face);
      line.total = line.total + deviation;
      line.moment = line.moment + deviation * static_cast<float>(step);
      line.variance = line.variance + (1.0F - square(normal));
      line.energy = line.energy + (1.0F - square(normal)) + deviation * deviation;
    }
    return line;
  };
  const Deviations line = measure_line(0);
  const Floats turn = divide(line.energy, line.total);
  const Mask is_filtered = line.variance > line.energy * 0.05F;
  active = active && is_filtered && line.total > kMinDeviation && turn > kMinWallTurn;
  if (!any(active)) return {active, Floats(0.0F)};
  const Deviations before = measure_line(-1);
  const Deviations after = measure_line(1);
  const Floats slant = lane_min(lane_abs(after.get_centroid() - before.get_centroid()) * 0.5F, kMaxSlant);
  const Floats total = before.total + line.total + after.total;
  const Floats width = divide(total * total, (before.energy + line.energy + after.energy) * 3.0F);
  return {active && width < lane_sqrt(slant * slant + 1.0F) * kMaxWidth, line.get_centroid()};
}

}  // namespace

}  // namespace exrink::kernel
