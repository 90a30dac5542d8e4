#include "aov/encodings.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "aov/id_decoding.h"
#include "image/block_reader.h"
#include "image/float_rows.h"

namespace exrink {
namespace {

/// Decodes the block that contains a sampled row, and returns that block's rows.
RowRange seek_sampled_block(BlockReader& reader, int sixteenths) {
  const PartInfo& part = reader.part();
  const RowRange rows = part.get_block_rows(part.data_window.height() * sixteenths / 16 / part.block_rows);
  reader.seek_row(rows.begin);
  return rows;
}

std::optional<Error> find_channel_defect(std::span<const ChannelRef> channels,
                                         const std::map<ChannelRef, Error>& defects) {
  for (const ChannelRef& channel : channels) {
    if (auto error = channel.file->find_layout_error(channel.part, channel.channel)) return error;
  }
  const auto found = defects.find(channels[0]);
  return found == defects.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

IdEncoding PassEncodings::get_id_encoding(const Pass& pass) const {
  const auto found = ids.find(pass.channels[0]);
  return found == ids.end() ? IdEncoding::integer : found->second;
}

std::optional<Error> PassEncodings::find_defect(const Pass& pass) const {
  return find_channel_defect(pass.channels, defects);
}

std::optional<Error> PassEncodings::find_defect(const Cryptomatte& matte) const {
  return matte.find_id_loss().or_else([&] { return find_channel_defect(matte.ranks, defects); });
}

bool PassEncodings::seems_empty(const Pass& pass) const {
  if (nonempty_ids.contains(pass.channels[0])) return false;
  BlockReader reader(pass.channels[0].file, pass.channels[0].part);
  const ChannelRows& rows = reader.add_channel(pass.channels[0].channel);
  // A wrong guess costs only part of a run, so few blocks are sampled.
  for (const int sixteenths : std::span(kSampledSixteenths).first(2)) {
    const RowRange block = seek_sampled_block(reader, sixteenths);
    for (int y = block.begin; y < block.end; ++y) {
      for (int x = rows.window().x0; x < rows.window().x1; ++x) {
        const float value = rows.get_value(x, y);
        if (rows.type() == PixelType::uint ? value != 0 : !is_background_id(value)) return false;
      }
    }
  }
  return true;
}

void run_with_verified_encodings(const std::function<std::optional<PassEncodings>(const PassEncodings&)>& run) {
  for (std::optional<PassEncodings> encodings = PassEncodings{}; encodings;) encodings = run(*encodings);
}

// A lossy codec rings below 0.
NormalVotes::NormalVotes(const Pass& pass)
    : min_unsigned_value_(pass.channels[0].part_info().is_lossy(pass.channels[0].info()) ? -0.25F : -0.02F) {}

void NormalVotes::add_row(const std::array<const float*, 3>& axes, int width) {
  if (is_final()) return;
  int negative_count = 0;
  int lead = 0;
  for (int i = 0; i < width; ++i) {  // Without branches, so that it is vectorized.
    const float x = axes[0][i];
    const float y = axes[1][i];
    const float z = axes[2][i];
    negative_count += int{x < min_unsigned_value_} + int{y < min_unsigned_value_} + int{z < min_unsigned_value_};
    // A pixel votes for the reading that clearly has unit length. Background has length 0 in one of them.
    const float as_signed = x * x + y * y + z * z;
    const float as_unsigned = 4 * (as_signed - x - y - z) + 3;
    const float signed_error = std::abs(as_signed - 1);
    const float unsigned_error = std::abs(as_unsigned - 1);
    const int is_surface = int{as_signed > 0.01F} & int{as_unsigned > 0.01F};
    lead +=
        is_surface * (int{2 * unsigned_error + 0.02F < signed_error} - int{2 * signed_error + 0.02F < unsigned_error});
  }
  if (negative_count > 0) has_negative_ = true;
  unsigned_lead_ += lead;
}

NormalEncoding NormalVotes::get_encoding() const {
  return !has_negative_ && unsigned_lead_ > 0 ? NormalEncoding::unsigned_range : NormalEncoding::signed_range;
}

bool seems_unsigned(const Pass& pass) {
  const ChannelRef& first = pass.channels[0];
  if (std::ranges::count(pass.channels, first.part, &ChannelRef::part) < 3) return false;
  NormalVotes votes(pass);
  BlockReader reader(first.file, first.part);
  std::array<const ChannelRows*, 3> channels{};
  for (size_t axis = 0; axis < 3; ++axis) channels[axis] = &reader.add_channel(pass.channels[axis].channel);
  std::array<Scratch, 3> scratch;
  const Box& window = reader.part().data_window;
  for (const int sixteenths : kSampledSixteenths) {
    if (votes.is_final() || votes.get_encoding() == NormalEncoding::unsigned_range) break;
    const int y = seek_sampled_block(reader, sixteenths).begin;
    const auto read_axis = [&](size_t axis) {
      return view_floats(first.file->runtime().kernels(), *channels[axis], window, y, scratch[axis]);
    };
    votes.add_row({read_axis(0), read_axis(1), read_axis(2)}, window.width());
  }
  return votes.get_encoding() == NormalEncoding::unsigned_range;
}

bool is_depth_filtered_to_zero(const ChannelRef& channel) {
  constexpr int kEnoughBoundaries = 12;
  BlockReader reader(channel.file, channel.part);
  const ChannelRows& rows = reader.add_channel(channel.channel);
  int boundary_count = 0;
  int fading_count = 0;
  for (const int sixteenths : kSampledSixteenths) {
    if (boundary_count >= kEnoughBoundaries) break;
    const RowRange block = seek_sampled_block(reader, sixteenths);
    for (int y = block.begin; y < block.end; y += 4) {
      const auto get_depth = [&](int x) { return std::abs(rows.get_value(x, y)); };
      for (int x = rows.window().x0; x + 1 < rows.window().x1; ++x) {
        if ((get_depth(x) == 0) == (get_depth(x + 1) == 0)) continue;
        const int inward = get_depth(x) == 0 ? 1 : -1;
        const int first = get_depth(x) == 0 ? x + 1 : x;
        ++boundary_count;
        fading_count += get_depth(first) < 0.9F * get_depth(first + inward) ? 1 : 0;
      }
    }
  }
  return fading_count > 0 && 3 * fading_count >= boundary_count;
}

}  // namespace exrink
