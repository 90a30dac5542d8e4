#include "pipeline/schedule.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace exrink {
namespace {

class Scheduler {
 public:
  Scheduler(std::span<const Stage> stages, int in_flight)
      : stages_(stages), in_flight_(in_flight), slots_(stages.size()), is_visited_(stages.size()) {
    for (size_t index = 0; index < stages.size(); ++index) {
      for (const Output& output : stages[index].outputs) {
        if (!producers_.emplace(output.buffer, Producer{index, &output}).second)
          throw std::logic_error("the stage " + stages[index].name + " writes a buffer that has another writer");
      }
    }
  }

  Schedule compute() && {
    for (size_t index = 0; index < stages_.size(); ++index) assign_slot(index);
    std::ranges::stable_sort(schedule_.slots, {},
                             [](const StageSlot& slot) { return std::pair(slot.phase, slot.step); });
    for (const StageSlot& slot : schedule_.slots) {
      for (const Input& input : stages_[slot.stage].inputs) reserve_rows(input, slot);
      for (const Output& output : stages_[slot.stage].outputs) reserve_rows(output.buffer, slot);
    }
    return std::move(schedule_);
  }

 private:
  struct Producer {
    size_t stage;
    const Output* output;
  };

  [[nodiscard]] const Producer* find_producer(const RowBuffer* buffer) const {
    const auto found = producers_.find(buffer);
    return found == producers_.end() ? nullptr : &found->second;
  }

  /// Gives a stage the earliest slot at which its inputs are complete.
  const StageSlot& assign_slot(size_t index) {  // NOLINT(misc-no-recursion)
    if (slots_[index]) return *slots_[index];
    const Stage& stage = stages_[index];
    if (is_visited_[index]) throw std::logic_error("the stage " + stage.name + " depends on its own output");
    is_visited_[index] = true;

    std::vector<std::pair<const Producer*, Border>> sources;
    StageSlot slot{index};
    for (const Input& input : stage.inputs) {
      const Producer* producer = find_producer(input.buffer);
      if (producer == nullptr) continue;
      sources.emplace_back(producer, input.border);
      slot.phase = std::max(slot.phase, assign_slot(producer->stage).phase);
    }
    if ((slot.phase % 2 == 1) != (stage.order == StageOrder::whole_frame)) ++slot.phase;
    std::erase_if(sources, [&](const auto& source) { return slots_[source.first->stage]->phase != slot.phase; });

    for (const auto& [producer, border] : sources)
      slot.lag = std::max(slot.lag, slots_[producer->stage]->lag + ceil_div(border.below, kBandRows));
    for (const auto& [producer, border] : sources) {
      // A stage that reads only what the same token has just written shares its step, while the rows are in cache.
      const StageSlot& source = *slots_[producer->stage];
      const bool is_fused = source.lag == slot.lag && border.above == 0 && producer->output->overhang == 0 &&
                            stage.order != StageOrder::whole_frame &&
                            stages_[producer->stage].order == StageOrder::parallel;
      slot.step = std::max(slot.step, source.step + (is_fused ? 0 : 1));
    }
    schedule_.slots.push_back(slot);
    return slots_[index].emplace(slot);
  }

  /// Keeps the rows of `input`, and of the buffers that it aliases, alive until `reader` is done with them.
  void reserve_rows(const Input& input, const StageSlot& reader) {
    for (const RowBuffer* buffer = input.buffer; buffer != nullptr;) {
      if (reader.phase > 0) schedule_.late_buffers.insert(buffer);
      BufferLayout& layout = schedule_.layouts[buffer];
      layout.padding = std::max(layout.padding, input.border.columns);
      const Producer* producer = find_producer(buffer);
      if (producer == nullptr) return;
      const StageSlot& writer = *slots_[producer->stage];
      const int row_count =
          writer.phase != reader.phase || writer.phase % 2 == 1
              ? Schedule::kWholeFrame
              : (in_flight_ + reader.lag - writer.lag) * kBandRows + input.border.above + producer->output->overhang;
      layout.row_capacity = std::max(layout.row_capacity, row_count);
      buffer = producer->output->forwards;
      layout.is_sparse = buffer != nullptr;
    }
  }

  std::span<const Stage> stages_;
  int in_flight_;
  std::map<const RowBuffer*, Producer> producers_;
  std::vector<std::optional<StageSlot>> slots_;
  std::vector<bool> is_visited_;
  Schedule schedule_;
};

}  // namespace

Schedule compute_schedule(std::span<const Stage> stages, int in_flight) {
  return Scheduler(stages, in_flight).compute();
}

}  // namespace exrink
