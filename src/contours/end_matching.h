#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "contours/chains.h"

namespace exrink {

/// Throughout, end `2 * i` is the start of polyline `i`, and `2 * i + 1` its end.
inline constexpr size_t kNoPartner = SIZE_MAX;

/// Returns for each end the other one that has its joint.
std::vector<size_t> match_joints(std::span<const JointId> joints);

/// Sequences of polylines whose ends are partners. Each polyline is in one.
class PolylineSequences {
 public:
  /// `partners` must be mutual.
  explicit PolylineSequences(std::span<const size_t> partners);

  [[nodiscard]] size_t size() const { return sequences_.size(); }
  /// Returns the end by which sequence `index` enters each of its polylines.
  [[nodiscard]] std::span<const size_t> get_entries(size_t index) const {
    return std::span(entries_).subspan(sequences_[index].first, sequences_[index].count);
  }
  /// Whether its last polyline leads back to its first.
  [[nodiscard]] bool is_loop(size_t index) const { return sequences_[index].is_loop; }

 private:
  struct Sequence {
    size_t first;
    size_t count;
    bool is_loop;
  };

  std::vector<size_t> entries_;
  std::vector<Sequence> sequences_;
};

}  // namespace exrink
