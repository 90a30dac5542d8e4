#pragma once

#include <array>
#include <vector>
#include "image/box.h"
#include "simd/arguments.h"
#include "strokes/stroke_settings.h"

namespace exrink {

/// The fraction of their neighborhood that the lines of each `LineRank` cover, at the nodes of a grid.
class DensityGrid {
 public:
  /// The grid holds for `rows` once it has the strokes within `get_border` of those.
  DensityGrid(const StrokeSettings& settings, RowRange rows, float width);

  static int get_border(const StrokeSettings& settings) { return 2 * choose_spacing(settings); }

  /// `width_per_radius` is 2 for a centered stroke, and 1 for one on a side of its line.
  void add_stroke(const kernel::Stroke& stroke, float width_per_radius);

  /// Returns the factor for the width of a line at `position`. Lines of a lower rank are thinned only if they alone
  /// exceed `max-density`.
  [[nodiscard]] float compute_factor(Point position, size_t rank) const;

 private:
  using Densities = std::array<float, 3>;

  static int choose_spacing(const StrokeSettings& settings);
  /// Calls `visit(node, weight)` with the index of each node around `position`.
  template <class Visit>
  void for_each_node(Point position, Visit visit) const;

  float max_density_;
  int spacing_;
  int first_row_;
  int row_count_;
  int column_count_;
  std::vector<Densities> nodes_;
};

}  // namespace exrink
