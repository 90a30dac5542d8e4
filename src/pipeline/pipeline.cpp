#include "pipeline/pipeline.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <format>
#include <limits>
#include <random>
#include <ranges>
#include <set>
#include <stdexcept>

#include "base/error.h"

namespace exrink {

std::vector<Input> Pipeline::list_whole_frame_outputs() const {
  std::vector<Input> buffers;
  for (const Stage& stage : stages_) {
    if (stage.order == StageOrder::whole_frame)
      buffers.append_range(stage.outputs | std::views::transform(&Output::buffer));
  }
  return buffers;
}

int Pipeline::get_in_flight_count() const {
  // While one thread decodes a tall block, the others need bands beyond it.
  int overhang = 0;
  for (const Stage& stage : stages_) {
    for (const Output& output : stage.outputs) overhang = std::max(overhang, output.overhang);
  }
  return runtime_.thread_count() * (overhang / kBandRows + 2);
}

std::pair<int, int> Pipeline::get_band_range(const Stage& stage) const {
  if (stage.order == StageOrder::whole_frame) return {0, 1};
  const RowRange rows = stage.rows.value_or(canvas().rows());
  return {floor_div(rows.begin, kBandRows), ceil_div(rows.end, kBandRows)};
}

void Pipeline::allocate_buffers() {
  std::set<RowBuffer*> allocated;
  const auto allocate = [&](RowBuffer* buffer) {
    if (!allocated.insert(buffer).second) return;
    BufferLayout layout = schedule_.layouts[buffer];
    if (runtime_.pipeline_mode() == PipelineMode::whole_frame) layout.row_capacity = Schedule::kWholeFrame;
    const bool is_early = !schedule_.late_buffers.empty() && !schedule_.late_buffers.contains(buffer);
    buffer->allocate(is_early ? first_phase_arena_ : arena_, layout);
  };
  for (const StageSlot& slot : schedule_.slots) {
    for (const Output& output : stages_[slot.stage].outputs) {
      allocate(output.buffer);
      if (runtime_.pipeline_mode() == PipelineMode::streaming) continue;
      output.buffer->set_checker(this);
      origins_[output.buffer] = output.origin;
    }
  }
  for (const auto& constant : buffers_) allocate(constant.get());
}

void Pipeline::run_stage(size_t index, int band) {
  const Stage& stage = stages_[index];
  const auto [first, end] = get_band_range(stage);
  if (band < first || band >= end || is_stopped_) return;
  throw_if_canceled(stop_);
  const auto start = std::chrono::steady_clock::now();
  if (origins_.empty()) {
    stage.run(band);
  } else {
    auto& active = runtime_.get_thread_local<ActiveStage>();
    const auto restore = [previous = std::exchange(active, {&stage, band})](ActiveStage* slot) { *slot = previous; };
    const std::unique_ptr<ActiveStage, decltype(restore)> scope(&active, restore);
    stage.run(band);
  }
  seconds_[index] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Pipeline::stream_phase(std::span<const StageSlot> slots) {
  // Each step of the schedule becomes a parallel step and then a serial one, which is also the barrier before the next.
  std::vector<StepOrder> orders;
  std::vector<std::vector<StageSlot>> steps;
  int first_token = std::numeric_limits<int>::max();
  int end_token = std::numeric_limits<int>::min();
  for (const StageSlot& slot : slots) {
    if (std::ssize(steps) <= 2L * slot.step) orders.append_range(std::array{StepOrder::parallel, StepOrder::serial});
    steps.resize(orders.size());
    steps[2 * slot.step + (stages_[slot.stage].order == StageOrder::serial ? 1 : 0)].push_back(slot);
    const auto [first, end] = get_band_range(stages_[slot.stage]);
    first_token = std::min(first_token, first + slot.lag);
    end_token = std::max(end_token, end + slot.lag);
  }
  runtime_.parallel_pipeline(first_token, end_token, get_in_flight_count(), orders, [&](size_t step, int token) {
    for (const StageSlot& slot : steps[step]) run_stage(slot.stage, token - slot.lag);
  });
}

void Pipeline::run_stage_by_stage() {
  std::minstd_rand random;
  for (const StageSlot& slot : schedule_.slots) {
    const auto [first, end] = get_band_range(stages_[slot.stage]);
    auto bands = std::views::iota(first, end) | std::ranges::to<std::vector>();
    if (stages_[slot.stage].order == StageOrder::parallel) std::ranges::shuffle(bands, random);
    for (const int band : bands) run_stage(slot.stage, band);
  }
}

bool Pipeline::run(const std::stop_token& stop) {
  stop_ = stop;
  schedule_ = compute_schedule(stages_, get_in_flight_count());
  seconds_ = std::vector<std::atomic<double>>(stages_.size());
  allocate_buffers();
  // Isolated, so that a thread which waits for this frame's last band does not start on another frame.
  runtime_.run_isolated([&] {
    if (runtime_.pipeline_mode() == PipelineMode::whole_frame) return run_stage_by_stage();
    const auto run_together = [](const StageSlot& a, const StageSlot& b) {
      return a.phase == b.phase && (a.phase % 2 == 0 || a.step == b.step);
    };
    for (const std::span<const StageSlot> slots : schedule_.slots | std::views::chunk_by(run_together)) {
      if (slots[0].phase > 0) first_phase_arena_.clear();
      if (slots[0].phase % 2 == 0) {
        stream_phase(slots);
      } else {
        runtime_.parallel_for(slots.size(), [&](size_t index) { run_stage(slots[index].stage, 0); });
      }
    }
  });
  return !is_stopped_;
}

void Pipeline::check_access(const RowBuffer& buffer, RowRange rows, Access access) const {
  const auto [stage, band] = runtime_.get_thread_local<ActiveStage>();
  if (stage == nullptr) return;  // After `run`, or in a parallel loop of a whole-frame stage.
  rows = rows.translated(-origins_.at(&buffer));
  const auto is_within = [&](int above, int below) {
    return stage->order == StageOrder::whole_frame ||
           !get_intersection(rows, {band * kBandRows - above, (band + 1) * kBandRows + below}).empty();
  };
  const auto is_readable = [&](const Input& input) {
    return access == Access::read && input.buffer == &buffer && is_within(input.border.above, input.border.below);
  };
  const auto is_writable = [&](const Output& output) {
    return output.buffer == &buffer && is_within(0, output.overhang);
  };
  if (std::ranges::any_of(stage->inputs, is_readable) || std::ranges::any_of(stage->outputs, is_writable)) return;
  throw std::logic_error(std::format("the stage {} {} row {} from band {}, outside its declared border", stage->name,
                                     access == Access::read ? "reads" : "writes", rows.begin, band));
}

std::vector<std::pair<std::string, double>> Pipeline::get_stage_seconds() const {
  std::vector<std::pair<std::string, double>> totals;
  for (const StageSlot& slot : schedule_.slots) {
    const std::string& name = stages_[slot.stage].name;
    auto total = std::ranges::find(totals, name, &std::pair<std::string, double>::first);
    if (total == totals.end()) total = totals.emplace(total, name, 0);
    total->second += seconds_[slot.stage];
  }
  return totals;
}

}  // namespace exrink
