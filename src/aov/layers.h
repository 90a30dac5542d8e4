#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "image/image_source.h"
#include "image/layer_name.h"

namespace exrink {

/// One channel of an open file.
struct ChannelRef {
  SourcePointer file;
  int part = 0;
  int channel = 0;

  [[nodiscard]] const PartInfo& part_info() const { return file->info().parts[static_cast<size_t>(part)]; }
  [[nodiscard]] const ChannelInfo& info() const { return part_info().channels[static_cast<size_t>(channel)]; }
  [[nodiscard]] const std::string& path() const { return file->info().path; }
  auto operator<=>(const ChannelRef&) const = default;
};

/// Channels that belong together, by their own names or by their part's.
struct Layer {
  enum class Origin {
    named,      ///< LAYER.COMPONENT, or a part that is named after a pass.
    bare,       ///< Plain R, G, B, A or Y.
    channel,    ///< Any other plain channel, such as Z.
    component,  ///< One component of a layer, such as Custom.Z, which counts only if that layer is asked for.
  };

  std::string name;
  std::string view;  ///< Its stereo view, or "".
  Origin origin = Origin::named;
  std::vector<std::pair<std::string, ChannelRef>> components;  ///< By `plain_component`.

  std::string part_name;  ///< Of its first channel, without a view; empty in a single-part file.

  /// The view layer that it belongs to, and its name within that.
  [[nodiscard]] std::string group() const { return split_layer_name(name).parent; }
  [[nodiscard]] std::string leaf() const { return split_layer_name(name).leaf; }
  /// The channel of each of these one-letter components; empty if one is missing.
  [[nodiscard]] std::vector<ChannelRef> find(std::string_view letters) const;
  [[nodiscard]] const ChannelRef& first() const { return components[0].second; }
};

std::vector<Layer> list_layers(const SourcePointer& file);

}  // namespace exrink
