#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/runtime.h"
#include "image/image_info.h"
#include "image/image_sink.h"
#include "io/output_file.h"

namespace exrink {

enum class Format { exr, png, jpeg, tiff, svg };

/// The format that the extension names. Throws a usage Error.
Format detect_format(const std::string& path);

struct OutputChannel {
  std::string name;
  const ChannelRows* rows = nullptr;  ///< Their window holds the part's.
};

struct OutputPart {
  std::string name;
  Box data_window;
  Compression compression;
  std::vector<OutputChannel> channels;
  std::vector<Attribute> attributes;
};

/// A scanline EXR. `fingerprint` goes into its metadata, for `is_complete_with_fingerprint`.
std::unique_ptr<ImageSink> create_exr(const Runtime& runtime, const std::string& path, const Box& display_window,
                                      std::vector<OutputPart> parts, const std::string& fingerprint);

/// Turns linear light into what a screen shows.
struct DisplayTransform {
  ColorMatrix primaries;
  /// Changes planes of red, green and blue in place. Empty for the sRGB curve.
  std::function<void(const std::array<float*, 3>& rgb, int count)> view;
  std::string identity;  ///< Of `view`.
};

/// An image for people, from premultiplied linear rows. It is transparent outside their window.
struct DisplayImage {
  Box window;
  RgbaRows rgba{};
  bool has_alpha = true;
  bool white_backdrop = false;  ///< What a JPEG, which has no alpha, is laid on: white or black.
  int bits = 8;                 ///< 8 or 16; a JPEG has 8.
  DisplayTransform transform;
  float pixel_aspect_ratio = 1;
  Durability durability = Durability::synced;
};

/// A PNG, JPEG or TIFF file, as the extension says.
std::unique_ptr<ImageSink> create_display_image(const Runtime& runtime, const std::string& path,
                                                const DisplayImage& image, const std::string& fingerprint);

}  // namespace exrink
