#pragma once

#include <string>
#include <vector>

#include "exrink/compare.h"
#include "image/image_source.h"

namespace exrink {

struct ChannelPair {
  int golden = 0;
  int test = 0;
  std::string name;  ///< After its part's name, if the file has several parts.
  std::string layer;
  bool holds_ids = false;
};

struct PartPair {
  int golden = 0;
  int test = 0;
  std::vector<ChannelPair> channels;  ///< Never none.
};

/// Two open images, and which of their channels belong together.
struct Pairing {
  SourcePointer golden;
  SourcePointer test;
  std::vector<PartPair> parts;
  Box box;                              ///< Holds the data windows of all these parts.
  std::vector<std::string> mismatches;  ///< Unpaired parts and channels, and unlike display windows.

  /// Those of every part, in turn: the order in which results are kept.
  [[nodiscard]] std::vector<ChannelPair> channels() const;
  /// Returns the box around `box` and the first display window of each image.
  [[nodiscard]] Box get_frame() const;
  [[nodiscard]] Pairing only_layer(const std::string& layer) const;
};

/// Pairs the channels that `options` choose. Throws an input Error, also if a pattern chooses
/// none.
Pairing pair_images(const SourcePointer& golden, const SourcePointer& test, const CompareOptions& options);

}  // namespace exrink
