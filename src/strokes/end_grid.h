#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "image/point.h"

namespace exrink {

/// Finds the ends of curves near a point, in constant time.
class EndGrid {
 public:
  /// The greatest distance at which `find_near` finds every end.
  static constexpr float kRadius = 4;

  /// An end without a position is never found.
  explicit EndGrid(std::span<const std::optional<Point>> positions);

  /// Returns the ascending indices of the ends within `kRadius` of `position`, and of some more.
  [[nodiscard]] std::span<const uint32_t> find_near(Point position) const {
    const size_t bucket = get_bucket(position);
    return std::span(indices_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
  }

 private:
  /// Distant cells may share a bucket, so that the memory follows the number of ends.
  [[nodiscard]] size_t get_bucket(Point position) const {
    constexpr size_t kRowStride = 1571;
    constexpr float kBias = 1024;  // Truncation then rounds down.
    const auto get_cell = [](float coordinate) {
      return static_cast<size_t>(static_cast<int64_t>(coordinate * (0.5F / kRadius) + kBias));
    };
    return (get_cell(position.y) * kRowStride + get_cell(position.x)) & bucket_mask_;
  }

  size_t bucket_mask_;
  std::vector<uint32_t> starts_;  ///< Of each bucket in `indices_`.
  std::vector<uint32_t> indices_;
};

}  // namespace exrink
