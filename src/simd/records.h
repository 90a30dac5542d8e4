// Loads one record of four 32-bit members for each lane, as one vector for each member.

#pragma once

#include <utility>

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

struct RecordLanes {
  Floats members[4];
};

#ifdef EXRINK_XSIMD_ARCH
template <class Vector, size_t... kLane>
inline auto concatenate(Vector low, Vector high, std::index_sequence<kLane...> /*lanes*/) {
  return __builtin_shufflevector(low, high, kLane...);
}

/// Returns the records of the lanes `first`, `first + 4`..., one after another.
template <int kCount, class GetRecord>
inline auto load_every_fourth(GetRecord get_record, int first) {
  if constexpr (kCount == 1) {
    using Record = float __attribute__((vector_size(16)));
    return load_bytes<Record>(get_record(first));
  } else {
    return concatenate(load_every_fourth<kCount / 2>(get_record, first),
                       load_every_fourth<kCount / 2>(get_record, first + 2 * kCount),
                       std::make_index_sequence<4 * kCount>());
  }
}

/// Within each four lanes, alternates groups of `kGroup` lanes of `a` and `b`, from their half `kHalf`.
template <size_t kGroup, size_t kHalf, size_t... kLane>
inline RawFloats interleave(RawFloats a, RawFloats b, std::index_sequence<kLane...> /*lanes*/) {
  return __builtin_shufflevector(
      a, b, (kLane / 4 * 4 + 2 * kHalf + (kGroup == 1 ? kLane % 4 / 2 : kLane % 2) + kLane / kGroup % 2 * kLanes)...);
}

/// `get_record(lane)` returns the address of a lane's record.
template <class GetRecord>
inline RecordLanes load_records(GetRecord get_record) {
  constexpr auto kAll = std::make_index_sequence<kLanes>();
  const auto load_row = [&](int first) -> RawFloats { return load_every_fourth<kLanes / 4>(get_record, first); };
  const RawFloats rows[] = {load_row(0), load_row(1), load_row(2), load_row(3)};
  const RawFloats low[] = {interleave<1, 0>(rows[0], rows[1], kAll), interleave<1, 0>(rows[2], rows[3], kAll)};
  const RawFloats high[] = {interleave<1, 1>(rows[0], rows[1], kAll), interleave<1, 1>(rows[2], rows[3], kAll)};
  return {{bit_cast_to<Floats>(interleave<2, 0>(low[0], low[1], kAll)),
           bit_cast_to<Floats>(interleave<2, 1>(low[0], low[1], kAll)),
           bit_cast_to<Floats>(interleave<2, 0>(high[0], high[1], kAll)),
           bit_cast_to<Floats>(interleave<2, 1>(high[0], high[1], kAll))}};
}
#else
template <class GetRecord>
inline RecordLanes load_records(GetRecord get_record) {
  return load_bytes<RecordLanes>(get_record(0));
}
#endif

}  // namespace
}  // namespace exrink::kernel
