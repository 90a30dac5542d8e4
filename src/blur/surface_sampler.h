#pragma once

#include <algorithm>
#include <array>
#include <vector>
#include "aov/gbuffer.h"
#include "image/point.h"

namespace exrink {

/// The depth and the motion of a point of the scene.
struct Surface {
  float inverse_depth = 0;
  Point incoming;  ///< Its velocity since the previous frame, in pixels per frame.
  Point outgoing;  ///< Its velocity up to the next.
};

/// Reads `SurfacePlanes` around one band. A plane that is absent reads as 0.
class SurfaceSampler {
 public:
  /// Any position may be read, and is clamped to the canvas and to `border` rows from `rows`.
  SurfaceSampler(const GBuffer& gbuffer, RowRange rows, int border);

  static std::vector<Input> list_inputs(const GBuffer& gbuffer, int border);

  [[nodiscard]] float sample_inverse_depth(Point position) const {
    return rows_[get_row(position)][0][get_column(position)];
  }
  [[nodiscard]] Surface sample_surface(Point position) const {
    const auto& row = rows_[get_row(position)];
    const int x = get_column(position);
    return {row[0][x], {row[1][x], row[2][x]}, {row[3][x], row[4][x]}};
  }

  /// Returns the nearest surface at about `distance` from `position`, which is the one that owns a line there.
  [[nodiscard]] Surface find_owner(Point position, float distance) const;

  /// The pixels beyond `distance` that `find_owner` reads.
  static constexpr int kOwnerMargin = 6;

 private:
  [[nodiscard]] int get_column(Point position) const {
    return static_cast<int>(std::clamp(position.x + 0.5F, 0.0F, last_column_));
  }
  [[nodiscard]] int get_row(Point position) const {
    return static_cast<int>(std::clamp(position.y + 0.5F - first_row_, 0.0F, last_index_));
  }

  float first_row_;
  float last_index_;
  float last_column_;
  std::vector<float> zeros_;
  std::vector<std::array<const float*, 5>> rows_;
};

}  // namespace exrink
