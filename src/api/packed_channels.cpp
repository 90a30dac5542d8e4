#include "api/packed_channels.h"

#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "io/zip_chunk.h"

namespace exrink {

RgbaRows retain_packed(Pipeline& pipeline, const RgbaRows& rgba, size_t max_unpacked_bytes) {
  std::vector<Input> inputs = pipeline.list_whole_frame_outputs();
  const Box window = get_intersection(rgba[0]->window(), pipeline.frame());
  size_t byte_count = 0;
  for (const ChannelRows* channel : rgba) {
    if (channel->window() != rgba[0]->window()) return rgba;
    byte_count += channel->row_bytes() * static_cast<size_t>(channel->window().height());
  }
  if (inputs.empty() || window.empty() || byte_count <= max_unpacked_bytes) return rgba;

  const auto get_band_box = [&pipeline, window](int band) {
    const RowRange rows = get_intersection(pipeline.get_file_rows(band), get_row_range(window));
    return Box{window.x0, rows.begin, window.x1, rows.end};
  };
  const RowRange rows = get_row_range(window).translated(-pipeline.frame().y0);
  auto& chunks = pipeline.create_band_buffer<std::string>();
  const auto pack = [&pipeline, &chunks, rgba, get_band_box](int band) {
    chunks.mutable_at(band) = pack_chunk(pipeline.runtime(), get_band_box(band), rgba, {});
  };
  pipeline.add_stage({"pack", {rgba.begin(), rgba.end()}, {{&chunks}}, pack, StageOrder::parallel, rows});

  inputs.emplace_back(&chunks);
  Stage unpack{.name = "pack", .inputs = std::move(inputs), .rows = rows};
  RgbaRows result{};
  std::vector<ChannelInfo> channels;
  std::vector<ChannelTarget> targets;
  for (size_t index = 0; index < rgba.size(); ++index) {
    auto& channel = pipeline.create_buffer<ChannelRows>(window, rgba[index]->type());
    channels.push_back({.type = channel.type()});
    targets.push_back({static_cast<int>(index), &channel});
    unpack.outputs.push_back({.buffer = &channel, .origin = pipeline.frame().y0});
    result[index] = &channel;
  }
  unpack.run = [&pipeline, &chunks, channels, targets, get_band_box](int band) {
    if (!unpack_chunk(pipeline.runtime(), std::as_bytes(std::span(chunks.at(band))), get_band_box(band), channels,
                      targets))
      throw std::logic_error("a packed band cannot be unpacked");
  };
  pipeline.add_stage(std::move(unpack));
  return result;
}

}  // namespace exrink
