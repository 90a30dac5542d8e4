#include "aov/layers.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "aov/roles.h"
#include "base/text.h"

namespace exrink {
namespace {

/// A part's name without the view that Nuke and others append. A lone part's name means nothing.
std::string get_base_part_name(const ImageInfo& image, const PartInfo& part) {
  if (image.parts.size() == 1) return "";
  const std::string view = part.find_text("view").value_or("main");
  const bool has_view = part.name.ends_with("." + view) || part.name.ends_with("_" + view);
  return has_view ? part.name.substr(0, part.name.size() - view.size() - 1) : part.name;
}

/// Takes the view out of a channel's words: it stands before the last, unless it is the default one.
std::string take_view(const PartInfo& part, std::vector<std::string>& words) {
  if (words.size() < 2 || std::ranges::count(part.views, words[words.size() - 2]) == 0) {
    return part.views.empty() || (part.views.size() > 1 && words.size() > 1) ? "" : part.views[0];
  }
  std::string view = words[words.size() - 2];
  words.erase(words.end() - 2);
  return view;
}

class LayerList {
 public:
  /// A layer may be spread over parts, but a component that it already has starts another of the same name.
  void add(const std::string& name, const std::string& view, Layer::Origin origin, const std::string& component,
           const ChannelRef& channel) {
    const auto [entry, is_new] =
        latest_.try_emplace({origin == Layer::Origin::bare ? "" : name, view, origin}, layers_.size());
    const auto clashes = [&](const Layer& layer) {
      const bool whole = origin == Layer::Origin::bare && layer.components.back().second.part != channel.part &&
                         channel.part_info().channels.size() > 2;
      return whole || std::ranges::any_of(layer.components, [&](const auto& held) { return held.first == component; });
    };
    if (is_new || clashes(layers_[entry->second])) {
      entry->second = layers_.size();
      layers_.push_back({name, view, origin, {}, get_base_part_name(channel.file->info(), channel.part_info())});
    }
    layers_[entry->second].components.emplace_back(component, channel);
  }

  std::vector<Layer> take() { return std::move(layers_); }

 private:
  std::vector<Layer> layers_;
  std::map<std::tuple<std::string, std::string, Layer::Origin>, size_t> latest_;
};

void add_channel(LayerList& list, const ChannelRef& channel, const std::string& part_name) {
  const PartInfo& part = channel.part_info();
  std::vector<std::string> words = split(channel.info().name, '.');
  const std::string view = take_view(part, words);
  const std::string last = words.back();
  words.pop_back();
  const std::string layer = join_strings(words, ".");
  const std::string component = normalize_component(last);
  const std::string stem = channel.info().name.substr(0, channel.info().name.size() - last.size());
  const auto has_sibling = [&](const char* name) {
    return std::ranges::count(part.channels, stem + name, &ChannelInfo::name) > 0;
  };
  const bool is_axis = (component == "x" || component == "y" || component == "z") &&
                       ((has_sibling("X") && has_sibling("Y")) || (has_sibling("x") && has_sibling("y")));
  if (!layer.empty()) {
    list.add(layer, view, Layer::Origin::named, component, channel);
    if (!is_axis && find_known_name(last))
      list.add(layer + "." + last, view, Layer::Origin::component, component, channel);
    return;
  }
  const bool is_color = component.size() == 1 && std::string_view("rgbay").contains(component) && !is_axis;
  const bool named_part = find_known_name(split_layer_name(part_name).leaf) ||
                          (part_name.size() > 2 && parse_number<unsigned>(part_name.substr(part_name.size() - 2)));
  if (is_axis || (named_part && (is_color || part.channels.size() == 1)))
    list.add(part_name, view, Layer::Origin::named, component, channel);
  if (is_color && !named_part) list.add(part_name, view, Layer::Origin::bare, component, channel);
  if (!is_color && !is_axis) list.add(last, view, Layer::Origin::channel, component, channel);
}

}  // namespace

std::vector<ChannelRef> Layer::find(std::string_view letters) const {
  std::vector<ChannelRef> channels;
  for (const char letter : letters) {
    const auto found =
        std::ranges::find_if(components, [&](const auto& held) { return held.first == std::string(1, letter); });
    if (found == components.end()) return {};
    channels.push_back(found->second);
  }
  return channels;
}

std::vector<Layer> list_layers(const SourcePointer& file) {
  LayerList list;
  const ImageInfo& image = file->info();
  for (size_t part = 0; part < image.parts.size(); ++part) {
    const std::string part_name = get_base_part_name(image, image.parts[part]);
    for (size_t channel = 0; channel < image.parts[part].channels.size(); ++channel) {
      add_channel(list, {file, static_cast<int>(part), static_cast<int>(channel)}, part_name);
    }
  }
  return list.take();
}

}  // namespace exrink
