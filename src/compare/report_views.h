#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>
#include "compare/pair_result.h"

namespace exrink {

/// The values of both images in an area, for the page to show.
struct ReportTile {
  Box area;
  int step = 1;  ///< One of its pixels stands for this many each way. It has the values of their most marked one.
  /// Raw deflate in base 64. Each row has a byte of mark for each pixel, and then for each channel the golden values
  /// and the test values XOR those. A run of 32-bit values is stored as four runs of their bytes, the lowest first.
  std::string data;
};

struct ReportChannel {
  std::string name;
  bool holds_ids = false;
  bool is_uint = false;  ///< Otherwise its values are floats.
};

/// What the report shows of one layer.
struct LayerView {
  std::string layer;
  std::vector<ReportChannel> channels;  ///< Red, green and blue come first.
  bool has_color = false;
  std::array<bool, 2> is_srgb_encoded{};  ///< Of the golden and the test image.
  std::optional<Sample> focus;            ///< Where it differs most.
  std::string focus_channel;
  /// The whole frame; and if that had to be reduced, then the pixels around the focus.
  std::vector<ReportTile> tiles;
};

struct ImageViews {
  std::vector<LayerView> layers;
  bool abridged = false;  ///< Layers or pixels were left out, to keep the page small.
};

/// The views of each result; matches and errors have none. They share a fixed number of pixels, so the page stays
/// small however many fail.
std::vector<ImageViews> render_views(const Runtime& runtime, const std::vector<PairResult>& results,
                                     const std::stop_token& stop);

}  // namespace exrink
