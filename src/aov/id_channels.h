#pragma once

#include <set>

#include "aov/layers.h"

namespace exrink {

/// The channels that hold IDs, which no tolerance may blur: uint ones, ID and stencil passes, and a Cryptomatte's.
std::set<ChannelRef> find_id_channels(const SourcePointer& file);

}  // namespace exrink
