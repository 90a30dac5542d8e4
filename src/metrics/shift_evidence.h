#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>
#include "metrics/pair_rows.h"

namespace exrink {

/// The evidence that the test image is the golden one, shifted along one axis. A shift changes no mean, so the windows
/// of the noise metric can miss it.
struct ShiftEvidence {
  double product = 0;
  double square = 0;  ///< The sum of the squared products of small blocks, which are taken as independent.
  double weight = 0;

  void add(const ShiftEvidence& other);
  [[nodiscard]] double compute_z() const { return square > 0 ? std::abs(product) / std::sqrt(square) : 0; }
  /// Returns a rough estimate in pixels, up to 1, positive to the right or down.
  [[nodiscard]] double estimate_shift() const {
    return product != 0 ? -product / std::max(weight, std::abs(product)) : 0;
  }
};

/// Sums the evidence of one channel in one strip.
class ShiftAccumulator {
 public:
  ShiftAccumulator(const kernel::Table& kernels, const Box& box, size_t channel);

  /// Adds row `y`, which `rows` has sought. `is_last` says that it ends the strip.
  void add_row(const PairRows& rows, int y, bool is_last);

  std::array<ShiftEvidence, 2> axes;

 private:
  using Row = std::vector<float>;

  const kernel::Table& kernels_;
  Box box_;
  size_t channel_;
  int row_count_ = 0;
  std::array<Row, 2> current_;  ///< Of the golden and the test image, as is the next.
  std::array<Row, 2> previous_;
  std::array<Row, 2> products_;  ///< By axis, as is the next.
  std::array<Row, 2> weights_;
};

}  // namespace exrink
