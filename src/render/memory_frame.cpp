#include "render/memory_frame.h"

#include <format>
#include <string_view>
#include <utility>
#include <vector>

#include <algorithm>
#include "base/text.h"
#include "image/strided_image.h"

namespace exrink {
namespace {

/// Returns the channel names of a layer, as an EXR file would have them.
std::vector<std::string> name_channels(const std::string& layer, int channel_count) {
  const std::optional<Role> role = Role::find(layer);
  const bool is_beauty = role == Role("beauty");
  const std::string prefix = is_beauty                   ? ""
                             : role && role->is_custom() ? std::format("Custom.{}.", (*role)->scene_role)
                                                         : layer + ".";
  std::vector<std::string> names;
  for (const char component : std::string_view(channel_count > 2                 ? "RGBA"
                                               : is_beauty || channel_count == 1 ? "YA"
                                                                                 : "RG")
                                  .substr(0, channel_count))
    names.push_back(prefix + component);
  return names;
}

/// Each layer is one part.
class MemorySource final : public ImageSource {
 public:
  MemorySource(const Runtime& runtime, const FrameView& frame, const std::string& name) : ImageSource(runtime) {
    if (frame.layers.empty()) throw argument_error("{} has no layer. Add one, such as \"depth\".", name);
    info_.path = name;
    for (const auto& [layer, view] : frame.layers) {
      validate_view(view, std::format("{}, layer {}", name, quote(layer)));
      const Box window{0, 0, view.width, view.height};
      if (!views_.empty() && window != info_.parts[0].data_window) {
        throw argument_error("{}: the layer {} is {}x{}, but {} is {}x{}. Give layers of one size.", name, quote(layer),
                             view.width, view.height, quote(frame.layers.begin()->first), views_[0].width,
                             views_[0].height);
      }
      PartInfo part{.name = layer,
                    .data_window = window,
                    .display_window = window,
                    .block_rows = kBandRows,
                    .integer_max = get_integer_max(view.type)};
      part.pixel_aspect_ratio = frame.pixel_aspect_ratio;
      part.srgb_encoded = part.straight_alpha = part.integer_max > 0;
      // Luminance alone is found as the beauty only in an image of one part.
      const bool expands_gray = layer == "beauty" && view.channel_count < 3 && frame.layers.size() > 1;
      channel_shifts_.push_back(expands_gray ? 2 : 0);
      for (const std::string& channel : name_channels(layer, view.channel_count + channel_shifts_.back()))
        part.channels.push_back({channel, get_pixel_type(view.type)});
      if (views_.empty() || layer == "beauty") {
        for (const auto& [key, value] : frame.attributes) part.attributes.push_back({key, "string", value});
      }
      info_.parts.push_back(std::move(part));
      views_.push_back(view);
    }
  }

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override {
    const RowRange rows = info_.parts[part].get_block_rows(block);
    for (int y = rows.begin; y < rows.end; ++y) {
      for (const ChannelTarget& target : targets)
        read_view_row(views_[part], std::max(target.channel - channel_shifts_[part], 0), y,
                      target.rows->mutable_row(y));
    }
  }

 private:
  std::vector<ImageView> views_;
  std::vector<int> channel_shifts_;  ///< By part: how many more channels than its view it has, all equal to the first.
};

class MemorySink final : public ImageSink {
 public:
  MemorySink(const RgbaRows& image, const MutableImageView& output) : image_(image), output_(output) {}

  [[nodiscard]] std::vector<const ChannelRows*> list_inputs() const override { return {image_.begin(), image_.end()}; }
  [[nodiscard]] RowRange rows() const override { return {0, output_.height}; }
  [[nodiscard]] int chunk_rows() const override { return 1; }

  /// Rows are independent, so they are written here, in parallel.
  [[nodiscard]] std::vector<EncodedChunk> encode(RowRange range) const override {
    range = get_intersection(range, rows());
    for (int y = range.begin; y < range.end; ++y) {
      write_view_row({image_[0]->at(0, y), image_[1]->at(0, y), image_[2]->at(0, y), image_[3]->at(0, y)}, output_, y);
    }
    return {};
  }
  void write(const EncodedChunk& /*chunk*/) override {}
  void commit() override {}

 private:
  RgbaRows image_;
  MutableImageView output_;
};

}  // namespace

SourcePointer open_frame_view(const Runtime& runtime, const FrameView& frame, const std::string& name) {
  return std::make_shared<MemorySource>(runtime, frame, name);
}

MemoryTarget::MemoryTarget(const MutableImageView& output, const FrameView& frame) : output_(output) {
  validate_view(output, "output");
  if (output.channel_count < 3 || (output.type != SampleType::float16 && output.type != SampleType::float32))
    throw argument_error("output: give 3 or 4 channels of float16 or float32.");
  for (const auto& [name, view] : frame.layers) {
    if (view.width != output.width || view.height != output.height)
      throw argument_error("output is {}x{}, but the frame is {}x{}. Give one size.", output.width, output.height,
                           view.width, view.height);
    if (view.data == output.data)
      throw argument_error("output is the frame's layer {}. Give a separate buffer.", quote(name));
  }
}

std::optional<CompositeFormat> MemoryTarget::choose_format(const FramePlan& /*plan*/) const {
  return CompositeFormat{get_pixel_type(output_.type)};
}

std::unique_ptr<ImageSink> MemoryTarget::create_sink(const FramePlan& /*plan*/, const PassFinder& /*finder*/,
                                                     const CompositeImages& images, PassPlanes& /*planes*/) {
  return std::make_unique<MemorySink>(images.layers[0], output_);
}

}  // namespace exrink
