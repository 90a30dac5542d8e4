#include "image/strided_image.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace exrink {
namespace {

ptrdiff_t get_sample_size(SampleType type) {
  return type == SampleType::uint8 ? 1 : type == SampleType::uint16 || type == SampleType::float16 ? 2 : 4;
}

Strides get_strides(const auto& view) {
  const ptrdiff_t size = get_sample_size(view.type);
  return view.strides.value_or(Strides{size * view.channel_count * view.width, size * view.channel_count, size});
}

template <class Sample>
void copy_samples(const std::byte* source, ptrdiff_t source_stride, std::byte* destination,
                  ptrdiff_t destination_stride, int count) {
  const auto copy = [=](auto from_stride, auto to_stride) {
    for (int x = 0; x < count; ++x) std::memcpy(destination + x * to_stride, source + x * from_stride, sizeof(Sample));
  };
  // The compiler vectorizes a loop with constant strides.
  constexpr ptrdiff_t kSize = sizeof(Sample);
  constexpr std::integral_constant<ptrdiff_t, kSize> kPacked;
  if (destination_stride != kSize) return copy(source_stride, destination_stride);
  if (source_stride == kSize) return copy(kPacked, kPacked);
  if (source_stride == 3 * kSize) return copy(std::integral_constant<ptrdiff_t, 3 * kSize>(), kPacked);
  if (source_stride == 4 * kSize) return copy(std::integral_constant<ptrdiff_t, 4 * kSize>(), kPacked);
  copy(source_stride, kPacked);
}

template <class Sample>
void write_pixels(const std::array<const std::byte*, 4>& planes, const MutableImageView& view, int y) {
  constexpr ptrdiff_t kSize = sizeof(Sample);
  const Strides strides = get_strides(view);
  std::byte* __restrict row = static_cast<std::byte*>(view.data) + y * strides.row;
  if (view.channel_count != 4 || strides.channel != kSize || strides.pixel != 4 * kSize) {
    for (int c = 0; c < view.channel_count; ++c)
      copy_samples<Sample>(planes[c], kSize, row + c * strides.channel, strides.pixel, view.width);
    return;
  }
  const auto [red, green, blue, alpha] = planes;
  for (ptrdiff_t x = 0, count = view.width; x < count; ++x) {
    std::memcpy(row + (4 * x) * kSize, red + x * kSize, kSize);
    std::memcpy(row + (4 * x + 1) * kSize, green + x * kSize, kSize);
    std::memcpy(row + (4 * x + 2) * kSize, blue + x * kSize, kSize);
    std::memcpy(row + (4 * x + 3) * kSize, alpha + x * kSize, kSize);
  }
}

template <class Sample>
void normalize_samples(const std::byte* source, ptrdiff_t stride, std::byte* destination, int count) {
  for (int x = 0; x < count; ++x) {
    Sample sample = 0;
    std::memcpy(&sample, source + x * stride, sizeof sample);
    reinterpret_cast<float*>(destination)[x] = static_cast<float>(sample) / std::numeric_limits<Sample>::max();
  }
}

}  // namespace

PixelType get_pixel_type(SampleType type) {
  return type == SampleType::uint32    ? PixelType::uint
         : type == SampleType::float16 ? PixelType::half
                                       : PixelType::float32;
}

float get_integer_max(SampleType type) {
  return type == SampleType::uint8 ? 255 : type == SampleType::uint16 ? 65535 : 0;
}

void validate_view(const ImageView& view, std::string_view name) {
  if (view.data == nullptr) throw argument_error("{}: data is null.", name);
  if (view.width < 1 || view.height < 1 || std::max(view.width, view.height) > limits::kSide ||
      int64_t{view.width} * view.height > limits::kPixels) {
    throw argument_error("{}: the size is {}x{}. Give 1 to {} pixels a side, and at most {} in all.", name, view.width,
                         view.height, limits::kSide, limits::kPixels);
  }
  if (view.channel_count < 1 || view.channel_count > 4)
    throw argument_error("{}: channel_count is {}. Give 1 to 4.", name, view.channel_count);
}

void validate_view(const MutableImageView& view, std::string_view name) {
  validate_view(ImageView{view.data, view.width, view.height, view.channel_count, view.type, view.strides}, name);
  const Strides strides = get_strides(view);
  std::array<std::pair<ptrdiff_t, int>, 3> axes = {{{std::abs(strides.row), view.height},
                                                    {std::abs(strides.pixel), view.width},
                                                    {std::abs(strides.channel), view.channel_count}}};
  std::ranges::sort(axes);
  ptrdiff_t extent = get_sample_size(view.type);
  for (const auto& [stride, count] : axes) {
    if (count > 1 && stride < extent) {
      throw argument_error("{}: the strides (row {}, pixel {}, channel {}) make samples overlap. Give them in bytes.",
                           name, strides.row, strides.pixel, strides.channel);
    }
    extent += stride * (count - 1);
  }
}

void read_view_row(const ImageView& view, int channel, int y, std::byte* destination) {
  const Strides strides = get_strides(view);
  const std::byte* source = static_cast<const std::byte*>(view.data) + y * strides.row + channel * strides.channel;
  if (view.type == SampleType::uint8) return normalize_samples<uint8_t>(source, strides.pixel, destination, view.width);
  if (view.type == SampleType::uint16)
    return normalize_samples<uint16_t>(source, strides.pixel, destination, view.width);
  if (view.type == SampleType::float16)
    return copy_samples<uint16_t>(source, strides.pixel, destination, 2, view.width);
  copy_samples<uint32_t>(source, strides.pixel, destination, 4, view.width);
}

void write_view_row(const std::array<const std::byte*, 4>& planes, const MutableImageView& view, int y) {
  view.type == SampleType::float16 ? write_pixels<uint16_t>(planes, view, y) : write_pixels<uint32_t>(planes, view, y);
}

}  // namespace exrink
