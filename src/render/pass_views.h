#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "aov/pass_finder.h"
#include "render/pass_reader.h"

namespace exrink {

/// The passes that `draw_pass` can show: the roles that were found, the Cryptomattes, and then every other layer.
std::vector<std::string> list_pass_views(PassFinder& finder);

/// Returns an image of the display window `display` for one name of `list_pass_views`. Throws an input Error.
Thumbnail draw_pass(PassFinder& finder, const std::string& name, const Box& display, const std::stop_token& stop);

/// One label of a pixel.
struct PixelLabel {
  const Cryptomatte* matte = nullptr;  ///< Null for the ID pass.
  uint32_t id = 0;
};

/// Returns the labels of the scene at (x, y), in file coordinates. The background has none.
std::vector<PixelLabel> read_labels(PassFinder& finder, const Box& display, int x, int y);

}  // namespace exrink
