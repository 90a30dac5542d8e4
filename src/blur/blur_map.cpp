// A filter of variance s gives a pass a variance within its pixels of at least s times its squared gradient, and of
// twice that at an edge. That ratio measures the blur whatever the edge's contrast. Detail below a pixel raises it too,
// but also has large second differences; so does transparency, but its edges are steps.

#include "blur/blur_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>
#include "base/ramp.h"
#include "base/runtime.h"
#include "simd/table.h"

namespace exrink {
namespace {

/// Sums over one block.
struct BlockSums {
  float variance = 0;
  float first_differences = 0;
  float second_differences = 0;
  float noisy_variance = 0;  ///< The part of `variance` that lies in sample noise.
  /// Across edgels: the change over 3 pixels times that over 9, and the square of the latter.
  float narrow_change = 0;
  float wide_change = 0;
  float smoothness = 0;        ///< The reciprocal of the least variance of the normals within one pixel.
  float surface_count = 0;     ///< 1 unless the block is all background.
  float level = 0;             ///< The mean of `kernel::BlurSums::level`.
  bool is_overlapped = false;  ///< Surfaces share most of its pixels.
  bool is_transparent = false;

  void add(const BlockSums& other, float weight) {
    smoothness += other.smoothness * weight;
    surface_count += other.surface_count * weight;
    variance += other.variance * weight;
    first_differences += other.first_differences * weight;
    second_differences += other.second_differences * weight;
    noisy_variance += other.noisy_variance * weight;
    narrow_change += other.narrow_change * weight;
    wide_change += other.wide_change * weight;
  }
};

constexpr int kBlockRows = kBandRows / kBlurBlock;
/// The variance over the first differences at an edge under a usual pixel filter is about 0.4.
constexpr float kMinBlurRatio = 0.8F;
constexpr float kFullBlurRatio = 1.4F;
/// Added to the first differences, so that flat areas are sharp.
constexpr float kMinDifferences = 0.1F;

/// The variance that half-precision normals have by rounding.
constexpr float kNormalRounding = 0.001F;

struct BandSums {
  std::array<std::vector<BlockSums>, kBlockRows> rows;
  bool may_be_blurred = false;
};

bool may_be_blurred(const BlockSums& sums) {
  return sums.variance > kMinBlurRatio * (sums.first_differences + kMinDifferences);
}

void sum_blocks(const Runtime& runtime, kernel::MeasureBlur arguments, std::span<const uint8_t> noisy_cells,
                std::span<BlockSums> blocks) {
  const size_t stride = blocks.size() * kBlurBlock + kRowSlack;
  auto* columns = runtime.get_scratch<float, BlockSums>(6 * stride);
  arguments.result = {columns,
                      columns + stride,
                      columns + 2 * stride,
                      columns + 3 * stride,
                      columns + 4 * stride,
                      columns + 5 * stride};
  runtime.kernels().measure_blur(arguments);
  for (int first = arguments.first_column; first < arguments.end_column; first += kBlurBlock) {
    const int count = std::min(kBlurBlock, arguments.end_column - first);
    kernel::BlurSums<float> sums{0, 1, 0, 0, 0, 0};
    for (int x = first; x < first + count; ++x) {
      sums.normal_variance += arguments.result.normal_variance[x];
      sums.min_normal_variance = std::min(sums.min_normal_variance, arguments.result.min_normal_variance[x]);
      sums.level += arguments.result.level[x];
      sums.coverage_variance += arguments.result.coverage_variance[x];
      sums.first_differences += arguments.result.first_differences[x];
      sums.second_differences += arguments.result.second_differences[x];
    }
    // Normals that are short in a whole block are so for another reason, unless the depth shows blur too.
    const bool is_noisy = noisy_cells[first / kernel::kCell] != 0;
    const bool has_surface = sums.min_normal_variance < 1;
    const float min_variance = has_surface ? sums.min_normal_variance : 0;
    const auto area = static_cast<float>(count * arguments.row_count);
    const float offset = is_noisy ? 0 : min_variance * area;
    const float variance = std::max(sums.normal_variance - offset, 0.0F) + sums.coverage_variance;
    blocks[first / kBlurBlock] = {
        .variance = variance,
        .first_differences = sums.first_differences,
        .second_differences = sums.second_differences,
        .noisy_variance = is_noisy ? variance : 0,
        .smoothness = has_surface ? 1 / (min_variance + kNormalRounding) : 0,
        .surface_count = has_surface ? 1.0F : 0.0F,
        .level = sums.level / area,
        .is_overlapped = arguments.rows.ranks.id[0] != nullptr ? sums.coverage_variance > 2 : min_variance > 0.005F};
  }
}

/// Adds the changes of the filtered passes across `edgel` to `sums`.
void add_edgel_changes(const kernel::FilteredRows& rows, const Edgel& edgel, BlockSums& sums) {
  const auto add_changes = [&](auto read) {
    const float wide = read(5) - read(-4);
    sums.narrow_change += (read(2) - read(-1)) * wide;
    sums.wide_change += wide * wide;
  };
  const auto read = [&](auto window, int step) { return window[edgel.y_at(step) - edgel.y][edgel.x_at(step)]; };
  for (const kernel::RowWindow<float> axis : rows.normal) {
    if (axis != nullptr && (sums.is_overlapped || rows.ranks.id[0] == nullptr))
      add_changes([&](int step) { return read(axis, step); });
  }
  if (rows.ranks.id[0] == nullptr) return;
  add_changes([&](int step) { return read(rows.ranks.coverage[0], step); });
  add_changes([&](int step) {
    const int rank = read(rows.ranks.id[0], step) == edgel.owner ? 0 : 1;
    return read(rows.ranks.id[rank], step) == edgel.owner ? read(rows.ranks.coverage[rank], step) : 0;
  });
}

/// Marks the squares of four blocks in which two objects have a constant mix. Blur would give that a gradient.
void mark_transparent_blocks(BandSums& sums) {
  auto& [upper, lower] = sums.rows;
  for (size_t i = 0; i + 1 < upper.size(); ++i) {
    const auto [low, high] = std::minmax({upper[i].level, upper[i + 1].level, lower[i].level, lower[i + 1].level});
    const std::array square = {&upper[i], &upper[i + 1], &lower[i], &lower[i + 1]};
    if (high - low > 0.03F || !std::ranges::all_of(square, &BlockSums::is_overlapped)) continue;
    for (BlockSums* block : square) block->is_transparent = true;
  }
}

/// Returns the ranges of columns around the cells that may be blurred.
std::vector<std::pair<int, int>> find_mixed_ranges(const Runtime& runtime, const kernel::FilteredRows& rows,
                                                   int row_count, int width) {
  std::vector<uint8_t> cells(ceil_div(width, kernel::kCell));
  runtime.kernels().find_mixed_cells({rows, row_count, width, cells.data()});
  std::vector<std::pair<int, int>> ranges;
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    if (cells[cell] == 0) continue;
    const int first = std::max(cell - 1, 0) * kernel::kCell;
    if (ranges.empty() || ranges.back().second < first) ranges.emplace_back(first, 0);
    ranges.back().second = std::min((cell + 2) * kernel::kCell, width);
  }
  return ranges;
}

void sum_band(const Runtime& runtime, const EdgeSource& source, const FilteredPasses& passes, const EdgeMap& edges,
              int band, BandSums& sums) {
  const Canvas canvas = source.gbuffer->canvas;
  const RowRange rows = canvas.get_band_rows(band);
  const FilteredBand filtered(passes, rows);
  const auto ranges = find_mixed_ranges(runtime, filtered.get_windows(rows.begin), rows.size(), canvas.width);
  sums.may_be_blurred = false;
  for (auto [index, blocks] : std::views::enumerate(sums.rows)) {
    const int top = rows.begin + static_cast<int>(index) * kBlurBlock;
    const int bottom = std::min(top + kBlurBlock, rows.end);
    blocks.assign(ceil_div(canvas.width, kBlurBlock), {});
    if (top >= bottom) continue;
    for (const auto& [first, end] : ranges)
      sum_blocks(runtime, {filtered.get_windows(top), bottom - top, first, end}, source.noise_map->at(band), blocks);
    if (std::ranges::none_of(blocks, may_be_blurred)) continue;
    sums.may_be_blurred = true;
    for (int y = top; y < bottom; ++y) {
      const kernel::FilteredRows windows = filtered.get_windows(y);
      for (const Edgel& edgel : edges.at(band)[y - rows.begin] | std::views::join) {
        if (BlockSums& block = blocks[edgel.x / kBlurBlock]; may_be_blurred(block))
          add_edgel_changes(windows, edgel, block);
      }
    }
  }
  if (sums.may_be_blurred) mark_transparent_blocks(sums);
}

LocalBlur estimate_blur(const BlockSums& sums) {
  if (!may_be_blurred(sums)) return {};
  const float differences = sums.first_differences + kMinDifferences;
  const float wavelength = std::min(sums.first_differences / (sums.second_differences + 1e-6F), 1.3F);
  // Sample noise has large second differences too. It adds a third of them to the first.
  const float detail_factor = std::max(wavelength * wavelength, sums.noisy_variance / sums.variance * 1.7F);
  constexpr float kSharpRatio = 0.78F;
  const float ratio = sums.variance / std::max(differences - sums.second_differences / 3, 0.05F * differences);
  const float length = std::min(std::sqrt(6 * std::max(ratio - kSharpRatio, 0.0F)), float{kMaxMeasuredBlur});
  // Under a long blur, an edge has most of its change outside its middle three pixels.
  const float transparency = ramp(sums.narrow_change / (sums.wide_change + 0.3F), 0.6F, 0.8F) * ramp(length, 4, 6);
  const float weight =
      ramp(sums.variance / differences * std::min(detail_factor, 1.7F), kMinBlurRatio, kFullBlurRatio) *
      ramp(sums.variance / differences, kMinBlurRatio, 1.3F * kMinBlurRatio) * (1 - transparency);
  return {weight, length, std::max(sums.surface_count / (sums.smoothness + 1e-6F) - kNormalRounding, 0.0F)};
}

/// Pools the blocks up to `radius` from each corner with a tent filter.
void pool_blocks(const Runtime& runtime, const BandBuffer<BandSums>& sums, Canvas canvas, int radius, int band,
                 BlurBand& output) {
  output.nodes.clear();
  const int first_band = std::max(band - ceil_div(radius, kBlockRows), 0);
  const int end_band = std::min(band + ceil_div(radius, kBlockRows) + 1, canvas.get_band_count());
  if (std::ranges::none_of(std::views::iota(first_band, end_band),
                           [&](int index) { return sums.at(index).may_be_blurred; }))
    return;
  const auto get_weight = [&](int offset) {
    return 0.75F * (1 - std::abs(static_cast<float>(offset) + 0.5F) / static_cast<float>(radius));
  };
  const int column_count = ceil_div(canvas.width, kBlurBlock);
  output.nodes.resize(column_count + 1);
  auto& columns = runtime.get_thread_local<std::vector<BlockSums>>();
  for (int node_row = 0; node_row < BlurBand::kNodeRows; ++node_row) {
    columns.assign(column_count, {});
    const int center = band * kBlockRows + node_row;
    for (int row = std::max(center - radius, 0); row < std::min(center + radius, end_band * kBlockRows); ++row) {
      for (auto [column, block] : std::views::zip(columns, sums.at(row / kBlockRows).rows[row % kBlockRows]))
        column.add(block, get_weight(row - center));
    }
    for (int node = 0; node <= column_count; ++node) {
      BlockSums pooled;
      for (int column = std::max(node - radius, 0); column < std::min(node + radius, column_count); ++column)
        pooled.add(columns[column], get_weight(column - node));
      output.nodes[node][node_row] = estimate_blur(pooled);
    }
  }
  for (int other = first_band; other < end_band; ++other) {
    for (const auto& [column, block] : std::views::enumerate(sums.at(other).rows[0])) {
      if (block.is_transparent)
        std::ranges::fill(output.nodes | std::views::take(column + 4) | std::views::drop(std::max(column - 2, 0L)),
                          BlurBand::Column{});
    }
  }
  if (!output.has_blur(0, canvas.width)) output.nodes.clear();
}

}  // namespace

LocalBlur BlurBand::sample_pixel(int x, int y) const {
  LocalBlur result;
  if (nodes.empty()) return result;
  const auto get_weight = [](int pixel, int side) {
    const float fraction = (static_cast<float>(pixel % kBlurBlock) + 0.5F) / kBlurBlock;
    return side == 0 ? 1 - fraction : fraction;
  };
  for (int column = 0; column < 2; ++column) {
    for (int row = 0; row < 2; ++row) {
      const LocalBlur& node = nodes[x / kBlurBlock + column][y % kBandRows / kBlurBlock + row];
      const float weight = node.weight * get_weight(x, column) * get_weight(y, row);
      result = {result.weight + weight, result.length + node.length * weight,
                result.base_variance + node.base_variance * weight};
    }
  }
  return result.weight > 0
             ? LocalBlur{result.weight, result.length / result.weight, result.base_variance / result.weight}
             : result;
}

bool BlurBand::has_blur(int x0, int x1) const {
  const auto corners = nodes | std::views::take(ceil_div(x1, kBlurBlock) + 1) | std::views::drop(x0 / kBlurBlock);
  return std::ranges::any_of(corners | std::views::join, [](const LocalBlur& node) { return node.weight > 0; });
}

BlurMap BlurMapCache::request_map(const EdgeSource& source, const EdgeMap& edges, int border) {
  const int radius = border > kBlurBlock ? 2 * kBlockRows : kBlockRows;
  const auto [entry, is_new] = maps_.try_emplace({&edges, radius});
  BlurMap& map = entry->second;
  if (!is_new) return map;
  const Geometry& geometry = source.gbuffer->geometry;
  map.passes = {geometry.normal, source.gbuffer->object_ranks};
  if (geometry.alpha) {
    const Plane<float> zero = pipeline_.create_constant_plane(0.0F);
    map.passes.normal = {geometry.alpha, zero, zero};
  }
  if (!map.passes) return map;

  auto& sums = pipeline_.create_band_buffer<BandSums>();
  auto& bands = pipeline_.create_band_buffer<BlurBand>();
  std::vector<Input> inputs = map.passes.list_inputs();
  inputs.append_range(std::array<Input, 2>{&edges, source.noise_map});
  const Runtime& runtime = pipeline_.runtime();
  pipeline_.add_stage(
      {"measure", std::move(inputs), {{&sums}}, [&runtime, source, passes = map.passes, &edges, &sums](int band) {
         sum_band(runtime, source, passes, edges, band, sums.mutable_at(band));
       }});
  const Border pooled{radius * kBlurBlock, radius * kBlurBlock};
  pipeline_.add_stage({"measure",
                       {{&sums, pooled}},
                       {{&bands}},
                       [&runtime, &sums, &bands, radius, canvas = pipeline_.canvas()](int band) {
                         pool_blocks(runtime, sums, canvas, radius, band, bands.mutable_at(band));
                       }});
  map.bands = &bands;
  return map;
}

}  // namespace exrink
