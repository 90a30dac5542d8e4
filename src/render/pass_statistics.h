#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "aov/pass_finder.h"
#include "exrink/inspect.h"
#include "render/pass_reader.h"

namespace exrink {

/// Reads the pixels of `passes`, which are in the order of `kRoles`, as a render would. Sets the depth ranges and IDs
/// of `description.passes`, and warns of an unusable pass. With `with_thumbnails`, returns one of each usable pass.
std::vector<Thumbnail> measure_passes(PassFinder& finder, std::span<const std::optional<Pass>> passes,
                                      bool with_thumbnails, FrameDescription& description, const std::stop_token& stop);

}  // namespace exrink
