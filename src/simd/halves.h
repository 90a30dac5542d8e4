#pragma once

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

constexpr int32_t kExponentBiasDelta = (127 - 15) << 23;  // Between the biases of float and half.
constexpr int32_t kMinNormalHalf = kExponentBiasDelta + (1 << 23);
constexpr int32_t kFloatExponent = 0x7f800000;

/// Exact for every half, a NaN's payload included.
inline Floats load_halves(const uint16_t* from) {
  const auto half = bit_cast_to<Ints>(__builtin_convertvector(load_bytes<RawHalves>(from), RawInts));
  const Ints unsigned_half = half & Ints(0x7fff);
  const Ints normal = (unsigned_half << 13) + Ints(kExponentBiasDelta);
  const Floats subnormal = to_floats(unsigned_half) * Floats(0x1p-24F);
  const Ints special = normal + Ints(kExponentBiasDelta);
  const Ints result = select(greater(unsigned_half, Ints(0x7bff)), special,
                             select(greater(unsigned_half, Ints(0x3ff)), normal, bit_cast_to<Ints>(subnormal)));
  return bit_cast_to<Floats>(result | ((half & Ints(0x8000)) << 16));
}

/// Rounds to the nearest half, ties to even. It undoes `load_halves` bit for bit.
inline void store_halves(uint16_t* to, Floats value) {
  const auto bits = bit_cast_to<Ints>(lane_abs(value));
  const Ints normal = (bits - Ints(kExponentBiasDelta) + Ints(0xfff) + ((bits >> 13) & Ints(1))) >> 13;
  // Adding 0.5 makes the float unit round at 2^-24, the step of subnormal halves.
  const Ints subnormal = bit_cast_to<Ints>(lane_abs(value) + Floats(0.5F)) & Ints(0x7ff);
  const Ints payload = (bits >> 13) & Ints(0x3ff);
  const Ints nan = Ints(0x7c00) | select(equal(payload, Ints(0)), Ints(0x200), payload);
  Ints half = select(greater(Ints(kMinNormalHalf), bits), subnormal, normal);
  half = select(greater(half, Ints(0x7c00)), Ints(0x7c00), half);
  half = select(greater(bits, Ints(kFloatExponent)), nan, half) | ((bit_cast_to<Ints>(value) >> 16) & Ints(0x8000));
  store(to, __builtin_convertvector(bit_cast_to<RawInts>(half), RawHalves));
}

inline Floats load_pixels(const void* row, PixelType type, int x) {
  return type == PixelType::half ? load_halves(static_cast<const uint16_t*>(row) + x)
                                 : load(static_cast<const float*>(row) + x);
}

inline void store_pixels(void* row, PixelType type, int x, Floats value) {
  if (type == PixelType::half) return store_halves(static_cast<uint16_t*>(row) + x, value);
  store(static_cast<float*>(row) + x, value);
}

inline void convert_to_float(const void* from, PixelType type, float* to, int count) {
  if (type == PixelType::uint) {
    for (int x = 0; x < count; ++x) to[x] = static_cast<float>(static_cast<const uint32_t*>(from)[x]);
    return;
  }
  for (int x = 0; x < count; x += kLanes) store(to + x, load_pixels(from, type, x));
}

inline void convert_to_half(const float* from, void* to, int count) {
  for (int x = 0; x < count; x += kLanes) store_pixels(to, PixelType::half, x, load(from + x));
}

}  // namespace
}  // namespace exrink::kernel
