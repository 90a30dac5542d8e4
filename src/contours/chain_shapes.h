#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "contours/chains.h"
#include "simd/fit_arguments.h"

namespace exrink {

/// The signs of the last 16 values of a sequence.
class SignHistory {
 public:
  void push_sign(bool is_positive, bool is_negative) {
    bits_ =
        (bits_ << 1U & 0xfffefffeU) | static_cast<uint32_t>(is_positive) | static_cast<uint32_t>(is_negative) << 16U;
  }
  /// Returns how often the sign changes within the last `count` values, ignoring zeros.
  [[nodiscard]] int count_reversals(int count) const;

 private:
  uint32_t bits_ = 0;  ///< The positive values in the low half, and the negative ones in the high half.
};

/// A set of the links of a batch. Link `i` joins the edgels `i - 1` and `i`.
class LinkSet {
 public:
  void reset(size_t edgel_count) { words_.assign(edgel_count / kWordBits + 4, 0); }
  void insert_if(int link, bool condition) {
    words_[static_cast<size_t>(link) / kWordBits + 1] |= static_cast<uint64_t>(condition) << link % kWordBits;
  }
  /// Returns a bit for each of the links from `index - 31` to `index + 32`, the first in bit 0.
  [[nodiscard]] uint64_t get_window(int index) const {
    const size_t first = static_cast<size_t>(index) + kWordBits - 31;
    return words_[first / kWordBits] >> first % kWordBits | words_[first / kWordBits + 1]
                                                                << 1U << (kWordBits - 1 - first % kWordBits);
  }

 private:
  static constexpr size_t kWordBits = 64;
  std::vector<uint64_t> words_;
};

/// The samples of a batch of chains, their corners and their oscillation. It is reused, so that its vectors keep their
/// capacity.
class ChainShapes {
 public:
  void analyze_batch(const ChainBatch& batch);

  [[nodiscard]] const kernel::FitSample* samples() const { return samples_.data(); }
  [[nodiscard]] Point get_position(int index) const { return {samples_[index].x, samples_[index].y}; }
  /// Returns the direction of the chain over two edgels on either side.
  [[nodiscard]] Point estimate_tangent(int index) const;
  [[nodiscard]] bool is_corner(int index) const { return traits_[index].is_corner; }
  /// Whether most of the edgels around it were measured.
  [[nodiscard]] bool is_in_measured_range(int index) const { return traits_[index].in_measured_range; }
  /// Whether the chain lies in sample noise, or oscillates like the boundary of a slightly blurred object.
  [[nodiscard]] bool is_blurred(int index) const;
  /// Whether measured edgels oscillate, as in a render with few samples. Geometry does not oscillate from pixel to
  /// pixel.
  [[nodiscard]] bool is_noisy(int index) const;

  /// Returns the range up to `radius` from `index` that has no corner and, with `stops_at_junctions`, crosses no
  /// junction.
  [[nodiscard]] kernel::FitRequest find_fit_range(int index, int radius, bool stops_at_junctions) const {
    const uint64_t barriers = corners_.get_window(index) | (stops_at_junctions ? junctions_.get_window(index) : 0);
    const int before = std::countl_zero(static_cast<uint32_t>(barriers) | 0x80000000U >> radius);
    const int after = std::countr_zero(static_cast<uint32_t>(barriers >> 32U) | 1U << radius);
    return {index, index - before, before + 1 + after};
  }

 private:
  struct Traits {
    int first;  ///< The first and the last edgel of the chain's context.
    int last;
    SignHistory x_steps;  ///< Of the links up to this edgel.
    SignHistory y_steps;
    SignHistory turns;  ///< At the edgels before this one.
    uint8_t turn_distance;
    bool in_measured_range;
    bool is_in_noise;
    bool is_corner;
  };

  void load_chain(const ChainBatch& batch, const Chain& chain);
  void find_corners(const ChainBatch& batch);
  /// Returns the vectors to edgel `index` and from it, over `distance` edgels.
  [[nodiscard]] std::pair<Point, Point> get_legs(int index, int distance) const;

  std::vector<kernel::FitSample> samples_;
  std::vector<Traits> traits_;
  std::vector<int> candidates_;
  std::vector<float> sharpness_;
  LinkSet corners_;  ///< Also those between chains.
  LinkSet junctions_;
};

}  // namespace exrink
