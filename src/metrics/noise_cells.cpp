#include "metrics/noise_cells.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include "aov/roles.h"
#include "image/float_rows.h"
#include "image/layer_name.h"
#include "simd/table.h"

namespace exrink {
namespace {

/// Returns the index of the coverage that belongs to the Cryptomatte ID `id`, if there is one.
std::optional<size_t> find_coverage(const std::map<std::pair<std::string, std::string>, size_t>& indices,
                                    const std::vector<ChannelPair>& channels, const ChannelPair& id) {
  const std::string component = normalize_component(split_layer_name(id.name).leaf);
  const auto found = indices.find({id.layer, component == "r" ? "g" : "a"});
  if ((component != "r" && component != "b") || found == indices.end() || channels[found->second].holds_ids)
    return std::nullopt;
  return found->second;
}

bool is_depth(const ChannelPair& channel) {
  const std::optional<KnownName> known = find_known_name(split_layer_name(channel.layer).leaf);
  return known && known->role->kind == PassKind::depth;
}

}  // namespace

std::vector<NoiseSignal> list_noise_signals(const std::vector<ChannelPair>& channels) {
  using kernel::NoiseDifference;
  std::map<std::pair<std::string, std::string>, size_t> indices;
  for (const auto& [index, channel] : std::views::enumerate(channels))
    indices[{channel.layer, normalize_component(split_layer_name(channel.name).leaf)}] = index;
  std::map<std::string, NoiseSignal> mattes;
  std::set<size_t> ranks;
  for (size_t index = 0; index < channels.size(); ++index) {
    const ChannelPair& channel = channels[index];
    const std::optional<size_t> coverage = channel.holds_ids ? find_coverage(indices, channels, channel) : std::nullopt;
    if (!coverage) continue;
    const std::string name = channel.layer.substr(0, channel.layer.find_last_not_of("0123456789") + 1);
    mattes.try_emplace(name, name, channel.layer).first->second.channels.append_range(std::array{index, *coverage});
    ranks.insert({index, *coverage});
  }
  std::vector<NoiseSignal> signals;
  for (size_t index = 0; index < channels.size(); ++index) {
    const ChannelPair& channel = channels[index];
    const NoiseDifference difference = channel.holds_ids   ? NoiseDifference::sign
                                       : is_depth(channel) ? NoiseDifference::relative
                                                           : NoiseDifference::linear;
    if (!ranks.contains(index)) signals.push_back({channel.name, channel.layer, difference, {index}});
  }
  signals.append_range(mattes | std::views::values);
  return signals;
}

NoiseAccumulator::NoiseAccumulator(const Runtime& runtime, const Box& box, std::span<const NoiseSignal> signals)
    : runtime_(runtime),
      box_(box),
      signals_(signals),
      stride_(box.width() + kRowSlack),
      columns_(3 * stride_ * signals.size()) {}

const float* NoiseAccumulator::read_signal(const PairRows& rows, const NoiseSignal& signal, bool is_test, int y) const {
  auto& scratch = runtime_.get_thread_local<std::array<Scratch, 4>, NoiseAccumulator>();
  const auto read_channel = [&](size_t index, Scratch& memory) {
    const PairRows::Channel& channel = rows.channels()[index];
    return view_floats(runtime_.kernels(), *(is_test ? channel.test : channel.golden), box_, y, memory);
  };
  Scratch& result = scratch[is_test ? 1 : 0];
  if (signal.channels.size() == 1) return read_channel(signal.channels[0], result);
  auto* sums = result.get<float>(stride_);
  std::fill_n(sums, stride_, 0.0F);
  for (size_t rank = 0; rank < signal.channels.size(); rank += 2) {
    runtime_.kernels().add_matte_rank(read_channel(signal.channels[rank], scratch[2]),
                                      read_channel(signal.channels[rank + 1], scratch[3]), sums, box_.width());
  }
  return sums;
}

void NoiseAccumulator::add_row(const PairRows& rows, int y, bool is_last) {
  const auto get_sums = [&](size_t signal, size_t index) { return &columns_[(3 * signal + index) * stride_]; };
  for (size_t index = 0; index < signals_.size(); ++index) {
    const NoiseSignal& signal = signals_[index];
    const bool has_nan = runtime_.kernels().accumulate_noise(
        {read_signal(rows, signal, false, y), read_signal(rows, signal, true, y), box_.width(), signal.difference,
         get_sums(index, 0), get_sums(index, 1), get_sums(index, 2)});
    // Some renderers give the background the ID NaN.
    if (has_nan && !first_nan && signal.difference != kernel::NoiseDifference::sign) first_nan = {index, y};
  }
  const bool is_complete = (y + 1 - box_.y0) % kNoiseCellSide == 0 || y + 1 == box_.y1;
  if (!is_complete && !is_last) return;
  NoiseCellRow& row = cell_rows.emplace_back(is_complete);
  for (size_t signal = 0; signal < signals_.size(); ++signal) {
    std::vector<NoiseCell>& cells = row.signals.emplace_back(ceil_div(box_.width(), kNoiseCellSide));
    for (size_t x = 0; x < cells.size(); ++x) {
      const auto sum = [&](size_t index) {
        const float* values = get_sums(signal, index) + x * kNoiseCellSide;
        return (values[0] + values[1]) + (values[2] + values[3]);
      };
      cells[x] = {sum(0), sum(1), sum(2)};
    }
  }
  std::ranges::fill(columns_, 0.0F);
}

}  // namespace exrink
