#pragma once

#include "edges/edgel.h"

namespace exrink {

/// A point of a contour, positioned by a local curve fit.
struct ContourPoint {
  Point at;
  Point tangent;  ///< Of approximately unit length.
  const Edgel* edgel = nullptr;
  float strength = 0;  ///< The edgel's strength, smoothed along the contour.
  float opacity = 1;
  float inverse_depth = 0;
  bool is_silhouette = false;
  bool is_contact = false;  ///< Depth shows neither of two objects to be in front, here or nearby.
  bool is_concave = false;
  bool is_corner = false;
  bool at_junction = false;
  bool changes_owner = false;  ///< The edgel's other side owns most of the nearby seam, and so this point too.

  [[nodiscard]] int owner_step() const { return changes_owner ? edgel->other_step : edgel->owner_step; }
};

}  // namespace exrink
