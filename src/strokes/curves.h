#pragma once

#include <algorithm>
#include <span>
#include <vector>
#include "strokes/stroke_vertex.h"

namespace exrink {

/// The centerline of one continuous stroke of one object. A closed curve repeats its first vertex at its end.
struct Curve {
  std::vector<StrokeVertex> vertices;
  std::vector<float> distances;  ///< The arc length at each vertex.
  bool closed = false;
  /// With dashes: the position in the pattern at each vertex, in periods. A dash starts at each whole number.
  std::vector<double> phases;

  [[nodiscard]] float length() const { return distances.back(); }
  void compute_distances();

  /// Returns the index `steps` from vertex `index`. It wraps on a closed curve and is clamped on an open one.
  [[nodiscard]] size_t step_index(size_t index, int steps) const {
    const auto last = static_cast<int>(vertices.size()) - 1;
    const int result = static_cast<int>(index) + steps;
    return static_cast<size_t>(result >= 0 && result < last ? result
                               : closed                     ? (result % last + last) % last
                                                            : std::clamp(result, 0, last));
  }
  [[nodiscard]] const StrokeVertex& get_neighbor(size_t index, int steps) const {
    return vertices[step_index(index, steps)];
  }

  /// Makes a closed curve start at vertex `first`. That invalidates `distances`.
  void rotate_loop(size_t first);

  /// Calls `carry(from, to, distance)` for each pair of neighboring vertices, forward and then backward, so that a
  /// value can spread along the curve. With `wraps`, a closed curve gets two rounds each way.
  template <class Carry>
  void sweep(Carry carry, bool wraps = true) const {
    wraps = wraps && closed;
    const size_t last = vertices.size() - 1;
    for (int round = 0; round < (wraps ? 2 : 1); ++round) {
      for (size_t i = 0; i < last; ++i) carry(i, i + 1, distances[i + 1] - distances[i]);
      if (wraps) carry(last, 0, 0.0F);
    }
    for (int round = 0; round < (wraps ? 2 : 1); ++round) {
      for (size_t i = last; i > 0; --i) carry(i, i - 1, distances[i] - distances[i - 1]);
      if (wraps) carry(0, last, 0.0F);
    }
  }
};

/// Splits a contour where its owner changes or nothing is drawn, and appends the pieces.
void append_curves(std::vector<StrokeVertex> contour, bool closed, std::vector<Curve>& curves);

}  // namespace exrink
