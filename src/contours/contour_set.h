#pragma once

#include <array>
#include <span>
#include <vector>

#include "contours/chains.h"
#include "contours/contour_point.h"

namespace exrink {

/// The parts of the contours that lie in one band, as polylines. Two parts with the same joint share their point there.
struct ContourSet {
  struct Part {
    size_t end;                     ///< Of its range of `points`.
    std::array<JointId, 2> joints;  ///< At its first and its last point.
  };

  std::vector<ContourPoint> points;
  std::vector<Part> parts;

  [[nodiscard]] std::span<const ContourPoint> operator[](size_t index) const {
    const size_t begin = index == 0 ? 0 : parts[index - 1].end;
    return std::span(points).subspan(begin, parts[index].end - begin);
  }
  [[nodiscard]] size_t size() const { return parts.size(); }
  void clear() {
    points.clear();
    parts.clear();
  }
};

/// The contours of one source.
struct Contours {
  const BandBuffer<ContourSet>* sets = nullptr;
  const EdgeMap* edges = nullptr;  ///< The points refer to its edgels.
  const LinkMap* links = nullptr;

  /// Returns the inputs of a stage that reads the set of its own band, and edgels up to `row_count` rows from it.
  [[nodiscard]] std::vector<Input> list_inputs(int row_count) const {
    return {sets, {edges, {row_count, row_count}}, {links, {row_count, row_count}}};
  }
};

/// Adds the stages that detect, link and trace edges, once for each distinct source.
class ContourCache {
 public:
  explicit ContourCache(Pipeline& pipeline) : pipeline_(pipeline) {}

  Contours request_contours(const EdgeSource& source);

 private:
  Pipeline& pipeline_;
  std::vector<std::pair<EdgeSource, Contours>> entries_;
};

}  // namespace exrink
