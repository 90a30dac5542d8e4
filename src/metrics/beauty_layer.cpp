#include "metrics/beauty_layer.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>
#include "aov/roles.h"
#include "base/text.h"
#include "image/layer_name.h"

namespace exrink {

std::optional<size_t> find_component(const std::vector<ChannelPair>& channels, const std::string& layer,
                                     std::string_view component) {
  const auto found = std::ranges::find_if(channels, [&](const ChannelPair& channel) {
    return channel.layer == layer && !channel.holds_ids &&
           normalize_component(split_layer_name(channel.name).leaf) == component;
  });
  return found == channels.end() ? std::nullopt : std::optional<size_t>(found - channels.begin());
}

std::vector<size_t> find_color_channels(const std::vector<ChannelPair>& channels, const std::string& layer) {
  std::vector<size_t> indices;
  for (const std::string_view color : {"r", "g", "b"}) {
    const std::optional<size_t> index = find_component(channels, layer, color);
    if (!index) return {};
    indices.push_back(*index);
  }
  return indices;
}

std::string find_backdrop_layer(const Pairing& pairing) {
  const std::vector<ChannelPair> channels = pairing.channels();
  for (const ChannelPair& channel : channels) {
    const std::optional<KnownName> known = find_known_name(split_layer_name(channel.layer).leaf);
    // A custom layer shows only some of the objects.
    if (known && known->role == "beauty" && !fold_name(channel.layer).starts_with("custom")) return channel.layer;
  }
  for (const ChannelPair& channel : channels) {
    if (!find_color_channels(channels, channel.layer).empty()) return channel.layer;
  }
  return channels.front().layer;
}

}  // namespace exrink
