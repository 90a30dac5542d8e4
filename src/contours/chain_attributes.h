#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "contours/chains.h"
#include "contours/contour_point.h"

namespace exrink {

/// Decides the strength, kind and owner of each point of a chain from the edgels around it, so that none of them
/// alternates along a line. It is reused, so that its vector keeps its capacity.
class ChainAttributes {
 public:
  void load_chain(const ChainBatch& batch, const Chain& chain);

  /// Whether no effect would draw any of the chain, because it is no border and has too little evidence.
  [[nodiscard]] bool is_invisible() const;
  /// Sets all but the shape of `point`. `index` counts from the start of the chain's context.
  void fill_point(int index, ContourPoint& point) const;

 private:
  /// Sums over the edgels before one.
  struct Totals {
    float strength = 0;
    float transparency = 0;
    float owner_weight = 0;
    int silhouette_count = 0;
    int concave_count = 0;
    int owner_change_count = 0;
  };

  [[nodiscard]] const Totals& get_totals(int index) const { return totals_[std::clamp(index, 0, size_)]; }
  /// Returns the sum of a member of `Totals` over the edgels up to `radius` from `index`, and their number.
  template <class T>
  [[nodiscard]] std::pair<T, int> compute_sum(T Totals::* member, int index, int radius) const {
    const int first = std::max(index - radius, 0);
    const int end = std::min(index + radius + 1, size_);
    return {totals_[end].*member - totals_[first].*member, end - first};
  }
  [[nodiscard]] float compute_mean(float Totals::* member, int index, int radius) const {
    const auto [sum, count] = compute_sum(member, index, radius);
    return sum / static_cast<float>(count);
  }
  [[nodiscard]] bool has_majority(int Totals::* member, int index, int radius) const {
    const auto [sum, count] = compute_sum(member, index, radius);
    return 2 * sum > count;
  }
  [[nodiscard]] float compute_opacity(int index) const;
  [[nodiscard]] bool has_minority_owner(int index) const;
  [[nodiscard]] float find_inverse_depth(int index) const;

  std::span<const Edgel* const> chain_;
  int size_ = 0;
  std::vector<Totals> totals_;
  float confidence_ = 1;  ///< Less than 1 for a short chain.
};

}  // namespace exrink
