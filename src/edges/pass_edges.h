#pragma once

#include "edges/edge_map.h"

namespace exrink {

/// Adds the stage that finds where a channel of `GBuffer::edge_pass` steps by more than `threshold`, and returns its
/// output. A smooth gradient is no step.
const EdgeMap& detect_pass_edges(Pipeline& pipeline, const GBuffer& gbuffer, float threshold);

}  // namespace exrink
