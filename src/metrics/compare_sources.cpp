#include "metrics/compare_sources.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <format>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <functional>
#include <ranges>
#include "base/runtime.h"
#include "base/text.h"
#include "metrics/compare_options.h"
#include "metrics/difference.h"
#include "metrics/flip.h"
#include "metrics/noise_metric.h"
#include "metrics/pair_rows.h"
#include "metrics/patches.h"
#include "simd/table.h"

namespace exrink {
namespace {

/// What one task found in its rows.
struct Strip {
  std::vector<Difference> channels;
  int64_t pixels = 0;
  std::vector<PixelRun> runs;  ///< Only if patches matter.
  std::optional<NoiseMetric::Strip> noise;
};

/// Cuts the rows into strips on the grid of the tallest blocks, since a block that two strips share is decoded twice.
std::vector<RowRange> split_into_strips(const Pairing& pairing) {
  constexpr int kLeastRows = 32;
  const PartInfo* tallest = nullptr;
  for (const PartPair& pair : pairing.parts) {
    for (const PartInfo* part : {&pairing.golden->info().parts[pair.golden], &pairing.test->info().parts[pair.test]}) {
      if (tallest == nullptr || part->block_rows > tallest->block_rows) tallest = part;
    }
  }
  std::vector<RowRange> strips;
  if (tallest == nullptr) return strips;
  const int rows = ceil_div(kLeastRows, tallest->block_rows) * tallest->block_rows;
  const int origin = tallest->data_window.y0;
  for (int y = origin + floor_div(pairing.box.y0 - origin, rows) * rows; y < pairing.box.y1; y += rows)
    strips.push_back(get_intersection(RowRange{y, y + rows}, get_row_range(pairing.box)));
  return strips;
}

void append_runs(const kernel::Table& kernels, std::span<const int32_t> marks, int left, int y,
                 std::vector<PixelRun>& runs) {
  const auto* row = reinterpret_cast<const uint32_t*>(marks.data());
  const auto width = static_cast<int>(marks.size());
  for (int x = 0, end = 0; x < width; x = end) {
    end = kernels.find_run_end(row, x, width);
    if (row[x] != 0) runs.push_back({y, left + x, left + end});
  }
}

void compare_strip(const Pairing& pairing, PairRows& rows, RowRange span, bool with_runs, Strip& strip) {
  for (int y = span.begin; y < span.end; ++y) {
    rows.seek(y);
    const std::span<const int32_t> marks = rows.compare(strip.channels);
    strip.pixels += std::ranges::count(marks, 1);
    if (with_runs) append_runs(pairing.golden->runtime().kernels(), marks, pairing.box.x0, y, strip.runs);
    if (strip.noise) strip.noise->add_row(rows, y, y + 1 == span.end);
  }
}

/// With slack for rounding, so that 0.57 percent of 10000 pixels is 57.
bool is_within_allowance(const PixelDifferences& found, const CompareOptions& options) {
  return found.compute_percent() <= options.allow_percent * (1 + 1e-12);
}

/// Strips are compared side by side and summed in order, so the statistics do not depend on the threads.
PixelDifferences measure_differences(const Pairing& pairing, const CompareOptions& options, NoiseMetric* noise,
                                     const std::stop_token& stop) {
  const Runtime& runtime = pairing.golden->runtime();
  const std::vector<ChannelPair> channels = pairing.channels();
  const std::vector<RowRange> strips = split_into_strips(pairing);
  PixelDifferences found{.frame_pixels = get_union(pairing.golden->info().parts[0].display_window, pairing.box).area()};
  std::vector<Difference> sums(channels.size());
  PatchFinder patches;
  std::mutex mutex;
  std::vector<std::unique_ptr<PairRows>> idle_readers;
  std::vector<std::optional<Strip>> active_strips(4 * static_cast<size_t>(runtime.thread_count()));
  const auto compare = [&](int index) {
    throw_if_canceled(stop);
    std::unique_ptr<PairRows> rows;
    if (const std::scoped_lock lock(mutex); !idle_readers.empty()) {
      rows = std::move(idle_readers.back());
      idle_readers.pop_back();
    }
    if (!rows) rows = std::make_unique<PairRows>(pairing, options.tolerance);
    Strip& strip = active_strips[index % active_strips.size()].emplace(std::vector<Difference>(channels.size()));
    if (noise != nullptr) strip.noise.emplace(noise->create_strip());
    compare_strip(pairing, *rows, strips[index], options.allow_percent > 0, strip);
    const std::scoped_lock lock(mutex);
    idle_readers.push_back(std::move(rows));
  };
  const auto sum = [&](int index) {
    Strip& strip = *active_strips[index % active_strips.size()];
    if (noise != nullptr) noise->add_strip(*strip.noise);
    for (size_t i = 0; i < sums.size(); ++i) sums[i].add(strip.channels[i]);
    found.pixels += strip.pixels;
    if (!is_within_allowance(found, options)) return;
    for (const PixelRun& run : strip.runs) patches.add(run);
  };
  runtime.parallel_pipeline(0, static_cast<int>(strips.size()), static_cast<int>(active_strips.size()),
                            std::array{StepOrder::parallel, StepOrder::serial},
                            [&](size_t step, int index) { step == 0 ? compare(index) : sum(index); });

  if (is_within_allowance(found, options)) found.largest_patch = patches.largest();
  for (size_t i = 0; i < channels.size(); ++i) {
    found.box = get_union(found.box, sums[i].box);
    if (!channels[i].holds_ids) found.overall.add(sums[i]);
    if (sums[i].differing > 0 || sums[i].largest_error > 0)
      found.channels.push_back({channels[i].name, channels[i].layer, channels[i].holds_ids, sums[i]});
  }
  return found;
}

/// Why the differing pixels cannot be allowed, if they cannot.
std::optional<std::string> find_failure_reason(const PixelDifferences& found, const CompareOptions& options) {
  if (found.pixels == 0) return std::nullopt;
  const std::string pixels = describe(found);
  if (options.allow_percent == 0) return pixels;
  if (!is_within_allowance(found, options))
    return std::format("{}; only {}% are allowed to differ", pixels, format_number(options.allow_percent));
  if (found.has_non_finite()) return pixels + "; a NaN or an infinity is never allowed";
  const Patch& patch = found.largest_patch;
  if (patch.pixels < options.max_patch) return std::nullopt;
  return format_message("{}; a patch of {} at ({}, {}) reaches `max_patch` {}", pixels, patch.pixels, patch.x, patch.y,
                        options.max_patch);
}

void apply_noise_metric(const Pairing& pairing, const CompareOptions& options, const std::stop_token& stop,
                        ComparisonResult& result) {
  NoiseMetric noise(pairing, options.significance);
  result.differences = measure_differences(pairing, {}, &noise, stop);
  noise.finish(result);
}

void apply_flip_metric(const Pairing& pairing, const CompareOptions& options, const std::stop_token& stop,
                       ComparisonResult& result) {
  result.differences = measure_differences(pairing, {}, nullptr, stop);
  result.reasons.append_range(
      describe_non_finite(*result.differences, [](const std::string& /*name*/) { return false; }));
  result.flip = measure_flip(pairing, stop);
  if (result.flip->mean > options.max_flip)
    result.reasons.emplace_back(format_message("the mean FLIP error, {:.4g}, exceeds `max_flip` {}", result.flip->mean,
                                               format_number(options.max_flip)));
}

}  // namespace

ComparisonResult compare_sources(const SourcePointer& golden, const SourcePointer& test, const CompareOptions& options,
                                 const std::stop_token& stop) {
  validate_options(options);
  const Pairing pairing = pair_images(golden, test, options);
  if (!pairing.mismatches.empty()) {  // An unpaired channel may be damaged too, which is the more serious result.
    require_decodable(golden);
    require_decodable(test);
  }
  ComparisonResult result{{pairing.mismatches.begin(), pairing.mismatches.end()}};
  if (pairing.parts.empty()) return result;
  if (options.metric == Metric::noise) apply_noise_metric(pairing, options, stop, result);
  if (options.metric == Metric::flip) apply_flip_metric(pairing, options, stop, result);
  if (options.metric == Metric::exact) {
    result.differences = measure_differences(pairing, options, nullptr, stop);
    if (const auto reason = find_failure_reason(*result.differences, options)) result.reasons.emplace_back(*reason);
  }
  golden->require_unchanged();
  test->require_unchanged();
  return result;
}

}  // namespace exrink
