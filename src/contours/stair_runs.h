#pragma once

#include <array>
#include <optional>

#include "contours/links.h"

namespace exrink {

/// Links that `StairRuns` follows in either direction.
inline constexpr int kMaxRunLinks = 60;

/// Without filtered passes, a nearly horizontal or vertical line appears as long runs of edgels in one row or column,
/// too long for a fit to span. This class interpolates such an edgel's offset between the steps at the ends of its run.
class StairRuns {
 public:
  /// It follows no link outside `rows`, and `links` must extend `kMaxLinkRows` beyond those.
  StairRuns(const LinkWindow& links, RowRange rows) : links_(links), rows_(rows) {}
  /// Returns nullopt on a short run. Consecutive edgels of a contour reuse the cached run.
  std::optional<float> find_offset(const Edgel& edgel);

 private:
  struct End {
    float position = 0;  ///< Along the run.
    float offset = 0;    ///< The line's offset there from the midpoint of the pairs.
    bool is_known = false;
  };

  [[nodiscard]] End find_end(const Edgel& start, size_t side) const;

  const LinkWindow& links_;
  RowRange rows_;

  const Edgel* cached_edgel_ = nullptr;
  std::array<End, 2> ends_;
};

}  // namespace exrink
