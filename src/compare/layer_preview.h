#pragma once

#include <string>
#include <vector>
#include "image/layer_visualizer.h"
#include "metrics/pair_rows.h"

namespace exrink {

/// Chooses the channels and the visualizer for one layer of the golden image.
class LayerPreview {
 public:
  /// Seeks `rows`, to sample the range of a data layer.
  LayerPreview(const Pairing& pairing, const std::string& layer, PairRows& rows);

  /// Returns a pixel of the current row.
  [[nodiscard]] Rgb get_color(const PairRows& rows, int x, int y) const;

 private:
  [[nodiscard]] std::vector<float> sample_values(const Box& box, PairRows& rows) const;

  std::vector<size_t> channels_;  ///< One to three indices into the pairing's channels.
  LayerVisualizer visualizer_ = LayerVisualizer::create_for_ids();
};

}  // namespace exrink
