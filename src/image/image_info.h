#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/pixel_type.h"
#include "image/box.h"
#include "image/color.h"
#include "image/compression.h"

namespace exrink {

/// The attribute in which exrink's outputs have the fingerprint of their job.
inline constexpr const char* kFingerprintName = "exrink:settings";

/// One item of metadata, with its value as an EXR header stores it. For the type "string" that is the text.
struct Attribute {
  std::string name;
  std::string type;
  std::string bytes;
};

struct ChannelInfo {
  std::string name;
  PixelType type = PixelType::half;
  bool subsampled = false;
};

struct PartInfo {
  std::string name;
  Box data_window;
  Box display_window;
  Codec codec = Codec::none;
  bool tiled = false;
  bool deep = false;
  /// The rows that decode together: a chunk of scanlines, or a row of tiles. Block 0 starts at the data window's top.
  int block_rows = 1;
  std::vector<ChannelInfo> channels;
  /// All but those that describe the storage, which the members above give.
  std::vector<Attribute> attributes;
  /// The stereo views that the channel names mention, the default first; or the one view of this part.
  std::vector<std::string> views;

  /// 255 or 65535 for a file of integers, which are read as floats from 0 to 1; else 0.
  float integer_max = 0;
  float pixel_aspect_ratio = 1;  ///< A pixel's width over its height.
  bool srgb_encoded = false;
  bool has_lossy_format = false;  ///< For formats other than EXR, such as JPEG.
  bool straight_alpha = false;

  [[nodiscard]] int get_block_count() const { return ceil_div(data_window.height(), block_rows); }
  [[nodiscard]] RowRange get_block_rows(int block) const {
    return get_intersection(RowRange{data_window.y0 + block * block_rows, data_window.y0 + (block + 1) * block_rows},
                            get_row_range(data_window));
  }
  /// The value of a string attribute.
  [[nodiscard]] std::optional<std::string> find_text(std::string_view attribute) const;

  /// Whether the codec changed this channel's bits.
  [[nodiscard]] bool is_lossy(const ChannelInfo& channel) const;
};

struct ImageInfo {
  std::string path;
  std::vector<PartInfo> parts;
  /// As in most formats other than EXR: without an alpha channel it is opaque, and gray stands for equal R, G and B.
  bool has_implied_channels = false;
};

/// Throws an input Error if a window of the file `path` is over the limits.
void check_window(const Box& window, std::string_view path);

}  // namespace exrink
