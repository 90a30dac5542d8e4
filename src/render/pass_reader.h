#pragma once

#include <deque>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include "aov/pass_planes.h"
#include "exrink/inspect.h"
#include "image/layer_visualizer.h"

namespace exrink {

/// A reduced image of one pass.
struct Thumbnail {
  std::string name;
  Canvas size;
  std::vector<Rgb> pixels;  ///< Linear Rec. 709, row by row.
};

/// The values of one pass at the pixels of its thumbnail.
struct SampledPass {
  std::string name;
  std::function<LayerVisualizer(std::vector<float> first_channel)> create_visualizer;
  std::vector<LayerVisualizer::Values> samples;
};

/// Adds the stages that read passes. Each stage is serial, so that it may append to its own results.
class PassReader {
 public:
  /// Thumbnails show `area`, in file coordinates, and their longer side has `side` pixels.
  PassReader(Pipeline& pipeline, PassPlanes& planes, const Box& area, int64_t side)
      : pipeline_(pipeline), planes_(planes), area_(area.translated(-pipeline.frame().x0, -pipeline.frame().y0)) {
    const auto reduce = [&](int length) {
      return static_cast<int>(std::max<int64_t>(1, side * length / std::max(area.width(), area.height())));
    };
    size_ = {reduce(area.width()), reduce(area.height())};
  }

  void add_statistics(const Pass& pass, PassKind kind, PassDescription& result) {
    constexpr size_t kMaxIds = 4096;
    const int width = pipeline_.canvas().width;
    if (kind == PassKind::depth) {
      const Plane<float> depth = planes_.request_depth(pass);
      add_row_reader({depth}, [=, &range = result.depth_range](int y) {
        for (const float value : std::span(depth.row(y), width)) {
          if (std::isfinite(value))
            range = {std::min(value, range ? (*range)[0] : value), std::max(value, range ? (*range)[1] : 0)};
        }
      });
    } else if (kind == PassKind::id) {
      const Plane<uint32_t> ids = planes_.request_ids(pass);
      add_row_reader({ids}, [=, this, &result](int y) {
        const uint32_t* row = ids.row(y);
        for (int x = 0; x < width && result.ids.size() < kMaxIds;
             x = pipeline_.runtime().kernels().find_run_end(row, x, width))
          result.ids.insert(row[x]);
      });
    }
  }

  void add_thumbnail(const Pass& pass, PassKind kind, const ColorSpace& color_space) {
    if (kind == PassKind::id) return add_id_thumbnail(pass.name, planes_.request_ids(pass));
    if (kind == PassKind::color) {
      const RgbaRows rgba = planes_.request_beauty(pass);
      const ColorMatrix primaries(color_space.primaries, kRec709);
      return add_sampler(
          pass.name, {rgba[0], rgba[1], rgba[2]},
          [rgba, frame = pipeline_.frame()](size_t c, int x, int y) {
            return rgba[c]->get_value(frame.x0 + x, frame.y0 + y);
          },
          [=](const auto&) { return LayerVisualizer::create_for_color(primaries, false); });
    }
    if (kind == PassKind::vector) {
      const std::array<Plane<float>, 3> axes = planes_.request_normals(pass);
      return add_sampler(
          pass.name, {axes.begin(), axes.end()}, [axes](size_t c, int x, int y) { return axes[c].row(y)[x]; },
          [](const auto&) { return LayerVisualizer::create_for_normals(); });
    }
    const Plane<float> plane = planes_.request_inverse_depth(pass);
    add_sampler(
        pass.name, {plane}, [plane](size_t, int x, int y) { return plane.row(y)[x]; },
        LayerVisualizer::create_for_inverse_depth);
  }

  void add_data_thumbnail(const std::string& name, const std::vector<ChannelRef>& channels) {
    std::array<Plane<float>, 3> planes;
    for (size_t c = 0; c < 3; ++c) planes[c] = planes_.request_values(channels[std::min(c, channels.size() - 1)]);
    add_sampler(
        name, {planes.begin(), planes.end()}, [planes](size_t c, int x, int y) { return planes[c].row(y)[x]; },
        LayerVisualizer::create_for_data);
  }

  void add_id_thumbnail(const std::string& name, Plane<uint32_t> ids) {
    add_sampler(
        name, {ids}, [ids](size_t, int x, int y) { return ids.row(y)[x]; },
        [](const auto&) { return LayerVisualizer::create_for_ids(); });
  }

  /// After the pipeline has run.
  [[nodiscard]] std::vector<Thumbnail> build_thumbnails() const {
    std::vector<Thumbnail> thumbnails;
    for (const SampledPass& pass : sampled_) {
      constexpr size_t kMaxSampleCount = 1 << 18;
      const LayerVisualizer visualizer =
          pass.create_visualizer(pass.samples | std::views::stride(1 + pass.samples.size() / kMaxSampleCount) |
                                 std::views::elements<0> | std::ranges::to<std::vector<float>>());
      Thumbnail& thumbnail = thumbnails.emplace_back(pass.name, size_);
      for (const LayerVisualizer::Values& values : pass.samples)
        thumbnail.pixels.push_back(visualizer.get_color(values));
    }
    return thumbnails;
  }

 private:
  void add_row_reader(std::vector<Input> inputs, const std::function<void(int y)>& read_row) {
    const auto run = [read_row, canvas = pipeline_.canvas()](int band) {
      for (int y = canvas.get_band_rows(band).begin; y < canvas.get_band_rows(band).end; ++y) read_row(y);
    };
    pipeline_.add_stage({"measure", std::move(inputs), {}, run, StageOrder::serial});
  }

  void add_sampler(const std::string& name, std::vector<Input> inputs,
                   const std::function<double(size_t channel, int x, int y)>& get_value,
                   decltype(SampledPass::create_visualizer) create_visualizer) {
    auto& samples = sampled_.emplace_back(name, std::move(create_visualizer)).samples;
    add_row_reader(std::move(inputs), [&samples, get_value, size = size_, area = area_](int y) {
      for (auto row = std::ssize(samples) / size.width;
           row < size.height && area.y0 + row * area.height() / size.height == y; ++row) {
        for (int64_t column = 0; column < size.width; ++column) {
          const int x = area.x0 + static_cast<int>(column * area.width() / size.width);
          samples.push_back({get_value(0, x, y), get_value(1, x, y), get_value(2, x, y)});
        }
      }
    });
  }

  Pipeline& pipeline_;
  PassPlanes& planes_;
  Box area_;  ///< In canvas coordinates.
  Canvas size_;
  std::deque<SampledPass> sampled_;
};

/// Returns `display` and the data windows of `image` together.
inline Box get_full_window(const ImageInfo& image, Box display) {
  for (const PartInfo& part : image.parts) display = get_union(display, part.data_window);
  check_window(display, image.path);
  return display;
}

}  // namespace exrink
