#include "compare/report_tiles.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include "io/deflate.h"

namespace exrink {
namespace {

std::string encode_base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; ++i) bits = bits << 8U | (i < count ? static_cast<uint8_t>(bytes[at + i]) : 0U);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[(bits >> (18 - 6 * i)) & 63U] : '=';
  }
  return text;
}

}  // namespace

TileEncoder::TileEncoder(const Runtime& runtime, ReportTile& tile, std::vector<size_t> channels)
    : runtime_(runtime),
      tile_(tile),
      channels_(std::move(channels)),
      width_(ceil_div(tile.area.width(), tile.step)),
      marks_(width_, -1),
      values_(2 * channels_.size() * width_) {}

void TileEncoder::add_row(const PairRows& rows, int y, std::span<const float> marks, int left) {
  constexpr size_t kPieceBytes = 1U << 20U;
  const Box& area = tile_.area;
  if (!area.has_row(y)) return;
  for (int x = area.x0; x < area.x1; ++x) {
    const size_t column = (x - area.x0) / tile_.step;
    const auto mark = static_cast<int>(std::lround(marks[x - left] * 255));
    if (mark <= marks_[column]) continue;
    marks_[column] = mark;
    for (size_t index = 0; index < channels_.size(); ++index) {
      const PairRows::Channel& channel = rows.channels()[channels_[index]];
      const auto get_bits = [&](const ChannelRows* image) {
        return channel.is_uint() ? static_cast<uint32_t>(image->get_exact_value(x, y))
                                 : std::bit_cast<uint32_t>(image->get_value(x, y));
      };
      const uint32_t golden = values_[2 * index * width_ + column] = get_bits(channel.golden);
      values_[(2 * index + 1) * width_ + column] = get_bits(channel.test) ^ golden;
    }
  }
  const bool is_last = y + 1 == area.y1;
  if ((y + 1 - area.y0) % tile_.step == 0 || is_last) append_row();
  if (pending_.size() >= kPieceBytes || is_last)
    deflated_ += deflate_piece(runtime_, std::exchange(pending_, {}), is_last);
  if (is_last) tile_.data = encode_base64(deflated_);
}

void TileEncoder::append_row() {
  for (int& mark : marks_) pending_.push_back(static_cast<uint8_t>(std::exchange(mark, -1)));
  for (const auto run : values_ | std::views::chunk(static_cast<ptrdiff_t>(width_))) {
    for (const unsigned shift : {0U, 8U, 16U, 24U})
      pending_.append_range(
          run | std::views::transform([=](uint32_t value) { return static_cast<uint8_t>(value >> shift); }));
  }
}

}  // namespace exrink
