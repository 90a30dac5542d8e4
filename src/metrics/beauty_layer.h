#pragma once

#include <optional>
#include <string>
#include <vector>
#include "metrics/pairing.h"

namespace exrink {

/// Returns the index of the layer's channel whose normalized component is `component`, unless it holds IDs.
std::optional<size_t> find_component(const std::vector<ChannelPair>& channels, const std::string& layer,
                                     std::string_view component);

/// Returns the indices of the layer's red, green and blue, or none unless it has all three.
std::vector<size_t> find_color_channels(const std::vector<ChannelPair>& channels, const std::string& layer);

/// Returns the layer that best shows what the image depicts: the beauty, or else the first with colors.
std::string find_backdrop_layer(const Pairing& pairing);

}  // namespace exrink
