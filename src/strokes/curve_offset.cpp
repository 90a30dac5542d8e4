#include "strokes/curve_offset.h"
#include <algorithm>
#include <utility>
#include <vector>

namespace exrink {

void offset_curve(Curve& curve, float sign) {
  float facing = 0;
  for (size_t i = 0; i + 1 < curve.vertices.size(); ++i)
    facing += cross(curve.vertices[i + 1].at - curve.vertices[i].at, curve.vertices[i].outward);
  if (facing < 0) sign = -sign;

  std::vector<StrokeVertex> offset_vertices;
  for (size_t i = 0; i + (curve.closed ? 1 : 0) < curve.vertices.size(); ++i) {
    const StrokeVertex& vertex = curve.vertices[i];
    const float shift = std::max(vertex.width / 2 - 0.15F, 0.0F);  // Overlaps the object's edge, to avoid a fringe.
    const auto add = [&](Point tangent) {
      const Point position = vertex.at + perpendicular(normalize(tangent)) * (sign * shift);
      const int window = static_cast<int>(3 * shift) + 2;
      for (int j = -window; j <= window; j += 1 + window / 16) {
        if (length(curve.get_neighbor(i, j).at - position) < 0.98F * shift - 0.15F) return;
      }
      offset_vertices.push_back(vertex);
      offset_vertices.back().move_by(position - vertex.at);
      offset_vertices.back().is_corner = false;
    };
    const Point in = normalize(vertex.at - curve.get_neighbor(i, -2).at);
    const Point out = normalize(curve.get_neighbor(i, 2).at - vertex.at);
    const bool is_next_to_corner = curve.get_neighbor(i, -1).is_corner || curve.get_neighbor(i, 1).is_corner;
    if (!vertex.is_corner)
      add(is_next_to_corner ? curve.get_neighbor(i, 1).at - curve.get_neighbor(i, -1).at : in + out);
    const int arc_steps = vertex.is_corner && cross(in, out) * sign <= 0 ? static_cast<int>(2 * shift) + 2 : -1;
    for (int step = 0; step <= arc_steps; ++step) {
      const float fraction = static_cast<float>(step) / static_cast<float>(arc_steps);
      // The last term keeps the arc's direction defined at a 180-degree turn.
      add(interpolate(in, out, fraction) - perpendicular(in - out) * (sign * fraction * (1 - fraction)));
    }
  }
  if (curve.closed && !offset_vertices.empty()) offset_vertices.push_back(offset_vertices.front());
  if (offset_vertices.size() > (curve.closed ? 3U : 1U)) curve.vertices = std::move(offset_vertices);
}

}  // namespace exrink
