#pragma once

#include <span>
#include "aov/gbuffer.h"
#include "edges/edgel.h"

namespace exrink {

/// Sets the opacity of edgels where objects overlap. If they bound overlapped objects, it is the coverage that their
/// owner loses across them. Otherwise it is what a transparent surface that extends across them lets through.
void attenuate_edgels(const Geometry& geometry, std::span<Edgel> edgels);

}  // namespace exrink
