#pragma once

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

/// A 3D vector in each lane.
struct Vectors {
  Floats x;
  Floats y;
  Floats z;
};

inline Vectors operator+(const Vectors& a, const Vectors& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vectors operator-(const Vectors& a, const Vectors& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vectors operator*(const Vectors& a, Floats factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline Floats dot(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Floats square(const Vectors& a) { return dot(a, a); }
inline Floats length(const Vectors& a) { return lane_sqrt(dot(a, a)); }
/// A zero vector stays zero.
inline Vectors normalize(const Vectors& a) { return a * divide(1.0F, lane_sqrt(dot(a, a) + 1e-12F)); }
inline Vectors select(Mask mask, const Vectors& if_true, const Vectors& if_false) {
  return {select(mask, if_true.x, if_false.x), select(mask, if_true.y, if_false.y),
          select(mask, if_true.z, if_false.z)};
}

/// Values at the steps `kFirst` to `kLast` along a line of pixels.
template <class T, int kFirst, int kLast>
struct Steps {
  T values[kLast - kFirst + 1];

  T& operator[](int step) { return values[step - kFirst]; }
  const T& operator[](int step) const { return values[step - kFirst]; }
};

}  // namespace
}  // namespace exrink::kernel
