#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "image/image_source.h"

namespace exrink {

/// Decodes chosen channels of one part, block by block.
class BlockReader {
 public:
  BlockReader(SourcePointer source, int part) : source_(std::move(source)), part_(part) {}

  [[nodiscard]] const ImageSource& source() const { return *source_; }
  [[nodiscard]] const PartInfo& part() const { return source_->info().parts[part_]; }
  [[nodiscard]] const std::vector<ChannelTarget>& targets() const { return targets_; }

  /// Returns the rows that `channel` will be decoded to. Throws an input Error if it is deep or subsampled.
  ChannelRows& add_channel(int channel);

  /// For rows that the caller has allocated: decodes the blocks that start in `rows`. Thread-safe.
  void decode_rows(RowRange rows) const;

  /// For one thread: decodes the block that contains row `y`, unless it is the current one or `y` is outside the data
  /// window. The first call allocates one block of each channel. Returns whether it decoded.
  bool seek_row(int y);

  /// As `ImageSource::read_stored_block`, for the block that contains row `y` of the data window.
  [[nodiscard]] std::optional<std::string> read_stored_block(int y) const {
    return source_->read_stored_block(part_, get_block_index(y));
  }

 private:
  [[nodiscard]] int get_block_index(int y) const { return (y - part().data_window.y0) / part().block_rows; }

  SourcePointer source_;
  int part_;
  std::vector<std::unique_ptr<ChannelRows>> rows_;
  std::vector<ChannelTarget> targets_;
  std::optional<Arena> arena_;
  std::optional<int> current_block_;
};

/// Decodes every channel of `source`. Throws an input Error if that fails.
void require_decodable(const SourcePointer& source);

}  // namespace exrink
