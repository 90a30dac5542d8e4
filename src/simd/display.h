#pragma once

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

inline void unpremultiply(float* const rgba[4], int count) {
  for (int x = 0; x < count; x += kLanes) {
    const Floats alpha = load(rgba[3] + x);
    const Mask partial = alpha > Floats(0.0F) && alpha < Floats(1.0F);
    if (!any(partial)) continue;
    for (int c = 0; c < 3; ++c)
      store(rgba[c] + x, select(partial, divide(load(rgba[c] + x), alpha), load(rgba[c] + x)));
  }
}

inline void encode_srgb(float* values, int count) {
  const Floats toe(0.0031308F);
  for (int x = 0; x < count; x += kLanes) {
    const Floats linear = saturate(load(values + x));
    // v^(1/2.4) is v^(1/4) times the cube root of v^(1/2). Two of Halley's steps take that root to a float's precision.
    const Floats half_power = lane_sqrt(lane_max(linear, toe));
    const Floats quarter_power = lane_sqrt(half_power);
    Floats cube_root = Floats(0.25F) + Floats(0.75F) * quarter_power;
    for (int step = 0; step < 2; ++step) {
      const Floats cube = cube_root * cube_root * cube_root;
      cube_root = cube_root * divide(cube + half_power + half_power, cube + cube + half_power);
    }
    store(values + x,
          select(linear > toe, Floats(1.055F) * quarter_power * cube_root - Floats(0.055F), Floats(12.92F) * linear));
  }
}

template <class Sample, int kChannels>
inline void quantize_as(const Quantize& arguments) {
  const Quantize a = arguments;
  constexpr int kBlockSize = 16 * kCell;
  const Floats max_value(sizeof(Sample) == 1 ? 255.0F : 65535.0F);
  for (int first = 0; first < a.count; first += kBlockSize) {
    const int count = a.count - first < kBlockSize ? a.count - first : kBlockSize;
    int32_t planes[kChannels][kBlockSize];
    for (int c = 0; c < kChannels; ++c) {
      for (int x = 0; x < count; x += kLanes) {
        Floats value = saturate(load(a.rgba[c] + first + x));
        const Floats alpha = saturate(load(a.rgba[3] + first + x));
        if (a.premultiply && c < 3) value = select(alpha > Floats(0.0F), value * alpha, value);
        store(planes[c] + x, to_ints(value * max_value + Floats(0.5F)));
      }
    }
    Sample* pixels = static_cast<Sample*>(a.pixels) + first * kChannels;
    for (int x = 0; x < count; ++x) {
      for (int c = 0; c < kChannels; ++c) pixels[x * kChannels + c] = static_cast<Sample>(planes[c][x]);
    }
  }
}

inline void quantize(const Quantize& a) {
  if (a.bytes == 1) return a.channels == 3 ? quantize_as<uint8_t, 3>(a) : quantize_as<uint8_t, 4>(a);
  return a.channels == 3 ? quantize_as<uint16_t, 3>(a) : quantize_as<uint16_t, 4>(a);
}

}  // namespace
}  // namespace exrink::kernel
