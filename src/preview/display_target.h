#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include "io/display_transform.h"
#include "render/pass_reader.h"
#include "render/render_frame.h"

namespace exrink {

/// The display window of a frame, as 8-bit RGBA with straight alpha.
struct ScreenImage {
  Box window;
  float pixel_aspect_ratio = 1;
  std::vector<uint32_t> pixels;
};

/// Draws the pixels that an 8-bit PNG file would have.
class DisplayTarget final : public FrameTarget {
 public:
  using TransformFactory = std::function<DisplayTransform(const ColorSpace&)>;

  DisplayTarget(TransformFactory make_transform, ScreenImage& output)
      : make_transform_(std::move(make_transform)), output_(output) {}

  bool prepare(const FramePlan& plan, const PassFinder& finder) override;
  [[nodiscard]] std::optional<CompositeFormat> choose_format(const FramePlan& plan) const override;
  std::unique_ptr<ImageSink> create_sink(const FramePlan& plan, const PassFinder& finder, const CompositeImages& images,
                                         PassPlanes& planes) override;

 private:
  TransformFactory make_transform_;
  ScreenImage& output_;
};

/// Gives `image` the size of the display window of `plan`. Throws an input Error if a browser could not show that.
void resize_screen_image(const FramePlan& plan, const std::string& path, ScreenImage& image);

/// Stores `pass`, which has the size of `image`, in sRGB.
void store_pass_image(const Runtime& runtime, const Thumbnail& pass, ScreenImage& image);

}  // namespace exrink
