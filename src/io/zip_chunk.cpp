#include "io/zip_chunk.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "io/deflate.h"
#include "simd/table.h"

namespace exrink {
namespace {

size_t bytes_in_row(const Box& box, PixelType type) {
  return static_cast<size_t>(box.width()) * static_cast<size_t>(get_byte_size(type));
}

/// Calls `visit(offset, size, destination)` for each row of each requested channel, in the order of the chunk's bytes.
template <class Visit>
void for_each_requested_row(const Box& box, std::span<const ChannelInfo> channels,
                            std::span<const ChannelTarget> targets, Visit visit) {
  size_t offset = 0;
  for (int y = box.y0; y < box.y1; ++y) {
    auto target = targets.begin();
    for (size_t channel = 0; channel < channels.size(); ++channel) {
      const size_t size = bytes_in_row(box, channels[channel].type);
      if (target != targets.end() && static_cast<size_t>(target->channel) == channel)
        visit(offset, size, (target++)->rows->mutable_at(box.x0, y));
      offset += size;
    }
  }
}

std::string raw_chunk(const Box& box, std::span<const ChannelRows* const> channels, size_t size) {
  std::string chunk;
  chunk.reserve(size);
  for (int y = box.y0; y < box.y1; ++y) {
    for (const ChannelRows* rows : channels)
      chunk.append(reinterpret_cast<const char*>(rows->at(box.x0, y)), bytes_in_row(box, rows->type()));
  }
  return chunk;
}

}  // namespace

bool unpack_chunk(const Runtime& runtime, std::span<const std::byte> stored, const Box& box,
                  std::span<const ChannelInfo> channels, std::span<const ChannelTarget> targets) {
  size_t size = 0;
  for (const ChannelInfo& channel : channels)
    size += bytes_in_row(box, channel.type) * static_cast<size_t>(box.height());
  if (stored.size() == size) {
    for_each_requested_row(box, channels, targets, [&](size_t offset, size_t count, std::byte* to) {
      std::memcpy(to, &stored[offset], count);
    });
    return true;
  }
  auto* even = runtime.get_scratch<uint8_t, struct Inflated>(size);
  if (!inflate(runtime, stored, {even, size})) return false;

  // A byte is the sum of all differences before it, so a channel that is not requested need only be summed. The biases
  // of 128 cancel in pairs, and the first byte, which has none, follows an imagined 128.
  const kernel::Table& simd = runtime.kernels();
  const auto sum = [&](const uint8_t* from, size_t count) {
    return static_cast<uint8_t>(simd.sum_bytes(from, count) + 128 * (count % 2));
  };
  const uint8_t* odd = even + size / 2;
  std::array<uint8_t, 2> previous = {128, static_cast<uint8_t>(128 + sum(even, size / 2))};
  size_t done = 0;
  for_each_requested_row(box, channels, targets, [&](size_t offset, size_t count, std::byte* to) {
    const size_t first = offset / 2;
    previous[0] += sum(even + done, first - done);
    previous[1] += sum(odd + done, first - done);
    simd.unpredict({even + first, odd + first, count / 2, previous.data(), reinterpret_cast<uint8_t*>(to)});
    done = first + count / 2;
  });
  return true;
}

std::string pack_chunk(const Runtime& runtime, const Box& box, std::span<const ChannelRows* const> channels,
                       const Compression& compression) {
  size_t size = 0;
  for (const ChannelRows* rows : channels) size += bytes_in_row(box, rows->type()) * static_cast<size_t>(box.height());
  if (compression.codec == Codec::none) return raw_chunk(box, channels, size);

  auto* even = runtime.get_scratch<uint8_t, struct Predicted>(size);
  const auto bytes = [&](const ChannelRows* rows, int x, int y) {
    return reinterpret_cast<const uint8_t*>(rows->at(x, y));
  };
  // The first odd byte follows the chunk's last even one.
  std::array<uint8_t, 2> previous = {128, bytes(channels.back(), box.x1, box.y1 - 1)[-2]};
  size_t done = 0;
  for (int y = box.y0; y < box.y1; ++y) {
    for (const ChannelRows* rows : channels) {
      const size_t pairs = bytes_in_row(box, rows->type()) / 2;
      runtime.kernels().predict({bytes(rows, box.x0, y), pairs, previous.data(), even + done, even + size / 2 + done});
      done += pairs;
    }
  }
  std::string packed = deflate(runtime, {even, size}, compression.level);
  return packed.size() < size ? std::move(packed) : raw_chunk(box, channels, size);
}

}  // namespace exrink
