#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>
#include "strokes/curves.h"

namespace exrink {

using Position = std::array<float, 3>;

/// The surface under one vertex of a curve.
struct Anchor {
  Position position{};
  Position lateral_change{};  ///< Of `position`, for each pixel into the owner.
  float pixel_level = 0;      ///< The base 2 logarithm of a pixel's size, in the units of `position`.
};

/// Returns what `sample_anchor` reads for the contours of a band.
std::vector<Input> list_anchor_inputs(const GBuffer& gbuffer);

/// Reads the rest or world position under `vertex`, which styles `point`. `pixel_level` stays 0.
Anchor sample_anchor(const GBuffer& gbuffer, const ContourPoint& point, const StrokeVertex& vertex);

/// Relates the positions under curves to pixels, so that a pattern along them can follow the surface.
class AnchorScales {
 public:
  /// Measures the scale of each object's positions along `curves`.
  AnchorScales(const GBuffer& gbuffer, std::span<const Curve> curves);

  /// Returns one anchor for each vertex. Returns none if the frame has no positions, or the owner's are constant.
  [[nodiscard]] std::vector<Anchor> list_anchors(const Curve& curve) const;

 private:
  /// Sums over the vertices of one object.
  struct Scale {
    double position_levels = 0;
    int position_count = 0;
    double depth_levels = 0;
    int depth_count = 0;
  };

  /// Returns the base 2 logarithm of a pixel's size in the scene, if the depth of `vertex` is known.
  [[nodiscard]] std::optional<float> find_depth_level(const StrokeVertex& vertex) const;

  kernel::DepthModel depth_model_;
  std::unordered_map<uint32_t, Scale> scales_;
};

/// Returns well-mixed bits for a point of a lattice.
uint32_t hash_lattice_point(std::array<int64_t, 3> point, uint32_t seed);

}  // namespace exrink
