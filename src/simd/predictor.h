#pragma once

#include <utility>

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

inline uint8_t sum_bytes(const uint8_t* bytes, size_t count) {
  uint8_t sum = 0;
  for (size_t i = 0; i < count; ++i) sum = static_cast<uint8_t>(sum + bytes[i]);
  return sum;
}

/// Wider vectors shift across their halves too slowly for a prefix sum.
constexpr size_t kVectorBytes = 16;
using Bytes = uint8_t __attribute__((vector_size(kVectorBytes)));

/// Integrates a stream of biased differences, one vector at a time.
template <size_t... kByte>
class PrefixSums {
 public:
  /// The biases of 128 cancel in pairs, so only the sums at even indices have one.
  PrefixSums(uint8_t previous, std::index_sequence<kByte...> /*bytes*/)
      : carry_(Bytes{(kByte % 2 == 0 ? 128 : 0)...} + previous) {}

  Bytes integrate(const uint8_t* differences) {
    const Bytes sums = add_shifted<8>(add_shifted<4>(add_shifted<2>(add_shifted<1>(load_bytes<Bytes>(differences)))));
    const Bytes result = sums + carry_;
    carry_ += sums[kVectorBytes - 1];
    return result;
  }
  [[nodiscard]] uint8_t get_last() const { return carry_[kVectorBytes - 1]; }

 private:
  template <size_t kShift>
  static Bytes add_shifted(Bytes bytes) {
    return bytes + __builtin_shufflevector(Bytes{}, bytes, (kVectorBytes - kShift + kByte)...);
  }

  Bytes carry_;
};

/// Alternates the bytes of `even` and `odd`, from index `kFirst`.
template <size_t kFirst, size_t... kByte>
inline Bytes interleave_bytes(Bytes even, Bytes odd, std::index_sequence<kByte...> /*bytes*/) {
  return __builtin_shufflevector(even, odd, (kFirst + kByte / 2 + kByte % 2 * kVectorBytes)...);
}

inline void unpredict(const Unpredict& arguments) {
  const Unpredict a = arguments;
  constexpr auto kBytes = std::make_index_sequence<kVectorBytes>();
  PrefixSums even_sums(a.previous[0], kBytes);
  PrefixSums odd_sums(a.previous[1], kBytes);
  size_t i = 0;
  for (; kLanes > 1 && i + kVectorBytes <= a.pairs; i += kVectorBytes) {
    const Bytes even = even_sums.integrate(a.even + i);
    const Bytes odd = odd_sums.integrate(a.odd + i);
    store(a.bytes + 2 * i, interleave_bytes<0>(even, odd, kBytes));
    store(a.bytes + 2 * i + kVectorBytes, interleave_bytes<kVectorBytes / 2>(even, odd, kBytes));
  }
  uint8_t even = even_sums.get_last();
  uint8_t odd = odd_sums.get_last();
  for (; i < a.pairs; ++i) {
    a.bytes[2 * i] = even = static_cast<uint8_t>(even + a.even[i] + 128);
    a.bytes[2 * i + 1] = odd = static_cast<uint8_t>(odd + a.odd[i] + 128);
  }
  a.previous[0] = even;
  a.previous[1] = odd;
}

inline void predict(const Predict& arguments) {
  const uint8_t* __restrict bytes = arguments.bytes;
  uint8_t* __restrict even = arguments.even;
  uint8_t* __restrict odd = arguments.odd;
  const size_t pairs = arguments.pairs;
  even[0] = static_cast<uint8_t>(bytes[0] - arguments.previous[0] + 128);
  odd[0] = static_cast<uint8_t>(bytes[1] - arguments.previous[1] + 128);
  for (size_t i = 1; i < pairs; ++i) {
    even[i] = static_cast<uint8_t>(bytes[2 * i] - bytes[2 * i - 2] + 128);
    odd[i] = static_cast<uint8_t>(bytes[2 * i + 1] - bytes[2 * i - 1] + 128);
  }
  __builtin_memcpy(arguments.previous, bytes + 2 * pairs - 2, 2);
}

}  // namespace
}  // namespace exrink::kernel
