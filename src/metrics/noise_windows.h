#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>
#include "metrics/noise_cells.h"

namespace exrink {

/// Returns the z that none of `test_count` tests exceeds, except with the probability `significance`.
double compute_z_limit(double test_count, double significance);

/// Tests whether the differences of two images are symmetric about 0, in windows of 3 by 3 cells at every level of a
/// pyramid. If they are, `z = sum(d) / sqrt(sum(d^2))` exceeds `t` with a probability of at most `2 exp(-t^2 / 2)`.
class NoiseWindows {
 public:
  /// With `is_inked`, it allows for ink, in which the noise of one pixel changes its neighbors too.
  NoiseWindows(const Box& box, std::span<const NoiseSignal> signals, double significance, bool is_inked);

  /// Takes the rows from the top.
  void add_row(NoiseCellRow row);
  /// Call it once, after the last row.
  NoiseResult finish();
  /// After `finish`: whether neighboring pixels differ alike throughout a signal, in both directions.
  [[nodiscard]] bool has_correlated_noise() const;

 private:
  using CellRow = std::vector<NoiseCell>;

  struct Level {
    double z_limit = 0;
    int row_count = 0;
    std::array<CellRow, 3> triples;  ///< The latest rows, as sums of three neighbors, by `row_count` modulo 3.
    CellRow parents;                 ///< The row of the next level that is being summed.
  };

  struct SignalState {
    std::vector<Level> levels;
    std::vector<NoiseChange> changes;
    /// Of the cells that differ: all, and those whose pixels nearly all rise or all fall.
    int64_t differing_count = 0;
    int64_t rising_count = 0;
    int64_t falling_count = 0;
  };

  void add_level_row(size_t signal, size_t level_index, const CellRow& cells);
  void test_windows(size_t signal, size_t level_index, const CellRow& cells);
  void record_change(size_t signal, const NoiseChange& change);

  Box box_;
  std::span<const NoiseSignal> signals_;
  bool is_inked_;
  std::vector<SignalState> states_;
  std::vector<CellRow> partial_row_;  ///< By signal; empty unless a strip has ended within a row of cells.
  NoiseResult result_;
};

}  // namespace exrink
