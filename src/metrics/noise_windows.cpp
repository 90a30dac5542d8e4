#include "metrics/noise_windows.h"
#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace exrink {
namespace {

/// A mean change of less than this fraction is rounding.
constexpr float kMinRelativeChange = 0.001F;
/// The magnitude below which a change counts as absolute.
constexpr float kMinMagnitude = 0.001F;
/// The weight with which a cell of an inked image counts as one sample.
constexpr float kInkCorrelation = 0.5F;
constexpr size_t kMaxChangesPerSignal = 8;

/// Makes the differences relative to the cell's magnitude, so that bright areas and outliers do not hide the rest. That
/// factor is the same if the images are exchanged, so the symmetry remains.
NoiseCell normalize_cell(const NoiseCell& cell) {
  constexpr float kArea = kNoiseCellSide * kNoiseCellSide;
  const float factor = 1 / (cell.magnitude / kArea + kMinMagnitude);
  return {cell.difference * factor, cell.square * factor * factor, cell.magnitude * factor};
}

}  // namespace

double compute_z_limit(double test_count, double significance) {
  return std::sqrt(2 * (std::log(2 * test_count) - std::log(significance)));
}

NoiseWindows::NoiseWindows(const Box& box, std::span<const NoiseSignal> signals, double significance, bool is_inked)
    : box_(box), signals_(signals), is_inked_(is_inked) {
  std::vector<Box> grids;
  for (int side = kNoiseCellSide; grids.empty() || grids.back().area() > 1; side *= 2)
    grids.push_back({0, 0, ceil_div(box.width(), side), ceil_div(box.height(), side)});
  // Each level gets an equal part of the significance, which its windows share.
  SignalState state;
  for (const Box& grid : grids) {
    const auto test_count = static_cast<double>(grid.area()) * static_cast<double>(grids.size() * signals.size());
    const CellRow empty(grid.width());
    state.levels.push_back(
        {compute_z_limit(test_count, significance), 0, {empty, empty, empty}, CellRow(ceil_div(grid.width(), 2))});
  }
  result_.z_limit = state.levels[0].z_limit;
  states_.assign(signals.size(), state);
}

void NoiseWindows::add_row(NoiseCellRow row) {
  for (size_t signal = 0; signal < partial_row_.size(); ++signal)
    std::ranges::transform(row.signals[signal], partial_row_[signal], row.signals[signal].begin(), std::plus());
  partial_row_.clear();
  if (!row.is_complete) {
    partial_row_ = std::move(row.signals);
    return;
  }
  for (size_t signal = 0; signal < signals_.size(); ++signal) {
    SignalState& state = states_[signal];
    for (NoiseCell& cell : row.signals[signal]) {
      cell = normalize_cell(cell);
      // Independent noise gives this in one cell of 1000.
      const bool is_coherent = cell.difference * cell.difference > 9 * cell.square;
      state.differing_count += cell.square > 0 ? 1 : 0;
      state.rising_count += is_coherent && cell.difference > 0 ? 1 : 0;
      state.falling_count += is_coherent && cell.difference < 0 ? 1 : 0;
    }
    add_level_row(signal, 0, row.signals[signal]);
  }
}

void NoiseWindows::add_level_row(size_t signal, size_t level_index, const CellRow& cells) {
  std::vector<Level>& levels = states_[signal].levels;
  Level& level = levels[level_index];
  test_windows(signal, level_index, cells);
  if (level_index + 1 == levels.size()) return;
  for (size_t x = 0; x < cells.size(); ++x) {
    NoiseCell cell = cells[x];
    if (is_inked_ && level_index == 0)
      cell.square = std::max(cell.square, cell.difference * cell.difference * kInkCorrelation);
    level.parents[x / 2] = level.parents[x / 2] + cell;
  }
  if (level.row_count % 2 != 0 && level.row_count < ceil_div(box_.height(), kNoiseCellSide << level_index)) return;
  add_level_row(signal, level_index + 1, level.parents);
  std::ranges::fill(level.parents, NoiseCell{});
}

/// Tests the windows around the row before `cells`.
void NoiseWindows::test_windows(size_t signal, size_t level_index, const CellRow& cells) {
  Level& level = states_[signal].levels[level_index];
  CellRow& triples = level.triples[level.row_count++ % 3];
  for (size_t x = 0; x < cells.size(); ++x)
    triples[x] = (x > 0 ? cells[x - 1] : NoiseCell{}) + cells[x] + (x + 1 < cells.size() ? cells[x + 1] : NoiseCell{});
  if (level.row_count == 1) return;
  const auto get_min_square = [&] {
    return static_cast<float>(std::pow(std::min(result_.max_z / result_.z_limit, 1.0) * level.z_limit, 2));
  };
  float min_square = get_min_square();
  for (size_t x = 0; x < cells.size(); ++x) {
    const NoiseCell window = level.triples[0][x] + level.triples[1][x] + level.triples[2][x];
    const float excess = std::abs(window.difference) - kMinRelativeChange * window.magnitude;
    if (!(excess * std::abs(excess) > min_square * window.square && window.square > 0)) continue;
    const double z = excess / std::sqrt(double{window.square});
    if (z / level.z_limit > result_.max_z / result_.z_limit)
      std::tie(result_.max_z, result_.z_limit) = std::pair(z, level.z_limit);
    min_square = get_min_square();
    if (z <= level.z_limit) continue;
    const int side = kNoiseCellSide << level_index;
    const Box center =
        Box{0, 0, side, side}.translated(box_.x0 + static_cast<int>(x) * side, box_.y0 + (level.row_count - 2) * side);
    // The difference is relative to the mean of both images.
    const double change = window.difference / window.magnitude;
    record_change(signal,
                  {.box = get_intersection(center.expanded(side), box_),
                   .z = z,
                   .z_limit = level.z_limit,
                   .relative_change = signals_[signal].holds_ids() ? change : change / std::max(1 - change / 2, 1e-6)});
  }
}

/// Of overlapping windows, the one with the highest z fits the change best. A smaller one wins if it comes close.
void NoiseWindows::record_change(size_t signal, const NoiseChange& change) {
  std::vector<NoiseChange>& changes = states_[signal].changes;
  const auto rate_fit = [](const NoiseChange& window) {
    return window.z / std::pow(static_cast<double>(window.box.area()), 0.1);
  };
  const auto overlaps = [&](const NoiseChange& other) { return !get_intersection(other.box, change.box).empty(); };
  if (std::ranges::any_of(
          changes, [&](const NoiseChange& other) { return rate_fit(other) >= rate_fit(change) && overlaps(other); }))
    return;
  std::erase_if(changes, overlaps);
  changes.push_back(change);
  if (changes.size() > kMaxChangesPerSignal) changes.erase(std::ranges::min_element(changes, {}, &NoiseChange::z));
}

NoiseResult NoiseWindows::finish() {
  for (size_t signal = 0; signal < signals_.size(); ++signal) {
    SignalState& state = states_[signal];
    for (size_t level = 0; level < state.levels.size(); ++level)
      test_windows(signal, level, CellRow(state.levels[level].triples[0].size()));
    for (NoiseChange& change : state.changes) {
      change.channel = signals_[signal].name;
      change.layer = signals_[signal].layer;
      change.holds_ids = signals_[signal].holds_ids();
    }
    result_.changes.append_range(state.changes);
  }
  std::ranges::stable_sort(result_.changes, std::greater(), &NoiseChange::z);
  return result_;
}

bool NoiseWindows::has_correlated_noise() const {
  return std::ranges::any_of(states_, [](const SignalState& state) {
    return !state.changes.empty() &&
           20 * std::min(state.rising_count, state.falling_count) > state.differing_count + 100;
  });
}

}  // namespace exrink
