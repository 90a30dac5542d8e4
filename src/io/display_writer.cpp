#include "io/display_writer.h"

#include <array>
#include <cmath>
#include <numeric>

#include <algorithm>
#include <cstring>
#include <ranges>
#include "image/float_rows.h"
#include "io/chunk_grid.h"
#include "simd/table.h"

namespace exrink {

namespace {

/// Returns the 8-bit sRGB value of each half. It does not depend on the instruction set of `kernels`.
const std::vector<uint8_t>& get_srgb_table(const kernel::Table& kernels) {
  static const std::vector<uint8_t> kTable = [&] {
    constexpr int kCount = 1 << 16;
    std::vector<uint16_t> halves(kCount + kRowSlack);
    std::ranges::iota(halves, uint16_t{0});
    std::vector<float> values(halves.size());
    kernels.convert_to_float(halves.data(), PixelType::half, values.data(), kCount);
    kernels.encode_srgb(values.data(), kCount);
    std::vector<uint8_t> samples(3 * halves.size());
    kernels.quantize(
        {{values.data(), values.data(), values.data(), values.data()}, 3, 1, false, kCount, samples.data()});
    return samples | std::views::stride(3) | std::ranges::to<std::vector>();
  }();
  return kTable;
}

/// Converts an opaque row of halves to 8-bit sRGB by a table, which is several times faster than the curve. Returns
/// false for any other row.
bool convert_by_table(const kernel::Table& kernels, const DisplayImage& image, int channel_count, int y,
                      uint8_t* samples) {
  constexpr uint16_t kHalfOne = 0x3c00;
  constexpr int64_t kMinPixels = 1 << 17;  // Fewer do not repay the table.
  const Box row{image.window.x0, y, image.window.x1, y + 1};
  const auto is_whole_half_row = [&](const ChannelRows* rows) {
    return rows->type() == PixelType::half && get_intersection(rows->window(), row) == row;
  };
  if (image.bits != 8 || image.transform.view || !image.transform.primaries.is_identity() ||
      image.window.area() < kMinPixels || !std::ranges::all_of(image.rgba, is_whole_half_row))
    return false;
  const auto get_halves = [&](size_t c) {
    return std::span(reinterpret_cast<const uint16_t*>(image.rgba[c]->at(row.x0, y)), row.width());
  };
  if (std::ranges::count(get_halves(3), kHalfOne) != row.width()) return false;
  const uint8_t* table = get_srgb_table(kernels).data();
  for (const auto [red, green, blue] : std::views::zip(get_halves(0), get_halves(1), get_halves(2))) {
    const std::array<uint8_t, 4> pixel = {table[red], table[green], table[blue], 255};
    channel_count == 4 ? std::memcpy(samples, pixel.data(), 4) : std::memcpy(samples, pixel.data(), 3);
    samples += channel_count;
  }
  return true;
}

}  // namespace

DisplayWriter::DisplayWriter(const Runtime& runtime, const std::string& path, DisplayImage image, Alpha alpha)
    : runtime_(runtime), file_(path, image.durability), image_(std::move(image)), alpha_(alpha) {}

std::pair<uint16_t, uint16_t> DisplayWriter::get_pixel_densities() const {
  constexpr int kHorizontal = 3960;  // Has the denominators of the video standards' ratios as factors.
  const auto vertical = static_cast<int>(std::lround(kHorizontal * image_.pixel_aspect_ratio));
  const int divisor = std::gcd(kHorizontal, vertical);
  return {static_cast<uint16_t>(kHorizontal / divisor), static_cast<uint16_t>(vertical / divisor)};
}

std::vector<EncodedChunk> DisplayWriter::encode(RowRange rows) const {
  std::vector<EncodedChunk> chunks;
  for_chunks_ending_in(image_.window, kBandRows, rows, [&](int index, const Box& box) {
    const size_t size = row_bytes() * static_cast<size_t>(box.height());
    auto* samples = runtime_.get_scratch<uint8_t, struct Samples>(size);
    for (int y = box.y0; y < box.y1; ++y)
      convert_display_row(runtime_, image_, alpha_, y, samples + row_bytes() * static_cast<size_t>(y - box.y0));
    chunks.push_back({.index = index});
    encode_strip({samples, size}, chunks.back());
  });
  return chunks;
}

void convert_display_row(const Runtime& runtime, const DisplayImage& image, DisplayWriter::Alpha alpha, int y,
                         uint8_t* samples) {
  const int channel_count = DisplayWriter::count_channels(image, alpha);
  const kernel::Table& simd = runtime.kernels();
  if (convert_by_table(simd, image, channel_count, y, samples)) return;
  const int width = image.window.width();
  auto& scratch = runtime.get_thread_local<std::array<Scratch, 4>, DisplayWriter>();
  std::array<float*, 4> rgba{};
  for (size_t c = 0; c < 4; ++c) {
    rgba[c] = scratch[c].get<float>(static_cast<size_t>(width));
    read_floats(simd, *image.rgba[c], image.window, y, rgba[c]);
  }
  if (channel_count == 4) simd.unpremultiply(rgba.data(), width);
  for (size_t c = 0; c < 3 && channel_count == 3 && image.white_backdrop; ++c) {
    for (int x = 0; x < width; ++x) rgba[c][x] += 1 - rgba[3][x];
  }
  const DisplayTransform& transform = image.transform;
  if (!transform.primaries.is_identity()) transform.primaries.apply({rgba[0], rgba[1], rgba[2]}, width);
  if (transform.view) {
    transform.view({rgba[0], rgba[1], rgba[2]}, width);
  } else {
    for (size_t c = 0; c < 3; ++c) simd.encode_srgb(rgba[c], width);
  }
  simd.quantize({{rgba[0], rgba[1], rgba[2], rgba[3]},
                 channel_count,
                 image.bits / 8,
                 channel_count == 4 && alpha == DisplayWriter::Alpha::associated,
                 width,
                 samples});
}

std::unique_ptr<ImageSink> create_display_image(const Runtime& runtime, const std::string& path,
                                                const DisplayImage& image, const std::string& fingerprint) {
  const Format format = detect_format(path);
  if (format == Format::png) return create_png(runtime, path, image, fingerprint);
  return format == Format::jpeg ? create_jpeg(runtime, path, image, fingerprint)
                                : create_tiff(runtime, path, image, fingerprint);
}

}  // namespace exrink
