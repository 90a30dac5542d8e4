#include "aov/channel_store.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <ranges>
#include <span>
#include <vector>

namespace exrink {

ChannelRef ChannelStore::downsample_channels(std::span<const ChannelRef> channels, Reduction reduction) {
  const ChannelRef& first = channels[0];
  auto& source = downsampled_[{first.file, first.part}];
  if (!source) source = std::make_shared<DownsampledSource>(first.file, first.part, get_scale(first));
  return {source, 0,
          source->add_channels(channels | std::views::transform(&ChannelRef::channel) | std::ranges::to<std::vector>(),
                               reduction)};
}

const ChannelRows& ChannelStore::request_channel(const ChannelRef& channel, Reduction reduction) {
  return add_channel(get_scale(channel) == 1 ? channel : downsample_channels({&channel, 1}, reduction));
}

std::vector<const ChannelRows*> ChannelStore::request_ranks(std::span<const ChannelRef> channels) {
  std::vector<const ChannelRows*> buffers;
  if (get_scale(channels[0]) == 1) {
    for (const ChannelRef& channel : channels) buffers.push_back(&add_channel(channel));
    return buffers;
  }
  // A file may have a part for every two ranks. Each part is reduced by itself.
  for (const std::span<const ChannelRef> group :
       channels | std::views::chunk_by([](const ChannelRef& a, const ChannelRef& b) { return a.part == b.part; })) {
    ChannelRef result = downsample_channels(group, Reduction::ranks);
    for (size_t i = 0; i < std::max<size_t>(group.size(), 2); ++i, ++result.channel)
      buffers.push_back(&add_channel(result));
  }
  return buffers;
}

const ChannelRows& ChannelStore::add_channel(const ChannelRef& channel) {
  BlockReader& reader = readers_.try_emplace({channel.file, channel.part}, channel.file, channel.part).first->second;
  return reader.add_channel(channel.channel);
}

void ChannelStore::add_stages() {
  const int origin = pipeline_.frame().y0;
  for (const auto& [key, reader] : readers_) {
    // A block is decoded whole, with the band in which it starts.
    const PartInfo& part = reader.part();
    const int alignment = std::gcd(std::gcd(part.block_rows, kBandRows), part.data_window.y0 - origin);
    Stage stage{.name = "decode",
                .run = [this, &reader](int band) { reader.decode_rows(pipeline_.get_file_rows(band)); },
                .rows = get_row_range(part.data_window).translated(-origin)};
    for (const ChannelTarget& target : reader.targets())
      stage.outputs.push_back({target.rows, part.block_rows - alignment, origin});
    pipeline_.add_stage(std::move(stage));
  }
}

}  // namespace exrink
