#include "strokes/end_grid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace exrink {
namespace {

/// One for each cell of a 16K frame.
constexpr size_t kMaxBuckets = 1U << 21U;

}  // namespace

EndGrid::EndGrid(std::span<const std::optional<Point>> positions)
    : bucket_mask_(std::bit_ceil(std::min(8 * positions.size() + 8, kMaxBuckets)) - 1), starts_(bucket_mask_ + 2) {
  // A counting sort, which fills each bucket from its end.
  const auto for_each_entry = [&](auto visit) {
    constexpr std::array<Point, 4> kCorners = {{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    for (size_t index = positions.size(); index-- > 0;) {
      if (!positions[index]) continue;
      for (const Point corner : kCorners) visit(get_bucket(*positions[index] + corner * kRadius), index);
    }
  };
  for_each_entry([&](size_t bucket, size_t /*index*/) { ++starts_[bucket]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  indices_.resize(starts_.back());
  for_each_entry([&](size_t bucket, size_t index) { indices_[--starts_[bucket]] = static_cast<uint32_t>(index); });
}

}  // namespace exrink
