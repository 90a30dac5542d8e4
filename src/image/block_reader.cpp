#include "image/block_reader.h"

#include <algorithm>

namespace exrink {

ChannelRows& BlockReader::add_channel(int channel) {
  const auto position = std::ranges::lower_bound(targets_, channel, {}, &ChannelTarget::channel);
  if (position != targets_.end() && position->channel == channel) return *position->rows;
  source_->require_flat(part_, channel);
  rows_.push_back(std::make_unique<ChannelRows>(part().data_window, part().channels[channel].type, part().block_rows));
  return *targets_.insert(position, {channel, rows_.back().get()})->rows;
}

void BlockReader::decode_rows(RowRange rows) const {
  const Box& window = part().data_window;
  rows = get_intersection(rows, get_row_range(window)).translated(-window.y0);
  for (int block = ceil_div(rows.begin, part().block_rows); block * part().block_rows < rows.end; ++block)
    source_->read_block(part_, block, targets_);
}

bool BlockReader::seek_row(int y) {
  if (!part().data_window.has_row(y) || current_block_ == get_block_index(y)) return false;
  if (!arena_) {
    arena_.emplace(&source_->runtime().memory_pool());
    for (const auto& rows : rows_) rows->allocate(*arena_, {part().block_rows});
  }
  current_block_.reset();
  source_->read_block(part_, get_block_index(y), targets_);
  current_block_ = get_block_index(y);
  return true;
}

void require_decodable(const SourcePointer& source) {
  constexpr int kBlocksPerTask = 16;
  for (int index = 0; const PartInfo& part : source->info().parts) {
    source->runtime().parallel_for(ceil_div(part.get_block_count(), kBlocksPerTask), [&](size_t task) {
      BlockReader reader(source, index);
      for (int channel = 0; channel < std::ssize(part.channels); ++channel) reader.add_channel(channel);
      const int first = static_cast<int>(task) * kBlocksPerTask;
      for (int block = first; block < std::min(first + kBlocksPerTask, part.get_block_count()); ++block)
        reader.seek_row(part.get_block_rows(block).begin);
    });
    ++index;
  }
}

}  // namespace exrink
