#include "preview/display_target.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include "api/file_target.h"
#include "base/limits.h"
#include "base/text.h"
#include "io/display_writer.h"

namespace exrink {
namespace {

class ScreenSink final : public ImageSink {
 public:
  ScreenSink(const Runtime& runtime, DisplayImage image, uint32_t* pixels)
      : runtime_(runtime), image_(std::move(image)), pixels_(pixels) {}

  [[nodiscard]] std::vector<const ChannelRows*> list_inputs() const override {
    return {image_.rgba.begin(), image_.rgba.end()};
  }
  [[nodiscard]] RowRange rows() const override { return get_row_range(image_.window); }
  [[nodiscard]] int chunk_rows() const override { return 1; }

  [[nodiscard]] std::vector<EncodedChunk> encode(RowRange range) const override {
    range = get_intersection(range, rows());
    const auto width = static_cast<size_t>(image_.window.width());
    for (int y = range.begin; y < range.end; ++y) {
      convert_display_row(runtime_, image_, DisplayWriter::Alpha::straight, y,
                          reinterpret_cast<uint8_t*>(pixels_ + width * (y - image_.window.y0)));
    }
    return {};
  }
  void write(const EncodedChunk& /*chunk*/) override {}
  void commit() override {}

 private:
  const Runtime& runtime_;
  DisplayImage image_;
  uint32_t* pixels_;
};

}  // namespace

bool DisplayTarget::prepare(const FramePlan& plan, const PassFinder& finder) {
  resize_screen_image(plan, finder.file()->info().path, output_);
  return true;
}

std::optional<CompositeFormat> DisplayTarget::choose_format(const FramePlan& plan) const {
  return choose_composite_format(plan, Format::png, {});
}

std::unique_ptr<ImageSink> DisplayTarget::create_sink(const FramePlan& plan, const PassFinder& finder,
                                                      const CompositeImages& images, PassPlanes& /*planes*/) {
  return std::make_unique<ScreenSink>(
      finder.file()->runtime(),
      DisplayImage{.window = plan.display, .rgba = images.layers[0], .transform = make_transform_(plan.color_space)},
      output_.pixels.data());
}

void resize_screen_image(const FramePlan& plan, const std::string& path, ScreenImage& image) {
  if (std::max(plan.display.width(), plan.display.height()) > limits::kPreviewSide) {
    throw input_error("{} is {}x{}; a browser shows at most {} pixels along a side. Preview a smaller render.",
                      quote(path), plan.display.width(), plan.display.height(), limits::kPreviewSide);
  }
  image.window = plan.display;
  image.pixel_aspect_ratio = plan.pixel_aspect_ratio;
  image.pixels.resize(plan.display.area());
}

void store_pass_image(const Runtime& runtime, const Thumbnail& pass, ScreenImage& image) {
  const int width = pass.size.width;
  runtime.parallel_for(pass.size.height, [&](size_t row) {
    const auto y = static_cast<int>(row);
    const Box window{0, y, width, y + 1};
    Arena arena;
    std::deque<ChannelRows> rgba;
    for (size_t c = 0; c < 4; ++c) {
      auto* values = rgba.emplace_back(arena, window, PixelType::float32, 1).mutable_row<float>(y);
      for (int x = 0; x < width; ++x) values[x] = c < 3 ? pass.pixels[row * width + x][c] : 1;
    }
    convert_display_row(runtime, {.window = window, .rgba = {&rgba[0], &rgba[1], &rgba[2], &rgba[3]}},
                        DisplayWriter::Alpha::straight, y, reinterpret_cast<uint8_t*>(&image.pixels[row * width]));
  });
}

}  // namespace exrink
