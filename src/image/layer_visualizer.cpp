#include "image/layer_visualizer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace exrink {
namespace {

/// Clamps to 0 to 1; NaN gives 0.
float saturate(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

template <class Function>
Rgb map_channels(const auto& values, Function function) {
  return {function(static_cast<float>(values[0])), function(static_cast<float>(values[1])),
          function(static_cast<float>(values[2]))};
}

}  // namespace

LayerVisualizer LayerVisualizer::create_for_color(const ColorMatrix& to_rec709, bool is_srgb_encoded) {
  return LayerVisualizer([=](const Values& values) {
    const Rgb linear =
        map_channels(values, [=](float value) { return is_srgb_encoded ? srgb_to_linear(value) : value; });
    return to_rec709.is_identity() ? linear : to_rec709(linear);
  });
}

LayerVisualizer LayerVisualizer::create_for_ids() {
  return LayerVisualizer([](const Values& values) {
    // An integer is the ID itself; a Cryptomatte ID is the bit pattern of a float.
    const double id = values[0];
    const bool is_integer = id > 0 && id <= UINT32_MAX && id == std::floor(id);
    return id == 0
               ? Rgb{}
               : get_id_color(is_integer ? static_cast<uint32_t>(id) : std::bit_cast<uint32_t>(static_cast<float>(id)));
  });
}

LayerVisualizer LayerVisualizer::create_for_normals() {
  return LayerVisualizer([](const Values& values) {
    return map_channels(values, [](float value) { return srgb_to_linear(0.5F + 0.5F * value); });
  });
}

LayerVisualizer LayerVisualizer::create_for_inverse_depth(std::vector<float> samples) {
  std::erase_if(samples, [](float value) { return !(value > 0); });
  std::ranges::sort(samples);
  return LayerVisualizer([sorted = std::move(samples)](const Values& values) {
    const auto rank =
        static_cast<float>(std::ranges::upper_bound(sorted, static_cast<float>(values[0])) - sorted.begin());
    const float gray = rank > 0 ? srgb_to_linear(0.15F + 0.85F * rank / static_cast<float>(sorted.size())) : 0;
    return Rgb{gray, gray, gray};
  });
}

LayerVisualizer LayerVisualizer::create_for_data(std::vector<float> samples) {
  constexpr float kBackground = 65000;  // Renderers write the largest half, or more, for background depth.
  std::erase_if(samples, [](float value) { return !(std::abs(value) < kBackground); });
  std::ranges::sort(samples);
  const size_t outlier_count = samples.size() / 50;
  const float low = samples.empty() ? 0 : std::min(samples[outlier_count], 0.0F);
  const float high = samples.empty() ? 0 : samples[samples.size() - 1 - outlier_count];
  return LayerVisualizer([low, range = high > low ? high - low : 1](const Values& values) {
    return map_channels(values, [&](float value) {
      const float level = saturate((value - low) / range);
      return level * level;  // Nearly inverts the sRGB curve, so that equal steps look equal.
    });
  });
}

Rgb LayerVisualizer::get_color(const Values& values) const { return map_channels(mapping_(values), saturate); }

}  // namespace exrink
