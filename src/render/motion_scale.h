#pragma once

#include <stop_token>

#include <array>
#include <optional>
#include "aov/pass_finder.h"

namespace exrink {

/// Returns the factors from the motion pass of `first` to pixels per frame, x right and y down, that best map it onto
/// the next frame, `second`. Returns nothing if it has no such pass, or if no factors explain the change.
std::optional<std::array<float, 2>> estimate_motion_scale(PassFinder& first, PassFinder& second,
                                                          const std::stop_token& stop);

}  // namespace exrink
