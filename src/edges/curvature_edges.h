#pragma once

#include "edges/edge_map.h"

namespace exrink {

/// Adds the stages that find the ridges and valleys of smooth surfaces, and returns their output. A narrow bend gets a
/// line where its curvature peaks. A wide one, such as a fillet, gets one on either side, where its curvature steps.
const EdgeMap& detect_curvature_edges(Pipeline& pipeline, const EdgeSource& source);

}  // namespace exrink
