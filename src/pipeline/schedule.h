#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "pipeline/stage.h"

namespace exrink {

/// When a stage runs. Phases run one after another. Within a phase, tokens 0, 1, 2... pass through the steps, and a
/// token enters a step once all tokens up to it have left the previous step.
struct StageSlot {
  size_t stage = 0;  ///< An index into the scheduled stages.
  int phase = 0;     ///< Even for streaming stages, odd for whole-frame ones.
  int step = 0;
  int lag = 0;  ///< Token t processes band t - `lag`.
};

struct Schedule {
  /// A row capacity that exceeds every frame; rings stop at their own height.
  static constexpr int kWholeFrame = 1 << 26;

  std::vector<StageSlot> slots;  ///< Sorted by phase and step, each stage after the producers of its inputs.
  std::map<const RowBuffer*, BufferLayout> layouts;
  std::set<const RowBuffer*> late_buffers;  ///< Those that a stage after the first phase reads or writes.
};

/// Derives lags, ring capacities and padding from the declared borders, for `in_flight` active tokens. Stages may be
/// given in any order. Throws `std::logic_error` if a buffer has two writers or the stages form a cycle, as when one
/// writes its own input.
Schedule compute_schedule(std::span<const Stage> stages, int in_flight);

}  // namespace exrink
