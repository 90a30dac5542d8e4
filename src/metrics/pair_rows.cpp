#include "metrics/pair_rows.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <string>

#include "image/float_rows.h"
#include "simd/table.h"

namespace exrink {
namespace {

/// Whether equal stored blocks of the two parts hold equal pixels.
bool has_same_storage(const PartInfo& a, const PartInfo& b) {
  const auto alike = [](const ChannelInfo& x, const ChannelInfo& y) {
    return x.name == y.name && x.type == y.type && !x.subsampled && !y.subsampled;
  };
  return a.codec == b.codec && a.data_window == b.data_window && a.block_rows == b.block_rows &&
         std::ranges::equal(a.channels, b.channels, alike);
}

bool has_same_bits(const ChannelRows& a, const ChannelRows& b, int y) {
  if (&a == &b) return true;
  if (!a.window().has_row(y) || !b.window().has_row(y)) return a.window().has_row(y) == b.window().has_row(y);
  return a.type() == b.type() && a.window().x0 == b.window().x0 && a.window().x1 == b.window().x1 &&
         std::memcmp(a.row(y), b.row(y), a.row_bytes()) == 0;
}

Sample get_sample(const PairRows::Channel& channel, int x, int y) {
  return {x, y, channel.golden->get_exact_value(x, y), channel.test->get_exact_value(x, y)};
}

/// The kernel's work where either side is a uint: floats cannot tell those apart above 2^24.
Difference compare_integers(const PairRows::Channel& channel, int y, int32_t* marks) {
  Difference row;
  for (int x = channel.box.x0; x < channel.box.x1; ++x) {
    const Sample sample = get_sample(channel, x, y);
    if (sample.golden == sample.test) continue;
    marks[x - channel.box.x0] = 1;
    const double distance = std::abs(sample.golden - sample.test);
    const double error = std::isfinite(distance) ? distance : 0;
    row.add({.differing = 1,
             .box = {x, y, x + 1, y + 1},
             .non_finite = std::isfinite(distance) ? 0 : 1,
             .first_non_finite = sample,
             .largest_error = error,
             .largest = sample,
             .worst_error = error,
             .worst = sample,
             .squared_errors = error * error});
  }
  return row;
}

}  // namespace

PairRows::Part::Part(const Pairing& pairing, const PartPair& pair)
    : golden(pairing.golden, pair.golden),
      test(pairing.test, pair.test),
      same_storage(has_same_storage(golden.part(), test.part())) {
  for (const ChannelPair& channel : pair.channels) {
    golden_channels.push_back(&golden.add_channel(channel.golden));
    test_channels.push_back(&test.add_channel(channel.test));
  }
}

bool PairRows::Part::seek(int y) {
  if (golden.seek_row(y)) {  // Even an equal block is decoded, once: both may be damaged alike.
    const std::optional<std::string> stored = same_storage ? golden.read_stored_block(y) : std::nullopt;
    same_block = stored && stored == test.read_stored_block(y);
  }
  if (!same_block) test.seek_row(y);
  return same_block;
}

PairRows::PairRows(const Pairing& pairing, float tolerance)
    : kernels_(pairing.golden->runtime().kernels()),
      box_(pairing.box),
      marks_(static_cast<size_t>(box_.width() + kernel::kCell)) {
  for (const PartPair& pair : pairing.parts) {
    const Part& part = parts_.emplace_back(pairing, pair);
    const Box box = get_union(part.golden.part().data_window, part.test.part().data_window);
    for (size_t i = 0; i < pair.channels.size(); ++i)
      channels_.push_back(
          {part.golden_channels[i], part.test_channels[i], pair.channels[i].holds_ids ? 0 : tolerance, box});
  }
}

void PairRows::seek(int y) {
  y_ = y;
  auto channel = channels_.begin();
  for (Part& part : parts_) {
    for (const ChannelRows* rows : part.seek(y) ? part.golden_channels : part.test_channels) (channel++)->test = rows;
  }
}

std::span<const int32_t> PairRows::compare(std::span<Difference> differences) {
  std::ranges::fill(marks_, 0);
  for (size_t i = 0; i < channels_.size(); ++i) {
    const Channel& channel = channels_[i];
    if (!channel.box.has_row(y_)) continue;
    differences[i].values += channel.box.width();
    if (!has_same_bits(*channel.golden, *channel.test, y_)) differences[i].add(compare_channel(channel));
  }
  return std::span(marks_).first(static_cast<size_t>(box_.width()));
}

Difference PairRows::compare_channel(const Channel& channel) {
  const int left = channel.box.x0;
  int32_t* marks = marks_.data() + (left - box_.x0);
  if (channel.golden->type() == PixelType::uint || channel.test->type() == PixelType::uint)
    return compare_integers(channel, y_, marks);
  const kernel::RowDifference row =
      kernels_.compare_rows({view_floats(kernels_, *channel.golden, channel.box, y_, golden_floats_),
                             view_floats(kernels_, *channel.test, channel.box, y_, test_floats_), channel.box.width(),
                             channel.tolerance, marks});
  return {.differing = row.differing,
          .box = row.differing > 0 ? Box{left + row.begin, y_, left + row.end, y_ + 1} : Box{},
          .non_finite = row.non_finite,
          .first_non_finite = row.non_finite > 0 ? get_sample(channel, left + row.non_finite_at, y_) : Sample{},
          .largest_error = row.largest_error,
          .largest = get_sample(channel, left + row.largest_at, y_),
          .worst_error = row.worst_error,
          .worst = get_sample(channel, left + row.worst_at, y_),
          .squared_errors = row.squared_errors};
}

}  // namespace exrink
