#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>
#include "metrics/noise_windows.h"
#include "metrics/shift_evidence.h"

namespace exrink {

/// The noise metric of one comparison. Strips are summed on any thread, and added from the top.
class NoiseMetric {
 public:
  struct Strip {
    NoiseAccumulator cells;
    ShiftAccumulator shift;

    /// Adds row `y`, which `rows` has sought. `is_last` says that it ends the strip.
    void add_row(const PairRows& rows, int y, bool is_last) {
      cells.add_row(rows, y, is_last);
      shift.add_row(rows, y, is_last);
    }
  };

  NoiseMetric(const Pairing& pairing, double significance);

  [[nodiscard]] Strip create_strip() const;
  void add_strip(Strip& strip);
  /// After the last strip: sets `result.noise`, and adds the reasons. Requires `result.differences`.
  void finish(ComparisonResult& result);

 private:
  void test_shifts(NoiseResult& noise) const;

  const Pairing& pairing_;
  std::vector<ChannelPair> channels_;
  double significance_;
  std::vector<NoiseSignal> signals_;
  NoiseWindows windows_;
  size_t shift_channel_;
  std::array<ShiftEvidence, 2> shifts_;
  std::optional<std::pair<size_t, int>> first_nan_;  ///< A signal and a row.
};

}  // namespace exrink
