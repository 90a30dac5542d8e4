#include "compare/layer_preview.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include <string>
#include <vector>
#include "metrics/beauty_layer.h"

namespace exrink {
LayerPreview::LayerPreview(const Pairing& pairing, const std::string& layer, PairRows& rows) {
  const std::vector<ChannelPair> channels = pairing.channels();
  channels_ = find_color_channels(channels, layer);
  if (!channels_.empty()) {
    visualizer_ = LayerVisualizer::create_for_color({}, pairing.golden->info().parts[0].srgb_encoded);
    return;
  }
  bool has_ids = false;
  for (size_t i = 0; i < channels.size(); ++i) {
    if (channels[i].layer != layer) continue;
    // The nearest IDs of a Cryptomatte layer are in red, which sorts after its other channels.
    if (channels[i].holds_ids) {
      has_ids = true;
      channels_ = {i};
    } else if (!has_ids && channels_.size() < 3) {
      channels_.push_back(i);
    }
  }
  if (!has_ids) visualizer_ = LayerVisualizer::create_for_data(sample_values(pairing.box, rows));
}

std::vector<float> LayerPreview::sample_values(const Box& box, PairRows& rows) const {
  constexpr int kSampledRows = 8;
  std::vector<float> values;
  for (int i = 0; i < kSampledRows; ++i) {
    const int y = box.y0 + (2 * i + 1) * box.height() / (2 * kSampledRows);
    rows.seek(y);
    for (const size_t channel : channels_) {
      for (int x = box.x0; x < box.x1; ++x) values.push_back(rows.channels()[channel].golden->get_value(x, y));
    }
  }
  return values;
}

Rgb LayerPreview::get_color(const PairRows& rows, int x, int y) const {
  LayerVisualizer::Values values{};
  for (size_t c = 0; c < values.size(); ++c) {
    const PairRows::Channel& channel = rows.channels()[channels_[std::min(c, channels_.size() - 1)]];
    values[c] = channel.golden->get_exact_value(x, y);
  }
  return visualizer_.get_color(values);
}

}  // namespace exrink
