#include "render/compositor.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <span>
#include <utility>

#include <ranges>
#include "image/float_rows.h"

namespace exrink {
namespace {

using MutableRgbaRows = std::array<ChannelRows*, 4>;

/// Copies row `y`, bit for bit if the types are the same. A null `source` is zero.
void copy_row(const Runtime& runtime, const ChannelRows* source, ChannelRows& destination, int y) {
  const Box& window = destination.window();
  if (source == nullptr) {
    std::memset(destination.mutable_row(y), 0, destination.row_bytes());
  } else if (destination.type() == PixelType::float32) {
    read_floats(runtime.kernels(), *source, window, y, destination.mutable_row<float>(y));
  } else if (source->type() == PixelType::half) {
    read_bits(*source, window, y, destination.mutable_row<uint16_t>(y));
  } else {
    const float* floats =
        view_floats(runtime.kernels(), *source, window, y, runtime.get_thread_local<Scratch, struct BeautyRow>());
    runtime.kernels().convert_to_half(floats, destination.mutable_row(y), window.width());
  }
}

/// `y` is in file coordinates.
void composite_row(const Runtime& runtime, const RgbaRows& background, std::span<const kernel::Layer> layers,
                   const MutableRgbaRows& output, int y) {
  kernel::Composite composite{layers.data(), layers.size(), {}, output[0]->type(), output[0]->window().width()};
  for (size_t c = 0; c < 4; ++c) {
    copy_row(runtime, background[c], *output[c], y);
    composite.rgba[c] = output[c]->mutable_row(y);
  }
  runtime.kernels().composite(composite);
}

/// Gives each pixel of canvas row `y` the depth and the motion of the ink that contributes the most to it.
void write_aov_row(std::span<const kernel::Layer> layers, std::deque<Ink>& inks, std::span<ChannelRows* const> aovs,
                   int y) {
  constexpr float kBackgroundDepth = 1e10F;
  const Box& window = aovs[0]->window();
  std::vector<float*> rows;
  for (ChannelRows* aov : aovs) {
    rows.push_back(aov->mutable_row<float>(window.y0 + y));
    std::fill_n(rows.back(), window.width(), aov == aovs[0] ? kBackgroundDepth : 0);
  }
  std::vector<float> contributions(window.width());
  for (const auto& [layer, ink] : std::views::zip(layers, inks)) {
    ink.for_each_inked_pixel(y, [&, surface = ink.surface_row(y)](int x) {
      const float alpha = layer.ink.alpha[x] * layer.opacity;
      contributions[x] *= 1 - alpha;
      if (alpha <= contributions[x]) return;
      contributions[x] = alpha;
      rows[0][x] = 1 / std::max(surface[0][x], 1 / kBackgroundDepth);
      for (size_t i = 1; i < rows.size(); ++i) rows[i][x] = surface[i][x];
    });
  }
}

}  // namespace

CompositeImages add_compositor(Pipeline& pipeline, EffectStack& effects, const RgbaRows& beauty, bool lines_only,
                               CompositeFormat format) {
  Stage stage{"draw", effects.list_inputs()};
  stage.inputs.append_range(beauty);
  std::vector<MutableRgbaRows> outputs(format.has_ink_layers ? 1 + effects.size() : 1);
  const auto create_channel = [&](PixelType type) {
    auto* channel = &pipeline.create_buffer<ChannelRows>(pipeline.frame(), type);
    stage.outputs.push_back({.buffer = channel, .origin = pipeline.frame().y0});
    return channel;
  };
  CompositeImages images;
  for (MutableRgbaRows& output : outputs) {
    for (ChannelRows*& channel : output) channel = create_channel(format.type);
    images.layers.push_back({output[0], output[1], output[2], output[3]});
  }
  std::vector<ChannelRows*> aovs(format.aov_count);
  for (ChannelRows*& channel : aovs) images.aovs.push_back(channel = create_channel(PixelType::float32));
  stage.run = [&pipeline, &effects, beauty, lines_only, format, outputs, aovs](int band) {
    const Runtime& runtime = pipeline.runtime();
    auto& inks = runtime.get_thread_local<std::deque<Ink>>();
    inks.resize(std::max(inks.size(), effects.size()));
    std::vector<kernel::Layer> layers;
    for (size_t i = 0; i < effects.size(); ++i) {
      layers.push_back(effects.draw_band(i, band, inks[i]));
      kernel::Mix& mix = layers.back().mix;
      if (lines_only) mix = kernel::Mix::over;
      if (mix == kernel::Mix::add && format.has_straight_alpha) mix = kernel::Mix::add_with_alpha;
    }
    const RowRange rows = pipeline.canvas().get_band_rows(band);
    for (int y = rows.begin; y < rows.end; ++y) {
      for (size_t i = 0; i < layers.size(); ++i) layers[i].ink = inks[i].row(y);
      composite_row(runtime, beauty, layers, outputs[0], pipeline.frame().y0 + y);
      if (!aovs.empty()) write_aov_row(layers, inks, aovs, y);
      for (size_t i = 1; i < outputs.size(); ++i) {
        kernel::Layer layer = layers[i - 1];
        layer.mix = kernel::Mix::over;
        composite_row(runtime, {}, {&layer, 1}, outputs[i], pipeline.frame().y0 + y);
      }
    }
  };
  pipeline.add_stage(std::move(stage));
  return images;
}

void add_sink(Pipeline& pipeline, ImageSink& sink) {
  const RowRange rows = sink.rows().translated(-pipeline.frame().y0);
  auto& chunks = pipeline.create_buffer<BandBuffer<std::vector<EncodedChunk>>>(ceil_div(rows.size(), kBandRows) + 1);
  Stage encode{.name = "encode",
               .outputs = {{&chunks}},
               .run = [&](int band) { chunks.mutable_at(band) = sink.encode(pipeline.get_file_rows(band)); },
               .rows = rows};
  for (const ChannelRows* channel : sink.list_inputs())
    encode.inputs.emplace_back(channel, Border{.above = sink.chunk_rows() - 1});
  pipeline.add_stage(std::move(encode));
  const auto write = [&](int band) {
    for (const EncodedChunk& chunk : chunks.at(band)) sink.write(chunk);
  };
  pipeline.add_stage({"write", {&chunks}, {}, write, StageOrder::serial, rows});
}

}  // namespace exrink
