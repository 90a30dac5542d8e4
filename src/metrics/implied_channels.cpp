#include "metrics/implied_channels.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace exrink {
namespace {

bool has_channel(const PartInfo& part, std::string_view name) {
  return std::ranges::contains(part.channels, name, &ChannelInfo::name);
}

class ExpandedSource final : public ImageSource {
 public:
  ExpandedSource(SourcePointer source, const ImageInfo& other)
      : ImageSource(source->runtime(), source->input_file()), source_(std::move(source)) {
    info_ = source_->info();
    for (PartInfo& part : info_.parts) {
      const PartInfo& other_part = other.parts[std::min(origins_.size(), other.parts.size() - 1)];
      std::vector<int>& origins = origins_.emplace_back();
      const bool expands_gray = !has_channel(part, "R") && has_channel(other_part, "R");
      std::vector<ChannelInfo> channels;
      for (int index = 0; const ChannelInfo& channel : part.channels) {
        for (const std::string& name :
             expands_gray&& channel.name == "Y" ? std::vector<std::string>{"R", "G", "B"} : std::vector{channel.name}) {
          channels.push_back({name, channel.type});
          origins.push_back(index);
        }
        ++index;
      }
      if (!has_channel(part, "A") && has_channel(other_part, "A")) {
        channels.push_back({"A", PixelType::float32});
        origins.push_back(kOpaque);
      }
      part.channels = std::move(channels);
    }
  }

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override {
    const RowRange rows = info_.parts[part].get_block_rows(block);
    for (const auto [channel, destination] : targets) {
      const int origin = origins_[part][channel];
      if (origin != kOpaque) source_->read_block(part, block, std::array{ChannelTarget{origin, destination}});
      for (int y = rows.begin; y < rows.end && origin == kOpaque; ++y)
        std::fill_n(destination->mutable_row<float>(y), destination->window().width(), 1.0F);
    }
  }

 private:
  static constexpr int kOpaque = -1;

  SourcePointer source_;
  std::vector<std::vector<int>> origins_;  ///< By part and channel: the channel of `source_`, or `kOpaque`.
};

}  // namespace

SourcePointer add_implied_channels(const SourcePointer& source, const ImageInfo& other) {
  return source->info().has_implied_channels ? std::make_shared<ExpandedSource>(source, other) : source;
}

}  // namespace exrink
