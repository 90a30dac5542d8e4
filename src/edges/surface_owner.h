#pragma once

#include <algorithm>
#include <cmath>
#include "aov/gbuffer.h"
#include "edges/edgel.h"

namespace exrink {

/// Gives a line that is painted on a surface to the nearer of its two pixels, and sets its depth.
inline void assign_nearer_owner(const Geometry& geometry, Edgel& edgel) {
  constexpr float kMaxRelativeSlope = 0.01F;
  const auto get_depth = [&](int step) {
    return geometry.inverse_depth ? geometry.inverse_depth.row(edgel.y_at(step))[edgel.x_at(step)] : 0;
  };
  const auto get_object = [&](int step) {
    return geometry.object ? geometry.object.row(edgel.y_at(step))[edgel.x_at(step)] : 0;
  };
  if (get_depth(1) > get_depth(0)) std::swap(edgel.owner_step, edgel.other_step);
  edgel.owner = get_object(edgel.owner_step);
  edgel.other = get_object(edgel.other_step);
  edgel.inverse_depth = get_depth(edgel.owner_step);
  edgel.slope = std::min(std::abs(get_depth(1) - get_depth(0)), kMaxRelativeSlope * edgel.inverse_depth);
}

}  // namespace exrink
