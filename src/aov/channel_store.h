#pragma once

#include <map>
#include <utility>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>
#include "aov/layers.h"
#include "image/block_reader.h"
#include "image/downsampled_source.h"
#include "pipeline/pipeline.h"

namespace exrink {

/// Decodes the channels that a frame needs, and no others, with one pipeline stage for each part.
class ChannelStore {
 public:
  /// A part that is 2, 3 or 4 times as large as `display` is reduced to that size.
  ChannelStore(Pipeline& pipeline, const Box& display) : pipeline_(pipeline), display_(display) {}

  /// Returns the number of samples that `channel` has along a pixel's side.
  [[nodiscard]] int get_scale(const ChannelRef& channel) const {
    return std::max(find_supersampling_scale(channel.part_info().display_window, display_), 1);
  }

  /// Returns the buffer that `channel` is decoded to. Throws an input Error if it is deep or subsampled.
  const ChannelRows& request_channel(const ChannelRef& channel, Reduction reduction = Reduction::mean);
  /// The same for the channels of `Reduction::ranks`. Only a supersampled ID channel gets a second buffer, its
  /// coverage.
  std::vector<const ChannelRows*> request_ranks(std::span<const ChannelRef> channels);

  /// Call it once, after the last request.
  void add_stages();

 private:
  /// Returns the first of the results of reducing `channels`, which are in one part.
  ChannelRef downsample_channels(std::span<const ChannelRef> channels, Reduction reduction);
  const ChannelRows& add_channel(const ChannelRef& channel);

  Pipeline& pipeline_;
  Box display_;
  std::map<std::pair<SourcePointer, int>, std::shared_ptr<DownsampledSource>> downsampled_;
  std::map<std::pair<SourcePointer, int>, BlockReader> readers_;
};

}  // namespace exrink
