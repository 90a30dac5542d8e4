#include "image/downsampled_source.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>
#include "image/block_reader.h"
#include "image/float_rows.h"

namespace exrink {
namespace {

constexpr int kMaxScale = 4;

/// The samples of one channel under a block of pixels. A uint keeps its bits.
class SampleGrid {
 public:
  SampleGrid(float* values, int width, int height, int scale)
      : values_(values), width_(width), height_(height), scale_(scale) {}

  [[nodiscard]] int scale() const { return scale_; }
  [[nodiscard]] float* get_row(int row) const { return values_ + static_cast<ptrdiff_t>(row) * width_; }
  /// Returns the sample (`column`, `row`) of pixel (`x`, `y`). Those of neighboring pixels are clamped to the block.
  [[nodiscard]] float get_sample(int x, int y, int column, int row) const {
    return get_row(std::clamp(y * scale_ + row, 0, height_ - 1))[std::clamp(x * scale_ + column, 0, width_ - 1)];
  }

 private:
  float* values_;
  int width_;
  int height_;
  int scale_;
};

float reduce_to_mean(const SampleGrid& grid, int x, int y) {
  float sum = 0;
  for (int row = 0; row < grid.scale(); ++row) {
    for (const float value : std::span(grid.get_row(y * grid.scale() + row) + x * grid.scale(), grid.scale()))
      sum += value;
  }
  return sum / static_cast<float>(grid.scale() * grid.scale());
}

float reduce_depth(const SampleGrid& grid, int x, int y) {
  const int middle = grid.scale() / 2;
  const auto get_depth = [&](int column, int row) { return grid.get_sample(x, y, middle + column, middle + row); };
  if (grid.scale() % 2 == 1) return get_depth(0, 0);
  // Four samples surround the center. They lie on one surface if their differences resemble those beside them.
  const auto is_continuous = [](float a, float b, float c, float d) {
    return std::abs(c - b) <= 2 * std::max(std::abs(b - a), std::abs(d - c)) + 1e-6F * std::abs(b);
  };
  std::array central = {get_depth(-1, -1), get_depth(0, -1), get_depth(-1, 0), get_depth(0, 0)};
  const auto is_smooth_line = [&](int line) {
    return is_continuous(get_depth(-2, line), get_depth(-1, line), get_depth(0, line), get_depth(1, line)) &&
           is_continuous(get_depth(line, -2), get_depth(line, -1), get_depth(line, 0), get_depth(line, 1));
  };
  const auto [low, high] =
      std::minmax({std::abs(central[0]), std::abs(central[1]), std::abs(central[2]), std::abs(central[3])});
  if (high <= 2 * low && is_smooth_line(-1) && is_smooth_line(0))
    return ((central[0] + central[1]) + (central[2] + central[3])) / 4;
  // Otherwise the lower median belongs to the surface with the most samples.
  std::ranges::sort(central, {}, [](float depth) { return std::bit_cast<uint32_t>(std::abs(depth)); });
  return central[1];
}

/// Writes the IDs with the most coverage, and their coverage, to column `x` of `results`.
void reduce_ranks(std::span<const SampleGrid> grids, int x, int y, std::span<float* const> results) {
  constexpr size_t kMaxIdCount = 32;
  struct Rank {
    uint32_t id;
    float coverage;
  };
  std::array<Rank, kMaxIdCount> ranks;
  size_t count = 0;
  const int scale = grids[0].scale();
  for (size_t channel = 0; channel < grids.size(); channel += 2) {
    // It starts at the center, which then wins a tie.
    for (int i = 0; i < scale * scale; ++i) {
      const int column = x * scale + (i + scale / 2) % scale;
      const int row = y * scale + (i / scale + scale / 2) % scale;
      const float coverage = grids.size() == 1 ? 1 : grids[channel + 1].get_row(row)[column];
      if (!(coverage > 0)) continue;
      const auto id = std::bit_cast<uint32_t>(grids[channel].get_row(row)[column]);
      const size_t index = std::ranges::find(ranks.begin(), ranks.begin() + count, id, &Rank::id) - ranks.begin();
      if (index == count && count < kMaxIdCount) ranks[count++] = {id, 0};
      if (index < count) ranks[index].coverage += coverage;
    }
  }
  for (size_t result = 0; result < results.size(); result += 2) {
    Rank best{};
    if (count > 0)
      best =
          std::exchange(*std::ranges::max_element(ranks.begin(), ranks.begin() + count, {}, &Rank::coverage), Rank{});
    if (results[result] != nullptr) results[result][x] = std::bit_cast<float>(best.id);
    if (results[result + 1] != nullptr) results[result + 1][x] = best.coverage / static_cast<float>(scale * scale);
  }
}

/// Fills row `y` of a block in each of `results` that is not null.
void reduce_row(std::span<const SampleGrid> grids, Reduction reduction, int width, int y,
                std::span<float* const> results) {
  const SampleGrid& grid = grids[0];
  for (int x = 0; x < width; ++x) {
    if (reduction == Reduction::ranks) {
      reduce_ranks(grids, x, y, results);
    } else {
      results[0][x] = reduction == Reduction::mean    ? reduce_to_mean(grid, x, y)
                      : reduction == Reduction::depth ? reduce_depth(grid, x, y)
                                                      : grid.get_sample(x, y, grid.scale() / 2, grid.scale() / 2);
    }
  }
}

size_t count_results(const std::vector<int>& channels, Reduction reduction) {
  return reduction == Reduction::ranks ? std::max<size_t>(channels.size(), 2) : 1;
}

}  // namespace

int find_supersampling_scale(const Box& large, const Box& small) {
  const int scale = large.width() / small.width();
  return scale <= kMaxScale && large.width() == scale * small.width() && large.height() == scale * small.height()
             ? scale
             : 0;
}

Box get_downsampled_window(const PartInfo& part, int scale) {
  const Box& display = part.display_window;
  const Box data = part.data_window.translated(-display.x0, -display.y0);
  return Box{floor_div(data.x0, scale), floor_div(data.y0, scale), ceil_div(data.x1, scale), ceil_div(data.y1, scale)}
      .translated(display.x0, display.y0);
}

DownsampledSource::DownsampledSource(SourcePointer source, int part, int scale)
    : ImageSource(source->runtime(), source->input_file()), source_(std::move(source)), part_(part), scale_(scale) {
  const PartInfo& input = source_->info().parts[part];
  info_.path = source_->info().path;
  // Where possible, a block covers whole blocks of the source, so that none is decoded twice.
  constexpr int kMinBlockRows = 16;
  const int block_rows = input.block_rows <= 2 * kMinBlockRows ? std::max(input.block_rows, kMinBlockRows)
                                                               : ceil_div(input.block_rows, scale);
  info_.parts.push_back({.data_window = get_downsampled_window(input, scale), .block_rows = block_rows});
}

int DownsampledSource::add_channels(const std::vector<int>& channels, Reduction reduction) {
  for (const Group& group : groups_) {
    if (group.channels == channels && group.reduction == reduction) return group.first_result;
  }
  for (const int channel : channels) source_->require_flat(part_, channel);
  std::vector<ChannelInfo>& results = info_.parts[0].channels;
  groups_.push_back({channels, reduction, static_cast<int>(results.size())});
  results.resize(results.size() + count_results(channels, reduction), {.type = PixelType::float32});
  const bool copies_bits = reduction == Reduction::ranks || reduction == Reduction::center;
  if (copies_bits && source_->info().parts[part_].channels[channels[0]].type == PixelType::uint)
    results[groups_.back().first_result].type = PixelType::uint;
  return groups_.back().first_result;
}

void DownsampledSource::read_block(int /*part*/, int block, std::span<const ChannelTarget> targets) const {
  const PartInfo& output = info_.parts[0];
  const RowRange rows = output.get_block_rows(block);
  const Box& display = source_->info().parts[part_].display_window;
  const auto to_sample = [&](int coordinate, int origin) { return origin + (coordinate - origin) * scale_; };
  const Box area{to_sample(output.data_window.x0, display.x0), to_sample(rows.begin, display.y0),
                 to_sample(output.data_window.x1, display.x0), to_sample(rows.end, display.y0)};

  BlockReader reader(source_, part_);
  Arena arena(&runtime_.memory_pool());
  std::vector<const ChannelRows*> inputs;
  std::vector<SampleGrid> grids;
  std::vector<bool> copies_bits;
  for (const Group& group : groups_) {
    for (const int channel : group.channels) {
      inputs.push_back(&reader.add_channel(channel));
      copies_bits.push_back(output.channels[group.first_result].type == PixelType::uint);
      grids.emplace_back(reinterpret_cast<float*>(arena.allocate((area.area() + kRowSlack) * sizeof(float))),
                         area.width(), area.height(), scale_);
    }
  }
  for (int y = area.y0; y < area.y1; ++y) {
    reader.seek_row(y);
    for (size_t i = 0; i < inputs.size(); ++i) {
      float* row = grids[i].get_row(y - area.y0);
      copies_bits[i] ? read_bits(*inputs[i], area, y, row) : read_floats(runtime_.kernels(), *inputs[i], area, y, row);
    }
  }

  std::vector<float*> results(output.channels.size());
  for (int y = rows.begin; y < rows.end; ++y) {
    for (const ChannelTarget& target : targets) results[target.channel] = target.rows->mutable_row<float>(y);
    std::span<const SampleGrid> remaining = grids;
    for (const Group& group : groups_) {
      reduce_row(remaining.first(group.channels.size()), group.reduction, output.data_window.width(), y - rows.begin,
                 std::span(results).subspan(group.first_result, count_results(group.channels, group.reduction)));
      remaining = remaining.subspan(group.channels.size());
    }
  }
}

}  // namespace exrink
