#pragma once

#include "aov/gbuffer.h"
#include "pipeline/pipeline.h"

namespace exrink {

/// The greater principal curvature of the visible surfaces, smoothed without crossing a crease or a depth step.
struct CurvatureMap {
  Plane<float> curvature;  ///< In radians for each pixel width along the surface. It has no sign.
  Plane<float> support;    ///< The fraction of the smoothing filter that lay on a smooth surface.
};

/// Adds the stages that compute the map, with a Gaussian of `sigma` pixels. Requires depth and normals.
CurvatureMap add_curvature_map(Pipeline& pipeline, const GBuffer& gbuffer, float sigma);

}  // namespace exrink
