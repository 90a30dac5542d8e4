#include "image/color_space.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <utility>

#include "base/text.h"

namespace exrink {
namespace {

struct StandardSpace {
  std::string_view interop_id;
  std::array<std::string_view, 3> keywords;  ///< Folded.
  Chromaticities primaries;
};

constexpr auto kStandardSpaces = std::to_array<StandardSpace>({
    {"lin_ap1_scene", {"acescg", "ap1"}, {0.713F, 0.293F, 0.165F, 0.83F, 0.128F, 0.044F, 0.32168F, 0.33767F}},
    {"lin_ap0_scene", {"aces2065", "ap0", "linearaces"}, kAces2065},
    {"lin_rec2020_scene", {"2020"}, {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F}},
    {"lin_p3d65_scene", {"p3d65", "displayp3"}, {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"lin_adobergb_scene", {"adobergb"}, {0.64F, 0.33F, 0.21F, 0.71F, 0.15F, 0.06F, 0.3127F, 0.329F}},
    {"lin_rec709_scene", {"709", "srgb"}, kRec709},
});

/// Folded names of the attributes that declare a color space, in order of precedence.
constexpr auto kTagNames =
    std::to_array<std::string_view>({"colorinteropid", "chromaticities", "unrealcolorspacedestination", "colorspace",
                                     "oiiocolorspace", "ociocolorspace", "arnoldcolorspace"});

std::optional<ColorSpace> find_named_space(const std::string& name, const ColorSpaceLookup& lookup) {
  if (const auto primaries = find_chromaticities(name)) return ColorSpace{name, *primaries};
  return lookup && !name.empty() ? lookup(name) : std::nullopt;
}

/// Whether `name` has only the words of linear spaces' names, unlike "sRGB - Texture" or "Gamma 2.2 AP1".
bool is_linear_name(std::string_view name) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"acescg", "aces20651", "aces", "utility", "scene", "linear", "lin", "rec", "bt",
                                       "srgb", "709", "2020", "ap0", "ap1", "p3d65", "displayp3", "adobergb"});
  for (std::string rest = fold_name(name); !rest.empty();) {
    const auto* word = std::ranges::find_if(kWords, [&](std::string_view known) { return rest.starts_with(known); });
    if (word == kWords.end()) return false;
    rest.erase(0, word->size());
  }
  return true;
}

std::optional<ColorSpace> parse_tag(const Attribute& tag, const ColorSpaceLookup& lookup) {
  if (tag.type == "string") return find_named_space(tag.bytes, lookup);
  ColorSpace space;
  if (tag.type != "chromaticities" || tag.bytes.size() != sizeof space.primaries) return std::nullopt;
  std::memcpy(space.primaries.data(), tag.bytes.data(), sizeof space.primaries);
  return space;
}

/// Returns the tags that apply to `part`, in order of precedence.
std::vector<Attribute> collect_tags(const ImageInfo& image, int part) {
  std::vector<Attribute> tags;
  for (const std::string_view name : kTagNames) {
    for (const int index : {part, 0}) {
      const std::vector<Attribute>& attributes = image.parts[index].attributes;
      const auto tag =
          std::ranges::find(attributes, name, [](const Attribute& attribute) { return fold_name(attribute.name); });
      if (tag == attributes.end() || tag->bytes == "data") continue;  // A part of utility passes says nothing of color.
      tags.push_back(*tag);
      break;
    }
  }
  return tags;
}

/// Adds the tags for a space that the file did not declare.
ColorSpace add_tags(ColorSpace space) {
  const auto* standard = std::ranges::find_if(kStandardSpaces, [&](const StandardSpace& other) {
    return are_same_primaries(other.primaries, space.primaries);
  });
  if (standard != kStandardSpaces.end())
    space.tags.push_back({"colorInteropID", "string", std::string(standard->interop_id)});
  space.tags.push_back({"chromaticities",
                        "chromaticities",
                        {reinterpret_cast<const char*>(space.primaries.data()), sizeof space.primaries}});
  return space;
}

}  // namespace

std::optional<Chromaticities> find_chromaticities(std::string_view name) {
  const std::string folded = fold_name(name);
  for (const StandardSpace& space : kStandardSpaces) {
    if (std::ranges::any_of(space.keywords,
                            [&](std::string_view word) { return !word.empty() && folded.contains(word); }))
      return space.primaries;
  }
  return std::nullopt;
}

bool is_color_tag(const Attribute& attribute) { return std::ranges::contains(kTagNames, fold_name(attribute.name)); }

ColorSpace resolve_color_space(const ImageInfo& image, int part, const std::string& override_name,
                               const ColorSpaceLookup& lookup) {
  if (!override_name.empty()) {
    if (const auto space = is_linear_name(override_name) ? find_named_space(override_name, lookup)
                           : lookup                      ? lookup(override_name)
                                                         : std::nullopt)
      return add_tags(*space);
    throw argument_error(
        "`input_color_space` {} is unknown. Give one of {}, or a linear space of the configuration in $OCIO.",
        quote(override_name),
        join_strings(kStandardSpaces | std::views::transform(&StandardSpace::interop_id) |
                         std::ranges::to<std::vector<std::string>>(),
                     ", "));
  }
  std::optional<ColorSpace> declared;
  std::vector<Attribute> consistent_tags;
  for (const Attribute& tag : collect_tags(image, part)) {
    // A tag of lower precedence is parsed only to drop it if it disagrees, which is not worth loading a configuration.
    const std::optional<ColorSpace> space = parse_tag(tag, declared ? nullptr : lookup);
    if (!declared) declared = space;
    if (space && !are_same_primaries(space->primaries, declared->primaries)) continue;
    if (declared && declared->name.empty() && tag.type == "string") declared->name = tag.bytes;
    consistent_tags.push_back(tag);
  }
  if (!declared && consistent_tags.empty() && lookup && !image.parts[part].srgb_encoded) {
    if (const auto working_space = lookup("scene_linear")) return add_tags(*working_space);
  }
  ColorSpace space = declared.value_or(ColorSpace{consistent_tags.empty() ? "" : consistent_tags[0].bytes});
  space.tags = std::move(consistent_tags);
  return space;
}

}  // namespace exrink
