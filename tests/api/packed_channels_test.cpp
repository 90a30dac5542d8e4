#include "api/packed_channels.h"

#include <doctest/doctest.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <ranges>
#include <span>

#include "support/test_runtime.h"

namespace exrink::test {
namespace {

/// Noise in the upper rows, which does not compress, and a gradient below.
std::byte make_byte(size_t channel, ptrdiff_t index, int y) {
  const size_t value = channel + static_cast<size_t>(index) * 7 + static_cast<size_t>(y) * 1013;
  return static_cast<std::byte>(y < 30 ? value * value * value / 977 : value / 64);
}

/// Returns how many bytes in the frame come out of `retain_packed` as they went in.
int count_retained_bytes(const Box& frame, const Box& window) {
  Pipeline pipeline(get_test_runtime(), frame);
  std::array<ChannelRows*, 4> channels{};
  Stage source{"source"};
  for (auto [index, channel] : std::views::enumerate(channels)) {
    channel = &pipeline.create_buffer<ChannelRows>(window, index == 1 ? PixelType::float32 : PixelType::half);
    source.outputs.push_back({.buffer = channel, .origin = frame.y0});
  }
  const auto for_each_row = [&](int band, auto visit) {
    const RowRange rows =
        get_intersection(pipeline.get_file_rows(band), get_row_range(get_intersection(window, frame)));
    for (int y = rows.begin; y < rows.end; ++y) {
      for (size_t channel = 0; channel < channels.size(); ++channel) visit(channel, y);
    }
  };
  source.run = [&](int band) {
    for_each_row(band, [&](size_t channel, int y) {
      const std::span row(channels[channel]->mutable_row(y), channels[channel]->row_bytes());
      for (auto [index, byte] : std::views::enumerate(row)) byte = make_byte(channel, index, y);
    });
  };
  pipeline.add_stage(source);
  auto& barrier = pipeline.create_band_buffer<int>();
  pipeline.add_stage({"whole", {}, {{&barrier}}, [](int) {}, StageOrder::whole_frame});

  const RgbaRows retained = retain_packed(pipeline, {channels[0], channels[1], channels[2], channels[3]}, 0);
  REQUIRE(retained[0] != channels[0]);
  std::atomic<int> count = 0;
  const auto compare = [&](int band) {
    for_each_row(band, [&](size_t channel, int y) {
      const ptrdiff_t offset = channels[channel]->window().x0 - retained[channel]->window().x0;
      const std::span row(retained[channel]->row(y), retained[channel]->row_bytes());
      for (const auto [index, byte] : std::views::enumerate(row))
        count += byte == make_byte(channel, index - offset * get_byte_size(channels[channel]->type()), y) ? 1 : 0;
    });
  };
  pipeline.add_stage({"compare", {retained.begin(), retained.end()}, {}, compare});
  pipeline.run();
  return count;
}

TEST_CASE("packed channels keep every byte, wherever their window lies in the frame") {
  constexpr int kBytesPerPixel = 10;
  constexpr Box kFrame{-5, -9, 70, 240};
  for (const Box& window : {kFrame, Box{3, 12, 50, 201}, Box{-20, -30, 90, 300}}) {
    const Box visible = get_intersection(window, kFrame);
    CHECK(count_retained_bytes(kFrame, window) == visible.width() * visible.height() * kBytesPerPixel);
  }
}

}  // namespace
}  // namespace exrink::test
