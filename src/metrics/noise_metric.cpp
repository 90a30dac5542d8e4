#include "metrics/noise_metric.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <ranges>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include "base/text.h"
#include "metrics/beauty_layer.h"
#include "metrics/difference.h"
#include "metrics/noise_text.h"

namespace exrink {
namespace {

/// The part of the significance that goes to the test for a shift.
constexpr double kShiftSignificance = 0.1;

size_t choose_shift_channel(const Pairing& pairing, const std::vector<ChannelPair>& channels) {
  const std::string layer = find_backdrop_layer(pairing);
  return find_component(channels, layer, "g")
      .value_or(std::ranges::find(channels, layer, &ChannelPair::layer) - channels.begin());
}

}  // namespace

NoiseMetric::NoiseMetric(const Pairing& pairing, double significance)
    : pairing_(pairing),
      channels_(pairing.channels()),
      significance_(significance),
      signals_(list_noise_signals(channels_)),
      windows_(pairing.box, signals_, significance * (1 - kShiftSignificance), may_be_inked(pairing)),
      shift_channel_(choose_shift_channel(pairing, channels_)) {}

NoiseMetric::Strip NoiseMetric::create_strip() const {
  const Runtime& runtime = pairing_.golden->runtime();
  return {{runtime, pairing_.box, signals_}, {runtime.kernels(), pairing_.box, shift_channel_}};
}

void NoiseMetric::add_strip(Strip& strip) {
  if (!first_nan_) first_nan_ = strip.cells.first_nan;
  for (NoiseCellRow& row : strip.cells.cell_rows) windows_.add_row(std::move(row));
  for (auto [total, part] : std::views::zip(shifts_, strip.shift.axes)) total.add(part);
}

void NoiseMetric::test_shifts(NoiseResult& noise) const {
  constexpr double kMinShift = 0.1;
  const ChannelPair& channel = channels_[shift_channel_];
  const double z_limit = compute_z_limit(2, significance_ * kShiftSignificance);
  for (size_t axis = 0; axis < 2 && !channel.holds_ids; ++axis) {
    const double z = shifts_[axis].compute_z();
    const double distance = shifts_[axis].estimate_shift();
    if (std::abs(distance) < kMinShift) continue;
    if (z / z_limit > noise.max_z / noise.z_limit) std::tie(noise.max_z, noise.z_limit) = std::pair(z, z_limit);
    if (z <= z_limit) continue;
    NoiseChange change{
        .channel = channel.name, .layer = channel.layer, .box = pairing_.box, .z = z, .z_limit = z_limit};
    change.shift[axis] = distance;
    noise.changes.insert(std::ranges::upper_bound(noise.changes, z, std::greater(), &NoiseChange::z), change);
  }
}

void NoiseMetric::finish(ComparisonResult& result) {
  constexpr size_t kMaxListedChanges = 8;
  NoiseResult& noise = result.noise.emplace(windows_.finish());
  test_shifts(noise);
  // A seed moves silhouettes, and with them a background at infinite depth.
  const Warnings non_finite = describe_non_finite(*result.differences, [&](const std::string& name) {
    const auto signal = std::ranges::find(signals_, name, &NoiseSignal::name);
    return signal != signals_.end() && signal->difference == kernel::NoiseDifference::relative;
  });
  result.reasons.append_range(non_finite);
  if (first_nan_ && non_finite.empty()) {
    result.reasons.emplace_back(std::format("{} has a NaN in row {}, which is never allowed",
                                            quote(signals_[first_nan_->first].name), first_nan_->second));
  }
  if (noise.changes.empty()) return;
  for (const NoiseChange& change : noise.changes | std::views::take(kMaxListedChanges))
    result.reasons.emplace_back(describe(change));

  result.reasons.append_range(explain_unlike_noise(pairing_, noise, windows_.has_correlated_noise()));
}

}  // namespace exrink
