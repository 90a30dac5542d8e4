#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include "blur/splat_buffer.h"
#include "blur/surface_sampler.h"

namespace exrink {

/// The blur that a job adds to ink from sharp passes.
struct Camera {
  float shutter = 0;  ///< In frames.
  float focus_distance = 0;
  float defocus = 0;  ///< The diameter in pixels of the circle of confusion at infinity.

  [[nodiscard]] bool is_blurring() const { return shutter > 0 || defocus > 0; }
};

/// Where the image of a point moves during the exposure and across the lens.
struct Trajectory {
  Point start;  ///< The displacement when the shutter opens.
  Point end;
  float radius = 0;  ///< Of the circle of confusion, in rows. It is negative in front of the focus.
  float inverse_depth = 0;

  /// `time` runs from -1 to 1, and `lens` lies in the unit disc.
  [[nodiscard]] Point get_displacement(float time, Point lens) const {
    return (time < 0 ? start * -time : end * time) + lens * radius;
  }
  /// Returns an upper bound of the displacement along either axis.
  [[nodiscard]] float get_extent() const {
    return std::max({std::abs(start.x), std::abs(start.y), std::abs(end.x), std::abs(end.y)}) + std::abs(radius);
  }
};

/// Returns the trajectory of `surface`, shortened to an extent of at most `limits::kBlurRadius`.
Trajectory compute_trajectory(const Camera& camera, const Surface& surface);

/// Surfaces that may pass in front of the ink in one cell: the nearest, and the one that moves the most.
using Occluders = std::array<Trajectory, 2>;

/// The ink of one pixel on its trajectory.
struct ExposedPoint {
  Point position;
  float size = 1;  ///< The side of the square that it covers at one instant.
  Trajectory trajectory;

  /// Returns how far from `position` it may ink.
  [[nodiscard]] float get_extent() const { return trajectory.get_extent() + size / 2; }
};

/// Integrates ink over the shutter and the lens. What a nearer surface covers at that moment is left out.
class Exposure {
 public:
  Exposure(const Camera& camera, const GBuffer& gbuffer, const SurfaceSampler& surfaces, int band);

  /// Whether any of a few instants and points of the lens shows `point` as covered.
  [[nodiscard]] bool may_be_occluded(const ExposedPoint& point, const Occluders& occluders) const;

  /// Adds `values`, spread over the image of `point`. `occluders` is null unless it `may_be_occluded`.
  void splat_point(const ExposedPoint& point, const Occluders* occluders, const float* values,
                   SplatBuffer& buffer) const;

 private:
  /// A point at one instant.
  struct Instant {
    const ExposedPoint& point;
    const Occluders* occluders;
    float time;
    float weight;
    const float* values;
  };

  [[nodiscard]] bool is_occluded(const ExposedPoint& point, const Occluders& occluders, float time, Point lens) const;
  [[nodiscard]] float measure_visibility(const Instant& instant) const;
  void splat_disc(const Instant& instant, float radius, SplatBuffer& buffer) const;

  const Camera& camera_;
  const SurfaceSampler& surfaces_;
  kernel::DepthModel depth_model_;
  float column_scale_;  ///< Columns per unit of a length in rows.
};

/// Returns the side of the square splat that spreads a pixel with `variance` along each axis.
float compute_splat_size(float variance);

}  // namespace exrink
