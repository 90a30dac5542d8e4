#pragma once

#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "image/color.h"

namespace exrink {

/// Maps the values of a layer to linear Rec. 709 colors, for contact sheets and comparison reports.
class LayerVisualizer {
 public:
  /// The channels of one pixel. A layer with fewer than three repeats its last one.
  using Values = std::array<double, 3>;

  static LayerVisualizer create_for_color(const ColorMatrix& to_rec709, bool is_srgb_encoded);
  /// Gives each ID a hue, and 0 black.
  static LayerVisualizer create_for_ids();
  static LayerVisualizer create_for_normals();
  /// Equalizes the histogram of `samples`, so that near and far objects both show detail. 0 is background.
  static LayerVisualizer create_for_inverse_depth(std::vector<float> samples);
  /// Stretches the range of `samples`, without outliers and background, from black to white.
  static LayerVisualizer create_for_data(std::vector<float> samples);

  /// Each component of the result is from 0 to 1.
  [[nodiscard]] Rgb get_color(const Values& values) const;

 private:
  explicit LayerVisualizer(std::function<Rgb(const Values&)> mapping) : mapping_(std::move(mapping)) {}

  std::function<Rgb(const Values&)> mapping_;
};

}  // namespace exrink
