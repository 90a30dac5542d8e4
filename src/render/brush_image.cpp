#include "render/brush_image.h"

#include <algorithm>
#include <utility>
#include <vector>
#include "base/limits.h"
#include "base/ramp.h"
#include "base/text.h"
#include "image/block_reader.h"

namespace exrink {

CoverageImage read_brush_image(const Pass& pass) {
  const ChannelRef& first = pass.channels[0];
  const Box& window = first.part_info().display_window;
  if (window.area() > limits::kBrushPixels) {
    throw input_error("The brush {} is {}x{}; the limit is {} pixels. Scale it down.", quote(first.path()),
                      window.width(), window.height(), limits::kBrushPixels);
  }
  BlockReader reader(first.file, first.part);
  std::vector<const ChannelRows*> channels;
  for (const ChannelRef& channel : pass.channels) channels.push_back(&reader.add_channel(channel.channel));
  CoverageImage alpha{window.width(), window.height()};
  CoverageImage darkness = alpha;
  for (int y = window.y0; y < window.y1; ++y) {
    reader.seek_row(y);
    for (int x = window.x0; x < window.x1; ++x) {
      const auto get_value = [&](size_t index) {
        const float value = channels[index]->get_value(x, y);
        return value > 0 ? std::min(value, 1.0F) : 0;
      };
      darkness.values.push_back(1 - (get_value(0) + get_value(1) + get_value(2)) / 3);
      alpha.values.push_back(channels.size() > 3 ? get_value(3) : 1);
    }
  }
  CoverageImage& ink = std::ranges::min(alpha.values) < 1 ? alpha : darkness;
  if (std::ranges::max(ink.values) == 0)
    throw input_error("The brush {} has no ink. Paint it in black on white, or on transparent.", quote(first.path()));
  return std::move(ink);
}

}  // namespace exrink
