// The input's first bytes give a chunk's shape and the instruction set. The rest is used as the stored chunk, and then
// as its pixels, which must round-trip through packing and unpacking.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/zip_chunk.h"
#include "simd/dispatch.h"
#include "target.h"

namespace exrink::fuzz {
namespace {

enum ShapeByte { kWidth, kHeight, kChannelCount, kTypeBits, kExpectedBits, kSimd, kShapeBytes };

void fill_cyclically(ChannelRows& rows, std::string_view bytes, size_t& next) {
  for (int y = rows.window().y0; y < rows.window().y1; ++y) {
    for (std::byte& byte : std::span(rows.mutable_row(y), rows.row_bytes()))
      byte = static_cast<std::byte>(bytes[next++ % bytes.size()]);
  }
}

}  // namespace

void run_input(std::string_view input) {
  if (input.size() <= kShapeBytes) return;
  const auto shape = [&](ShapeByte byte) { return int{static_cast<uint8_t>(input[byte])}; };
  const std::string_view body = input.substr(kShapeBytes);
  static const std::vector<std::string> kSimdNames = list_available_simd();
  const Runtime runtime(1, find_kernels(kSimdNames[shape(kSimd) % kSimdNames.size()]));

  const Box box{-3, -5, -2 + shape(kWidth) % 80, -4 + shape(kHeight) % 16};
  const int count = 1 + shape(kChannelCount) % 8;
  Arena arena;
  std::vector<ChannelInfo> channels;
  std::vector<ChannelRows> originals;
  std::vector<ChannelRows> decoded;
  for (int channel = 0; channel < count; ++channel) {
    const PixelType type = (shape(kTypeBits) >> channel & 1) != 0 ? PixelType::float32 : PixelType::half;
    channels.push_back({"", type});
    originals.emplace_back(arena, box, type, box.height());
    decoded.emplace_back(arena, box, type, box.height());
  }
  std::vector<const ChannelRows*> sources;
  std::vector<ChannelTarget> targets;
  size_t next = 0;
  for (int channel = 0; channel < count; ++channel) {
    fill_cyclically(originals[channel], body, next);
    sources.push_back(&originals[channel]);
    if ((shape(kExpectedBits) >> channel & 1) != 0) targets.push_back({channel, &decoded[channel]});
  }

  static_cast<void>(unpack_chunk(runtime, std::as_bytes(std::span(body)), box, channels, targets));

  const std::string packed = pack_chunk(runtime, box, sources, {});
  require(unpack_chunk(runtime, std::as_bytes(std::span(packed)), box, channels, targets), "a packed chunk unpacks");
  for (const auto& [channel, rows] : targets) {
    for (int y = box.y0; y < box.y1; ++y)
      require(std::memcmp(rows->row(y), originals[channel].row(y), rows->row_bytes()) == 0,
              "pixels round-trip bit for bit");
  }
}

}  // namespace exrink::fuzz
