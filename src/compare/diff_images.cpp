#include "compare/diff_images.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <memory>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <vector>
#include "compare/layer_preview.h"
#include "io/image_writers.h"
#include "io/open_image.h"
#include "metrics/beauty_layer.h"
#include "metrics/flip.h"

namespace exrink {
namespace {

constexpr Rgb kMarkColor = {1, 0, 1};

Rgb dim_color(const Rgb& color) {
  const float gray = 0.15F * (0.2126F * color[0] + 0.7152F * color[1] + 0.0722F * color[2]);
  return {gray, gray, gray};
}

/// Returns the linear color of each of 256 levels of error.
std::vector<Rgb> make_heat_palette() {
  std::vector<Rgb> palette(256);
  for (size_t level = 0; level < palette.size(); ++level) {
    const float position = static_cast<float>(level * (kHeatColors.size() - 1)) / 255;
    const size_t index = std::min(static_cast<size_t>(position), kHeatColors.size() - 2);
    for (size_t c = 0; c < 3; ++c) {
      const auto get_code = [&](size_t stop) {
        return static_cast<float>(kHeatColors[stop] >> (16 - 8 * c) & 255U) / 255;
      };
      palette[level][c] =
          srgb_to_linear(std::lerp(get_code(index), get_code(index + 1), position - static_cast<float>(index)));
    }
  }
  return palette;
}

void mark_changes(const NoiseResult& noise, const std::set<std::string>& layers, const Box& row,
                  std::span<float> marks) {
  constexpr int kLineWidth = 2;
  for (const NoiseChange& change : noise.changes) {
    const Box span = layers.contains(change.layer) ? get_intersection(change.box, row) : Box{};
    for (int x = span.x0; x < span.x1 && !span.empty(); ++x) {
      if (!change.box.expanded(-kLineWidth).contains(x, row.y0)) marks[x - row.x0] = 1;
    }
  }
}

std::unique_ptr<ImageSink> create_diff_sink(const Runtime& runtime, const std::string& path, const Box& window,
                                            const RgbaRows& rgba) {
  constexpr const char* kFingerprint = "compare";
  if (detect_format(path) != Format::exr)
    return create_display_image(runtime, path, {.window = window, .rgba = rgba, .has_alpha = false}, kFingerprint);
  const OutputPart part{.data_window = window, .channels = {{"B", rgba[2]}, {"G", rgba[1]}, {"R", rgba[0]}}};
  return create_exr(runtime, path, window, {part}, kFingerprint);
}

}  // namespace

Pairing open_pairing(const Runtime& runtime, const PairResult& result) {
  const FilePair& files = result.files;
  const std::string& golden_path = !result.alternative.empty() ? result.alternative
                                   : files.has_golden          ? files.golden
                                                               : files.test;
  const SourcePointer golden = files.sources[0] ? files.sources[0] : open_image(runtime, golden_path);
  if (!result.differences) return pair_images(golden, golden, {});
  return pair_images(golden, files.sources[1] ? files.sources[1] : open_image(runtime, files.test), files.options);
}

Box get_diff_area(const Pairing& pairing, const PairResult& result) {
  if (result.flip) return pairing.get_frame();
  const Box displays =
      get_union(pairing.golden->info().parts[0].display_window, pairing.test->info().parts[0].display_window);
  const Box area = get_union(displays, result.differences ? result.differences->box : Box{});
  check_window(area, pairing.test->info().path);
  return area;
}

void visit_marked_rows(const Pairing& pairing, const PairResult& result, const Box& area, PairRows& rows,
                       const MarkedRowVisitor& visit) {
  const auto layers = pairing.channels() | std::views::transform(&ChannelPair::layer) | std::ranges::to<std::set>();
  if (result.flip && layers.contains(result.flip->layer)) {
    measure_flip(pairing, {}, [&](int y, std::span<const float> errors) {
      rows.seek(y);
      visit(y, errors);
    });
    return;
  }
  std::vector<Difference> unused_figures(rows.channels().size());
  std::vector<float> marks;
  for (int y = area.y0; y < area.y1; ++y) {
    rows.seek(y);
    marks.assign(area.width(), 0);
    if (result.noise) {
      mark_changes(*result.noise, layers, {area.x0, y, area.x1, y + 1}, marks);
    } else {
      const std::span<const int32_t> differs = rows.compare(unused_figures);
      for (int x = std::max(area.x0, pairing.box.x0); x < std::min(area.x1, pairing.box.x1); ++x)
        marks[x - area.x0] = static_cast<float>(differs[x - pairing.box.x0]);
    }
    visit(y, marks);
  }
}

void write_diff_image(const Runtime& runtime, const PairResult& result, const std::string& path) {
  const Pairing pairing = open_pairing(runtime, result);
  const Box area = get_diff_area(pairing, result);
  const Box window{0, 0, area.width(), area.height()};
  PairRows rows(pairing, result.files.options.tolerance);
  const LayerPreview preview(pairing, find_backdrop_layer(pairing), rows);
  const std::vector<Rgb> palette = make_heat_palette();
  Arena arena;
  std::deque<ChannelRows> rgba;
  // The writers take a band at a time, as they do ZIP's chunks.
  for (int c = 0; c < 4; ++c) rgba.emplace_back(arena, window, PixelType::float32, kBandRows);
  const auto sink = create_diff_sink(runtime, path, window, {&rgba[0], &rgba[1], &rgba[2], &rgba[3]});
  visit_marked_rows(pairing, result, area, rows, [&](int y, std::span<const float> marks) {
    const int row = y - area.y0;
    const std::array planes = {rgba[0].mutable_row<float>(row), rgba[1].mutable_row<float>(row),
                               rgba[2].mutable_row<float>(row)};
    std::fill_n(rgba[3].mutable_row<float>(row), window.x1, 1.0F);
    for (int x = 0; x < window.x1; ++x) {
      const Rgb color = result.flip    ? palette[std::lround(marks[x] * 255)]
                        : marks[x] > 0 ? kMarkColor
                                       : dim_color(preview.get_color(rows, area.x0 + x, y));
      for (size_t c = 0; c < 3; ++c) planes[c][x] = color[c];
    }
    for (const EncodedChunk& chunk : sink->encode({row, row + 1})) sink->write(chunk);
  });
  sink->commit();
}

}  // namespace exrink
