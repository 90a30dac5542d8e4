#include "image/image_info.h"

#include <algorithm>
#include <cstdint>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "image/layer_name.h"

namespace exrink {

std::optional<std::string> PartInfo::find_text(std::string_view attribute) const {
  const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
  return found != attributes.end() && found->type == "string" ? std::optional(found->bytes) : std::nullopt;
}

bool PartInfo::is_lossy(const ChannelInfo& channel) const {
  if (has_lossy_format) return true;
  if (codec == Codec::pxr24) return channel.type == PixelType::float32;
  if (codec == Codec::b44 || codec == Codec::b44a) return channel.type == PixelType::half;
  if (is_lossless(codec) || channel.type == PixelType::uint) return false;
  // DWA picks the channels that it treats as color by these endings, in capitals.
  const std::string ending = split_layer_name(channel.name).leaf;
  return ending == "R" || ending == "G" || ending == "B" || ending == "Y" || ending == "RY" || ending == "BY";
}

void check_window(const Box& window, std::string_view path) {
  const auto far = [](int coordinate) { return coordinate < -limits::kCoordinate || coordinate > limits::kCoordinate; };
  if (far(window.x0) || far(window.y0) || far(window.x1) || far(window.y1) || window.empty() ||
      window.width() > limits::kSide || window.height() > limits::kSide || window.area() > limits::kPixels) {
    throw input_error(
        "{} spans ({}, {}) to ({}, {}), past the limits of {} pixels a side and {} in all. If the file is sound, "
        "render it in regions.",
        quote(path), window.x0, window.y0, int64_t{window.x1} - 1, int64_t{window.y1} - 1, limits::kSide,
        limits::kPixels);
  }
}

}  // namespace exrink
