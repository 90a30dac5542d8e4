#pragma once

#include <cstdint>

#include "aov/layers.h"
#include "pipeline/pipeline.h"

namespace exrink {

/// Some renderers filter depth against a background of 0, so that an object's boundary seems far nearer than the
/// object. Adds a stage that gives each such pixel to the object or to the background, whichever covers more of it, and
/// returns its output. `inverse_depth` is normalized from `stored`, the rows of `channel`; `has_zero` marks the bands
/// in which `stored` has a 0.
Plane<float> repair_depth_boundary(Pipeline& pipeline, const ChannelRef& channel, const ChannelRows& stored,
                                   Plane<float> inverse_depth, const BandBuffer<uint8_t>& has_zero);

}  // namespace exrink
