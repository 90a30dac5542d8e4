#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include "metrics/pair_rows.h"
#include "simd/metric_arguments.h"

namespace exrink {

/// The side of the smallest squares over which differences are summed.
inline constexpr int kNoiseCellSide = 4;

/// One quantity whose differences are symmetric about 0 under a change of seed.
struct NoiseSignal {
  std::string name;
  std::string layer;
  kernel::NoiseDifference difference = kernel::NoiseDifference::linear;
  /// One index into the pairing's channels; for a Cryptomatte, the ID and the coverage of each rank. The order of the
  /// ranks is noisy and biased, but their sum, weighted by a hash of the ID, is not.
  std::vector<size_t> channels;

  [[nodiscard]] bool holds_ids() const { return channels.size() > 1 || difference == kernel::NoiseDifference::sign; }
};

std::vector<NoiseSignal> list_noise_signals(const std::vector<ChannelPair>& channels);

/// Sums over the pixels of a square.
struct NoiseCell {
  float difference = 0;
  float square = 0;
  float magnitude = 0;

  NoiseCell operator+(const NoiseCell& other) const {
    return {difference + other.difference, square + other.square, magnitude + other.magnitude};
  }
};

/// The sums of some rows of one row of cells.
struct NoiseCellRow {
  bool is_complete = false;                     ///< It includes the last row of its cells.
  std::vector<std::vector<NoiseCell>> signals;  ///< Each from the left of the pairing's box.
};

/// Sums the rows of one strip into cells.
class NoiseAccumulator {
 public:
  NoiseAccumulator(const Runtime& runtime, const Box& box, std::span<const NoiseSignal> signals);

  /// Adds row `y`, which `rows` has sought. `is_last` says that it ends the strip.
  void add_row(const PairRows& rows, int y, bool is_last);

  std::vector<NoiseCellRow> cell_rows;
  std::optional<std::pair<size_t, int>> first_nan;  ///< A signal and a row.

 private:
  [[nodiscard]] const float* read_signal(const PairRows& rows, const NoiseSignal& signal, bool is_test, int y) const;

  const Runtime& runtime_;
  Box box_;
  std::span<const NoiseSignal> signals_;
  size_t stride_;
  std::vector<float> columns_;  ///< For each signal, the three sums of `kernel::AccumulateNoise`.
};

}  // namespace exrink
