#pragma once

#include <span>
#include "image/vector_drawing.h"

namespace exrink {

/// Moves each open end that lies near another path onto it: to a joint of that path if one is straight ahead or behind,
/// or else along its own direction to their intersection.
void snap_path_ends(std::span<VectorPath* const> paths);

}  // namespace exrink
