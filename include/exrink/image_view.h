#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace exrink {

/// A rectangle of pixels. `x1` and `y1` are exclusive, unlike the corners in an EXR header.
struct Box {
  int x0 = 0;
  int y0 = 0;
  int x1 = 0;
  int y1 = 0;

  [[nodiscard]] int width() const { return x1 - x0; }
  [[nodiscard]] int height() const { return y1 - y0; }
  [[nodiscard]] bool empty() const { return x1 <= x0 || y1 <= y0; }
  [[nodiscard]] int64_t area() const { return empty() ? 0 : int64_t{width()} * height(); }
  [[nodiscard]] bool has_row(int y) const { return y >= y0 && y < y1; }
  [[nodiscard]] bool contains(int x, int y) const { return x >= x0 && x < x1 && has_row(y); }
  [[nodiscard]] Box expanded(int margin) const { return {x0 - margin, y0 - margin, x1 + margin, y1 + margin}; }
  [[nodiscard]] Box translated(int dx, int dy) const { return {x0 + dx, y0 + dy, x1 + dx, y1 + dy}; }
  bool operator==(const Box&) const = default;
};

/// 8- and 16-bit integers are read as in a PNG: a beauty is sRGB with straight alpha, an ID is the stored integer, and
/// any other pass is scaled to 0 to 1.
enum class SampleType { uint8, uint16, uint32, float16, float32 };

/// Distances in bytes between neighboring samples. They may be negative, and need no alignment.
struct Strides {
  ptrdiff_t row = 0;
  ptrdiff_t pixel = 0;
  ptrdiff_t channel = 0;
};

/// Pixels that the caller owns, and keeps alive during the call that takes the view.
template <class Data>
struct BasicImageView {
  Data* data = nullptr;  ///< Channel 0 of the top left pixel.
  int width = 0;
  int height = 0;
  int channel_count = 1;  ///< 1 to 4.
  SampleType type = SampleType::float32;
  std::optional<Strides> strides;  ///< Default: interleaved channels and contiguous rows.
};

using ImageView = BasicImageView<const void>;
using MutableImageView = BasicImageView<void>;

/// A frame in memory. All layers have the same size.
struct FrameView {
  /// By name, as in an EXR file. A pass role is always a valid name: "beauty", "depth", "normal", "id", "custom_depth"
  /// or "custom_id". Cryptomatte layers are "CryptoObject00", "CryptoObject01" and so on, with four channels each.
  std::map<std::string, ImageView> layers;
  /// String attributes, as in an EXR header: the color space and Cryptomatte manifests.
  std::map<std::string, std::string> attributes;
  float pixel_aspect_ratio = 1;  ///< A pixel's width over its height.
};

}  // namespace exrink
