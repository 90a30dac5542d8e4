#pragma once

#include <span>
#include <vector>

#include "io/image_writers.h"
#include "render/compositor.h"
#include "render/frame_plan.h"

namespace exrink {

/// Returns the part that holds `images`: the composite, then any ink layers. `view` is their stereo view, or "".
OutputPart make_composite_part(const FramePlan& plan, const PassFinder& finder, const CompositeImages& images,
                               const Compression& compression, bool keeps_passes);

/// Adds the input's other channels and parts to `parts`, whose only element is the composite part.
void add_input_passes(const FramePlan& plan, const PassFinder& finder, PassPlanes& planes,
                      std::vector<OutputPart>& parts);

}  // namespace exrink
