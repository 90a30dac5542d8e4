#pragma once

#include <array>
#include <cstdint>

#include "edges/edgel.h"
#include "edges/sample_noise_filter.h"

namespace exrink {

using EdgeMap = BandBuffer<std::array<EdgelRow, kBandRows>>;

enum class EdgeDetector {
  geometry,   ///< Steps in depth, normals and IDs.
  pass,       ///< Steps in `GBuffer::edge_pass`.
  curvature,  ///< Ridges and valleys.
};

/// Where edges are found: anywhere in the geometry or, with `mask`, on the borders of the mask and of the objects in
/// it.
struct EdgeSource {
  const GBuffer* gbuffer = nullptr;
  EdgeDetector detector = EdgeDetector::geometry;
  const NoiseMap* noise_map = nullptr;
  float crease_angle = 0;  ///< In degrees.
  float depth_sensitivity = 1;
  /// If present, these replace the previous two with a threshold for each pixel.
  Plane<float> min_steps;
  Plane<float> min_creases;
  float pass_threshold = 0;
  float curvature_scale = 0;  ///< The standard deviation of the smoothing, in pixels.
  float curvature_sensitivity = 1;
  Plane<int32_t> mask;
  int32_t mask_bit = 0;
  bool merge = false;  ///< Ignores borders between objects within the mask.

  /// Whether both sources give the same edges.
  [[nodiscard]] bool is_equivalent(const EdgeSource& other) const;
};

/// Returns the distance between two unit normals that lie `crease_angle` degrees apart.
float compute_min_crease(float crease_angle);
/// Returns the depth step, in pixel widths, at which a line starts to fade in.
float compute_min_step(float depth_sensitivity);

/// Adds the stage that finds the edgels of `source`, and returns its output.
const EdgeMap& detect_edges(Pipeline& pipeline, const EdgeSource& source);

}  // namespace exrink
