#include "api/exr_parts.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace exrink {
namespace {

using Attributes = std::vector<Attribute>;

/// OpenEXR refuses a file whose parts disagree on these.
constexpr auto kSharedAttributes = std::to_array<std::string_view>({"chromaticities", "pixelAspectRatio", "timeCode"});

/// These describe the input's pixels or container, and are not true of the output.
constexpr auto kStaleAttributes = std::to_array<std::string_view>(
    {"acesImageContainerFlag", "deepImageState", "dwaCompressionLevel", "oiio:AverageColor", "oiio:ConstantColor",
     "oiio:SHA-1", "oiio:subimages", "preview", "textureformat", "wrapmodes"});

/// These describe the input's other channels.
bool describes_passes(const Attribute& attribute) {
  return attribute.name == "BlenderMultiChannel" || attribute.name == "idManifest" ||
         attribute.name.starts_with("cryptomatte/");
}

void erase_attribute(Attributes& attributes, std::string_view name) {
  std::erase_if(attributes, [&](const Attribute& attribute) { return attribute.name == name; });
}

Attributes filter_metadata(const PartInfo& part) {
  Attributes attributes = part.attributes;
  std::erase_if(attributes,
                [](const Attribute& attribute) { return std::ranges::contains(kStaleAttributes, attribute.name); });
  return attributes;
}

/// A sidecar manifest is not beside the output, so its text goes into the header.
void embed_sidecars(const PassFinder& finder, std::vector<OutputPart>& parts) {
  for (const Cryptomatte& matte : finder.all_cryptomattes()) {
    if (matte.sidecar().empty() || !matte.problem().empty()) continue;
    const auto is_manifest = [&](const Attribute& attribute) {
      return attribute.name == matte.key + "manif_file" || attribute.name == matte.key + "manifest";
    };
    for (OutputPart& part : parts) {
      if (std::erase_if(part.attributes, is_manifest) > 0)
        part.attributes.push_back({matte.key + "manifest", "string", matte.manifest_text().value_or("")});
    }
  }
}

bool is_replaced(const FramePlan& plan, const ChannelRef& channel) {
  const std::string& name = channel.info().name;
  return plan.beauty && std::ranges::contains(plan.beauty->channels, channel) &&
         (name == "R" || name == "G" || name == "B" || name == "A");
}

/// Whether `kept`, the remaining channels of the main part, can join the composite: more programs read one part than
/// many.
bool can_merge(const FramePlan& plan, const PassFinder& finder, const OutputPart& kept, const OutputPart& composite) {
  const PartInfo& input = *plan.main_part;
  const auto clashes = [&](const OutputChannel& channel) {
    return std::ranges::contains(composite.channels, channel.name, &OutputChannel::name);
  };
  const bool keeps_name = finder.file()->info().parts.size() == 1 || kept.channels.size() < input.channels.size();
  // Channels without a view in their names, as the composite's are, belong to the part's first view.
  const bool has_same_view = input.views.empty() || input.views[0] == finder.view();
  return keeps_name && has_same_view && std::ranges::none_of(kept.channels, clashes) &&
         kept.data_window == composite.data_window && kept.compression.codec == composite.compression.codec;
}

void share_attributes(std::vector<OutputPart>& parts) {
  const auto is_shared = [](const Attribute& attribute) {
    return std::ranges::contains(kSharedAttributes, attribute.name);
  };
  const auto shared = parts[0].attributes | std::views::filter(is_shared) | std::ranges::to<std::vector>();
  for (OutputPart& part : parts | std::views::drop(1)) {
    std::erase_if(part.attributes, is_shared);
    part.attributes.append_range(shared);
  }
}

void name_unnamed_parts(std::vector<OutputPart>& parts) {
  auto names = parts | std::views::transform(&OutputPart::name) | std::ranges::to<std::set>();
  for (OutputPart& part : parts) {
    const std::string stem = &part == parts.data() ? "rgba" : "passes";
    for (int number = 1; part.name.empty() && parts.size() > 1; ++number) {
      const std::string name = number == 1 ? stem : std::format("{}{}", stem, number);
      if (names.insert(name).second) part.name = name;
    }
  }
}

}  // namespace

OutputPart make_composite_part(const FramePlan& plan, const PassFinder& finder, const CompositeImages& images,
                               const Compression& compression, bool keeps_passes) {
  OutputPart part{"", plan.window, compression, {}, filter_metadata(*plan.main_part)};
  std::erase_if(part.attributes, [&](const Attribute& attribute) {
    return is_color_tag(attribute) || (!keeps_passes && describes_passes(attribute));
  });
  for (const char* name : {"multiView", "view", "pixelAspectRatio"}) erase_attribute(part.attributes, name);
  part.attributes.append_range(plan.color_space.tags);
  part.attributes.push_back(
      {"pixelAspectRatio", "float", {reinterpret_cast<const char*>(&plan.pixel_aspect_ratio), sizeof(float)}});
  if (!finder.view().empty()) part.attributes.push_back({"view", "string", finder.view()});
  // Readers take a shared attribute from part 0 of the input, wherever the beauty is.
  const Attributes& shared = finder.file()->info().parts[0].attributes;
  const auto time_code = std::ranges::find(shared, "timeCode", &Attribute::name);
  if (time_code != shared.end() && !std::ranges::contains(part.attributes, "timeCode", &Attribute::name))
    part.attributes.push_back(*time_code);
  for (size_t i = 0; i < images.layers.size(); ++i) {
    const std::string layer = i == 0 ? "" : "ink_" + plan.effects[i - 1].settings->name + ".";
    for (size_t c = 0; c < 4; ++c) part.channels.push_back({layer + "RGBA"[c], images.layers[i][c]});
  }
  for (const auto& [name, aov] : std::views::zip(std::array{"ink.Z", "ink.motion.X", "ink.motion.Y"}, images.aovs))
    part.channels.push_back({name, aov});
  return part;
}

void add_input_passes(const FramePlan& plan, const PassFinder& finder, PassPlanes& planes,
                      std::vector<OutputPart>& parts) {
  const std::vector<PartInfo>& inputs = finder.file()->info().parts;
  const Compression compression = is_lossless(parts[0].compression.codec) ? parts[0].compression : Compression{};
  parts[0].name = plan.main_part->name;
  for (const auto& [index, input] : std::views::enumerate(inputs)) {
    if (find_supersampling_scale(input.display_window, plan.display) > 1) {
      throw input_error("{} is supersampled, so its passes do not fit into the output. Leave `keep_passes` out.",
                        quote(finder.file()->info().path));
    }
    OutputPart kept{input.name, input.data_window, compression, {}, filter_metadata(input)};
    if (!finder.options().input_color_space.empty())
      std::erase_if(kept.attributes, [](const Attribute& tag) { return is_color_tag(tag) && tag.bytes != "data"; });
    for (int channel = 0; channel < std::ssize(input.channels); ++channel) {
      const ChannelRef reference{finder.file(), static_cast<int>(index), channel};
      if (!is_replaced(plan, reference))
        kept.channels.push_back({reference.info().name, &planes.request_channel(reference)});
    }
    if (&input == plan.main_part && can_merge(plan, finder, kept, parts[0])) {
      parts[0].channels.append_range(kept.channels);
      if (const auto views = std::ranges::find(input.attributes, "multiView", &Attribute::name);
          views != input.attributes.end()) {
        erase_attribute(parts[0].attributes, "view");
        parts[0].attributes.push_back(*views);
      }
    } else if (!kept.channels.empty()) {
      if (&input == plan.main_part) parts[0].name.clear();
      parts.push_back(std::move(kept));
    }
  }

  share_attributes(parts);
  embed_sidecars(finder, parts);
  name_unnamed_parts(parts);
}

}  // namespace exrink
