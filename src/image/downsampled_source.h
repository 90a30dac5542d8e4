#pragma once

#include <span>
#include <vector>
#include "image/image_source.h"

namespace exrink {

/// Returns `scale` if the window `large` is that many times as wide and as high as `small`, for a scale from 1 to 4;
/// otherwise 0.
int find_supersampling_scale(const Box& large, const Box& small);

/// Returns the pixels that cover `part`'s data window when it is reduced by `scale`. The display window keeps its
/// origin.
Box get_downsampled_window(const PartInfo& part, int scale);

/// How the samples of a pixel become one value.
enum class Reduction {
  mean,
  center,  ///< One sample, the same in every channel.
  depth,   ///< The value at the pixel's center, never a blend of two surfaces.
  /// The channels are ID, coverage, ID, coverage... The results are the IDs with the most coverage in the same layout.
  /// A single ID channel has a coverage of 1, and gives two results.
  ranks,
};

/// Channels of one part of a supersampled image, reduced to what a renderer's pixel filter would have given. Its one
/// part starts without channels.
class DownsampledSource final : public ImageSource {
 public:
  DownsampledSource(SourcePointer source, int part, int scale);

  /// Returns the index of the first result for the source's `channels`, which are one unless `reduction` is `ranks`. A
  /// repeated call returns the same. Call it before `read_block`.
  int add_channels(const std::vector<int>& channels, Reduction reduction);

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override;

 private:
  struct Group {
    std::vector<int> channels;
    Reduction reduction;
    int first_result;
  };

  SourcePointer source_;
  int part_;
  int scale_;
  std::vector<Group> groups_;
};

}  // namespace exrink
