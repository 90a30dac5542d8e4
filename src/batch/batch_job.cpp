#include "batch/batch_job.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <format>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "base/runtime.h"
#include "base/text.h"
#include "batch/console.h"
#include "batch/overwriting.h"
#include "batch/sequence.h"

namespace exrink {
namespace {

using Clock = std::chrono::steady_clock;
using StageSeconds = decltype(RenderReport::stage_seconds);

/// How many frames of a sequence are opened to learn its passes.
constexpr size_t kMaxSamples = 16;

double get_seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// A single input file without `--frames` has no number to put in a mark, so its output's name is literal if it can be.
FramePattern::Marks choose_output_marks(const BatchJob& job, const FramePattern& input) {
  if (input.is_sequence() || !job.frames.empty()) return FramePattern::Marks::any;
  const bool input_has_marks =
      std::filesystem::path(job.input).filename().string().find_first_of("#@%$") != std::string::npos;
  return input_has_marks ? FramePattern::Marks::none : FramePattern::Marks::strong;
}

/// Returns the frames of this process; for a single file, one without a number.
std::vector<std::optional<int>> list_frames(const BatchJob& job, const FramePattern& input, const FramePattern& output,
                                            const SequenceScan& scan) {
  if (!job.shard.empty() && job.frames.empty())
    throw argument_error(
        "--shard needs --frames, since workers may see different disks. Give the whole sequence's range.");
  if (job.frames.empty() && !input.is_sequence()) {
    if (!output.is_sequence() || !std::filesystem::exists(job.input)) return {std::nullopt};
    throw argument_error(
        "the output {} is a sequence, but the input {} is one file. Write #### in both, give --frames, or put a "
        "backslash before the mark.",
        quote(job.output), quote(job.input));
  }
  std::vector<int> frames = job.frames.empty() ? scan.frames : parse_frames(job.frames);
  if (frames.empty()) throw input_error("{} matches no file. Check the directory and the name.", quote(job.input));
  if (frames.size() > 1 && !output.is_sequence()) {
    throw argument_error("{} frames would all be written to {}. Write #### in its name, in place of the frame number.",
                         frames.size(), quote(job.output));
  }
  if (!job.shard.empty()) frames = select_shard(frames, job.shard);
  return {frames.begin(), frames.end()};
}

/// Returns the passes that evenly spaced elements of `frames` have.
std::map<std::string, std::string> sample_sequence_passes(const Context& context, const Renderer& renderer,
                                                          const FramePattern& input, std::span<const int> frames) {
  if (frames.size() < 2) return {};
  std::vector<std::map<std::string, std::string>> samples(std::min(frames.size(), kMaxSamples));
  context.runtime().parallel_for(samples.size(), [&](size_t i) {
    const int frame = frames[i * (frames.size() - 1) / (samples.size() - 1)];
    const std::string path = input.find_file(frame);
    // An unreadable frame fails in the process that draws it.
    for (const std::string& pass : renderer.list_used_passes(path, make_resolver(frame)).value_or({}))
      samples[i].emplace(pass, path);
  });
  return {std::from_range, samples | std::views::join};
}

void add_stage_seconds(const StageSeconds& frame, StageSeconds& totals) {
  for (const auto& [name, seconds] : frame) {
    const auto total = std::ranges::find(totals, name, &StageSeconds::value_type::first);
    (total == totals.end() ? totals.emplace_back(name, 0) : *total).second += seconds;
  }
}

}  // namespace

ExitCode run_batch(const Context& context, const Renderer& renderer, const BatchJob& job) {
  const auto start = Clock::now();
  get_or_throw(renderer.validate_output(job.output, job.file_options));
  const FramePattern input(job.input);
  const FramePattern output(job.output, choose_output_marks(job, input));
  const SequenceScan scan = input.is_sequence() ? input.scan_directory() : SequenceScan{};
  const std::vector<std::optional<int>> frames = list_frames(job, input, output, scan);
  refuse_overwriting(job.input, renderer.list_pass_sources(), frames | std::views::transform([&](auto frame) {
                                                                return output.format_path(frame);
                                                              }) | std::ranges::to<std::vector>());
  // One frame of a sequence may be the input, and its pattern the output.
  if (!input.is_sequence() && output.is_sequence()) refuse_overwriting(job.input, {}, output.scan_directory().paths);
  // The samples do not depend on the shard, so every worker reaches the same result.
  FileOptions file_options = job.file_options;
  file_options.required_passes = sample_sequence_passes(context, renderer, input, scan.frames);
  if (input.is_sequence() && !job.frames.empty() && scan.frames.size() > kMaxSamples)
    file_options.required_passes.merge(sample_sequence_passes(context, renderer, input, parse_frames(job.frames)));

  Progress progress(job.progress, frames.size());
  Warnings warnings = scan.warnings;
  if (job.frames.empty()) warnings.append_range(warn_of_gaps(job.input, scan.frames));
  for (const Message& warning : warnings) progress.report_warning(warning);
  ExitCode worst = job.is_strict && !warnings.empty() ? ExitCode::input : ExitCode::ok;
  StageSeconds stage_seconds;
  std::mutex mutex;
  const auto draw_frame = [&](size_t /*step*/, int index) {
    const auto frame_start = Clock::now();
    const std::optional<int> frame = frames[index];
    FrameReport report{frame, input.find_file(frame), output.format_path(frame)};
    FileOptions options = file_options;
    options.resolve_path = make_resolver(frame);
    const Result<RenderReport> result = renderer.draw_file(report.input, report.output, options);
    report.seconds = get_seconds_since(frame_start);

    const std::scoped_lock lock(mutex);
    if (result) {
      report.skipped = result->skipped;
      report.warnings = result->warnings;
      add_stage_seconds(result->stage_seconds, stage_seconds);
    } else {
      report.error = result.error();
      report.warnings = result.error().warnings();
      worst = std::max(worst, get_exit_code(result.error()));
    }
    progress.report(report);
  };
  // A second and third frame fill the gaps that one leaves at its start and end; more would only cost memory.
  context.runtime().parallel_pipeline(0, static_cast<int>(frames.size()), std::min(context.thread_count(), 3),
                                      std::array{StepOrder::parallel}, draw_frame);
  progress.finish(!job.shard.empty());
  if (job.prints_stats) {
    std::string text = std::format("{:.1f} ms on {} threads with {}. All threads together spent:\n",
                                   1000 * get_seconds_since(start), context.thread_count(), context.simd());
    for (const auto& [name, seconds] : stage_seconds) text += std::format("  {:<9} {:8.1f} ms\n", name, 1000 * seconds);
    print_status(text);
  }
  return worst;
}

}  // namespace exrink
