#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "image/color.h"
#include "image/image_info.h"

namespace exrink {

/// A linear color space.
struct ColorSpace {
  std::string name;  ///< As the file or the configuration spells it; may be empty.
  Chromaticities primaries = kRec709;
  /// The attributes that declare it in an EXR header. Empty for an untagged frame that is taken as Rec. 709.
  std::vector<Attribute> tags;
};

/// Returns the space that a color configuration has for a name or a role, without tags; nothing if there is no
/// configuration or it does not say.
using ColorSpaceLookup = std::function<std::optional<ColorSpace>(const std::string& name)>;

/// Returns the primaries of a linear color space, by a name that renderers and configurations give it.
std::optional<Chromaticities> find_chromaticities(std::string_view name);

/// Whether `attribute` declares a color space.
bool is_color_tag(const Attribute& attribute);

/// Returns the color space of a part. The first of these that gives primaries counts: `override_name`,
/// `colorInteropID`, `chromaticities`, the renderers' name attributes, the role scene_linear, and Rec. 709. An
/// attribute that the part lacks is taken from part 0. Throws an invalid-argument Error if `override_name` is unknown.
ColorSpace resolve_color_space(const ImageInfo& image, int part, const std::string& override_name,
                               const ColorSpaceLookup& lookup);

}  // namespace exrink
