#pragma once

// The vector types of the instruction set that this translation unit is compiled for, or scalars for the
// scalar build. Every operation here rounds identically on all of them, which rules out min, max, fma and estimates.

#include <cstdint>
#include <initializer_list>

#include "simd/arguments.h"

#ifdef EXRINK_XSIMD_ARCH
#include <xsimd/xsimd.hpp>
#endif

namespace exrink::kernel {
namespace {

#ifdef EXRINK_XSIMD_ARCH
using Floats = xsimd::batch<float, xsimd::EXRINK_XSIMD_ARCH>;
using Ints = xsimd::batch<int32_t, xsimd::EXRINK_XSIMD_ARCH>;

/// A wrapper, because xsimd 8 negates a mask by comparing it with another, which takes five instructions on AVX.
struct Mask {
  using Native = xsimd::batch_bool<float, xsimd::EXRINK_XSIMD_ARCH>;

  Mask() = default;
  Mask(Native native) : lanes(native) {}  // NOLINT(google-explicit-constructor)
  friend Mask operator&&(Mask a, Mask b) { return a.lanes & b.lanes; }
  friend Mask operator||(Mask a, Mask b) { return a.lanes | b.lanes; }
  friend Mask operator!(Mask mask) { return ~mask.lanes; }

  Native lanes;
};

inline bool any(Mask mask) { return xsimd::any(mask.lanes); }
inline Floats select(Mask mask, Floats if_true, Floats if_false) {
  return xsimd::select(mask.lanes, if_true, if_false);
}
#ifdef __aarch64__  // Some versions of xsimd only estimate these two on NEON.
inline Floats lane_sqrt(Floats value) { return vsqrtq_f32(value); }
inline Floats divide(Floats a, Floats b) { return vdivq_f32(a, b); }
#else
inline Floats lane_sqrt(Floats value) { return xsimd::sqrt(value); }
inline Floats divide(Floats a, Floats b) { return a / b; }
#endif
#else
using Floats = float;
using Ints = int32_t;
using Mask = bool;

inline bool any(Mask mask) { return mask; }
inline Floats select(Mask mask, Floats if_true, Floats if_false) { return mask ? if_true : if_false; }
inline Floats lane_sqrt(Floats value) { return __builtin_sqrtf(value); }
inline Floats divide(Floats a, Floats b) { return a / b; }
#endif

constexpr int kLanes = sizeof(Floats) / 4;
constexpr float kInfinity = __builtin_huge_valf();

/// The compiler's own vectors, for the conversions that xsimd 8 lacks.
using RawFloats = float __attribute__((vector_size(4 * kLanes)));
using RawInts = int32_t __attribute__((vector_size(4 * kLanes)));
using RawHalves = uint16_t __attribute__((vector_size(2 * kLanes)));

template <class To, class From>
inline To bit_cast_to(From from) {
  return __builtin_bit_cast(To, from);
}

template <class Vector>
inline Vector load_bytes(const void* from) {
  Vector vector;
  __builtin_memcpy(static_cast<void*>(&vector), from, sizeof vector);
  return vector;
}

inline Floats load(const float* from) { return bit_cast_to<Floats>(load_bytes<RawFloats>(from)); }
inline Ints load(const int32_t* from) { return bit_cast_to<Ints>(load_bytes<RawInts>(from)); }
inline Ints load(const uint32_t* from) { return bit_cast_to<Ints>(load_bytes<RawInts>(from)); }

/// An unaligned store. It is an object because argument-dependent lookup would prefer xsimd's aligned `store` to a
/// function.
// NOLINTNEXTLINE(readability-identifier-naming)
constexpr auto store = [](void* to, auto vector) { __builtin_memcpy(to, &vector, sizeof vector); };

inline Ints select(Mask mask, Ints if_true, Ints if_false) {
  return bit_cast_to<Ints>(select(mask, bit_cast_to<Floats>(if_true), bit_cast_to<Floats>(if_false)));
}
inline Floats select_or_zero(Mask mask, Floats value) { return select(mask, value, Floats(0.0F)); }
inline Mask broadcast_mask(bool value) { return Floats(value ? 1.0F : 0.0F) > Floats(0.0F); }
inline Mask select_mask(Mask mask, Mask if_true, Mask if_false) { return (mask && if_true) || (!mask && if_false); }
inline Mask logical_xor(Mask a, Mask b) { return (a || b) && !(a && b); }

inline Mask equal(Ints a, Ints b) { return bit_cast_to<Mask>(a == b); }
inline Mask greater(Ints a, Ints b) { return bit_cast_to<Mask>(a > b); }
inline Mask greater_unsigned(Ints a, Ints b) { return greater(a ^ Ints(INT32_MIN), b ^ Ints(INT32_MIN)); }
inline Mask has_bits(Ints mask, int32_t bits) { return equal(mask & Ints(bits), Ints(bits)); }
inline Ints broadcast_id(uint32_t id) { return Ints(static_cast<int32_t>(id)); }

/// Both return `b` where either operand is NaN. In this form, the compiler finds x86's instructions for that.
inline Floats lane_min(Floats a, Floats b) {
  const auto first = bit_cast_to<RawFloats>(a);
  const auto second = bit_cast_to<RawFloats>(b);
  return bit_cast_to<Floats>(first < second ? first : second);
}
inline Floats lane_max(Floats a, Floats b) {
  const auto first = bit_cast_to<RawFloats>(a);
  const auto second = bit_cast_to<RawFloats>(b);
  return bit_cast_to<Floats>(first > second ? first : second);
}
inline Floats lane_clamp(Floats value, Floats low, Floats high) { return lane_min(lane_max(value, low), high); }
/// Clamps to 0 to 1; NaN gives 0.
inline Floats saturate(Floats value) { return lane_min(lane_max(value, Floats(0.0F)), Floats(1.0F)); }
inline Floats lane_abs(Floats value) { return bit_cast_to<Floats>(bit_cast_to<Ints>(value) & Ints(INT32_MAX)); }

inline Floats to_floats(Ints value) {
  return bit_cast_to<Floats>(__builtin_convertvector(bit_cast_to<RawInts>(value), RawFloats));
}
/// Rounds toward zero; the value must fit.
inline Ints to_ints(Floats value) {
  return bit_cast_to<Ints>(__builtin_convertvector(bit_cast_to<RawFloats>(value), RawInts));
}

/// The values of a vector's lanes.
template <class T>
struct Lanes {
  template <class Vector>
  explicit Lanes(Vector vector) {
    store(values, vector);
  }

  T values[kLanes];
};

/// Returns a word in which bit `i` is lane `i` of `mask`.
inline uint32_t get_lane_bits(Mask mask) {
  const Lanes<uint32_t> lanes(select(mask, Ints(1), Ints(0)));
  uint32_t bits = 0;
  for (int lane = 0; lane < kLanes; ++lane) bits |= lanes.values[lane] << lane;
  return bits;
}

/// Returns x, x + 1, x + 2...
inline Floats get_column_indices(int x) {
  static constexpr float kLaneIndices[kCell] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kLaneIndices) + Floats(static_cast<float>(x));
}

inline int count_cells(int width) { return (width + kCell - 1) / kCell; }

/// Zeroes an empty cell of `ink` and marks it as inked. Does nothing to other cells.
inline void initialize_cell(const InkRow& ink, int cell) {
  if (ink.touched[cell] != kEmptyCell) return;
  ink.touched[cell] = kInkedCell;
  for (float* plane : {ink.alpha, ink.rgb[0], ink.rgb[1], ink.rgb[2]}) {
    if (plane != nullptr) __builtin_memset(plane + cell * kCell, 0, kCell * sizeof(float));
  }
}

}  // namespace
}  // namespace exrink::kernel
