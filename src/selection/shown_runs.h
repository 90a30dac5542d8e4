#pragma once

#include <cstdint>
#include <vector>

#include "selection/selection.h"

namespace exrink {

/// A run of one row that is one object and shown.
struct ShownRun {
  int y;
  int x0;
  int x1;
  uint32_t label;
  float inverse_depth;
  Rgb color;
};

/// A run-length encoding of an effect's mask. Its size grows with the objects' outlines and not with their area.
class ShownRuns {
 public:
  /// Adds the stage that computes the runs.
  ShownRuns(Pipeline& pipeline, const Selection& selection);

  [[nodiscard]] const RowBuffer* buffer() const { return &bands_; }

  /// Visits the runs in `rows`, from the top.
  template <class Visit>
  void for_each(RowRange rows, Visit visit) const {
    rows = get_intersection(rows, canvas_.rows());
    for (int band = rows.begin / kBandRows; band * kBandRows < rows.end; ++band) {
      for (const ShownRun& run : bands_.at(band)) {
        if (rows.contains(run.y)) visit(run);
      }
    }
  }

 private:
  Canvas canvas_;
  BandBuffer<std::vector<ShownRun>>& bands_;
};

}  // namespace exrink
