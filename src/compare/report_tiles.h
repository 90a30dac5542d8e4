#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>
#include "compare/report_views.h"
#include "metrics/pair_rows.h"

namespace exrink {

/// Encodes the data of a `ReportTile` as the rows of the images go by.
class TileEncoder {
 public:
  /// `channels` are indices into those of the rows.
  TileEncoder(const Runtime& runtime, ReportTile& tile, std::vector<size_t> channels);

  /// Takes every row from the top, and ignores those outside the tile. `marks` start at the column `left`.
  void add_row(const PairRows& rows, int y, std::span<const float> marks, int left);

 private:
  void append_row();

  const Runtime& runtime_;
  ReportTile& tile_;
  std::vector<size_t> channels_;
  size_t width_;
  std::vector<int> marks_;        ///< Of the current row of the tile; -1 before its first row of the images.
  std::vector<uint32_t> values_;  ///< The same, by channel, image and column.
  std::vector<uint8_t> pending_;
  std::string deflated_;
};

}  // namespace exrink
