#pragma once

#include <array>
#include <string>
#include <vector>
#include "aov/channel_store.h"
#include "metrics/pairing.h"

namespace exrink {

using RgbPlanes = std::array<Plane<float>, 3>;

/// The channels that FLIP compares.
struct FlipChannels {
  /// Throws an input Error if the images have neither colors nor one gray channel in common.
  explicit FlipChannels(const Pairing& pairing);

  std::string layer;
  std::array<std::vector<ChannelRef>, 2> images;  ///< The golden and the test image: R, G, B and perhaps A.
  bool is_hdr = false;
  Box frame;
};

/// Adds the stages that give linear, opaque RGB for one of `FlipChannels::images`.
RgbPlanes add_linear_rgb(Pipeline& pipeline, ChannelStore& store, const std::vector<ChannelRef>& channels);

/// Returns the factors of HDR-FLIP's exposures: from that which shows the brightest pixel to that which makes the
/// median one bright, at most a stop apart.
std::vector<float> choose_exposures(const FlipChannels& channels, const std::stop_token& stop);

}  // namespace exrink
