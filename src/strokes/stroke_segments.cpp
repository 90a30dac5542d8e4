#include "strokes/stroke_segments.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace exrink {
namespace {

constexpr float kNoButtCap = 1e6F;

/// The maximum distance in pixels between a stroke and the vertices that it approximates.
constexpr float kTolerance = 0.04F;
/// The maximum relative error in brightness.
constexpr float kColorTolerance = 0.12F;
constexpr float kOpacityTolerance = 0.05F;
/// The error in position that is as visible as a brush's shift by one period.
constexpr float kPixelsPerPhaseError = 8;
/// A range with more vertices is bisected without testing, which keeps the time linear in their number.
constexpr size_t kMaxStrokeVertices = 24;

float get_effective_width(const StrokeVertex& vertex) { return vertex.width * vertex.strength; }

/// Returns the index at which to split `vertices`, or 0 if one stroke from the first to the last is within tolerance.
size_t find_split_index(std::span<const StrokeVertex> vertices) {
  if (vertices.size() > kMaxStrokeVertices) return vertices.size() / 2;
  const StrokeVertex& first = vertices.front();
  const Point chord = vertices.back().at - first.at;
  const float inverse_squared_length = 1 / std::max(dot(chord, chord), 1e-8F);
  const float width_change = get_effective_width(vertices.back()) - get_effective_width(first);
  const float phase_change = vertices.back().brush_phase - first.brush_phase;
  const auto get_brightness = [](const StrokeVertex& vertex) {
    return vertex.color[0] + vertex.color[1] + vertex.color[2];
  };
  size_t split_index = 0;
  float max_error = kTolerance * kTolerance;
  for (size_t i = 1; i + 1 < vertices.size(); ++i) {
    if (std::abs(get_brightness(vertices[i]) - get_brightness(first)) >
            kColorTolerance * get_brightness(first) + 1e-3F ||
        std::abs(vertices[i].opacity - first.opacity) > kOpacityTolerance)
      return i;
    const float fraction = std::clamp(dot(vertices[i].at - first.at, chord) * inverse_squared_length, 0.0F, 1.0F);
    const Point position_error = vertices[i].at - first.at - chord * fraction;
    const float width_error =
        (get_effective_width(vertices[i]) - get_effective_width(first) - width_change * fraction) / 2;
    const float phase_error =
        (vertices[i].brush_phase - first.brush_phase - phase_change * fraction) * kPixelsPerPhaseError;
    const float error = dot(position_error, position_error) + width_error * width_error + phase_error * phase_error;
    split_index = error > max_error ? i : split_index;
    max_error = std::max(max_error, error);
  }
  return split_index;
}

/// Appends one stroke from the first to the last of `vertices`.
void append_stroke(std::span<const StrokeVertex> vertices, float radius_per_width,
                   std::vector<kernel::Stroke>& strokes) {
  const StrokeVertex& a = vertices.front();
  const StrokeVertex& b = vertices.back();
  const StrokeVertex& middle = vertices[(vertices.size() - 1) / 2];
  float inverse_depth = std::max({0.0F, a.inverse_depth, b.inverse_depth});
  float slope = std::max({0.0F, a.slope, b.slope});
  for (const StrokeVertex& vertex : vertices.subspan(1, vertices.size() - 2)) {
    inverse_depth = std::max(inverse_depth, vertex.inverse_depth);
    slope = std::max(slope, vertex.slope);
  }
  // Assigned in place, since copying a temporary stalls on its narrow stores.
  strokes.emplace_back() = {{a.at.x, b.at.x},
                            {a.at.y, b.at.y},
                            {get_effective_width(a) * radius_per_width, get_effective_width(b) * radius_per_width},
                            {kNoButtCap, kNoButtCap},
                            inverse_depth,
                            slope,
                            a.owner,
                            {middle.color[0], middle.color[1], middle.color[2]},
                            middle.opacity,
                            {middle.shift.x, middle.shift.y},
                            std::to_underlying(middle.rank),
                            {a.brush_phase, b.brush_phase}};
}

void append_simplified(std::span<const StrokeVertex> vertices, float radius_per_width,
                       std::vector<kernel::Stroke>& strokes) {
  while (const size_t split = vertices.size() > 2 ? find_split_index(vertices) : 0) {
    append_simplified(vertices.first(split + 1), radius_per_width, strokes);
    vertices = vertices.subspan(split);
  }
  append_stroke(vertices, radius_per_width, strokes);
}

/// Sets each stroke's `butt` to its distances from the two ends of `line`.
void set_butt_caps(std::span<kernel::Stroke> line) {
  const auto get_length = [](const kernel::Stroke& s) { return length({s.x[1] - s.x[0], s.y[1] - s.y[0]}); };
  float before = 0;
  float after = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    line[i].butt[0] = std::exchange(before, before + get_length(line[i]));
    kernel::Stroke& mirrored = line[line.size() - 1 - i];
    mirrored.butt[1] = std::exchange(after, after + get_length(mirrored));
  }
}

}  // namespace

void append_strokes(std::span<const StrokeVertex> vertices, float radius_per_width, bool butt_ends,
                    std::vector<kernel::Stroke>& strokes) {
  const size_t first_stroke = strokes.size();
  for (size_t first = 0, last = 0; first + 1 < vertices.size(); first = std::max(last, first + 1)) {
    if (vertices[first].width == 0) continue;
    // The link at which the owner changes goes with the vertices before it.
    last = first;
    while (last + 1 < vertices.size() && vertices[last + 1].width > 0 && vertices[last].owner == vertices[first].owner)
      ++last;
    if (last > first) append_simplified(vertices.subspan(first, last - first + 1), radius_per_width, strokes);
  }
  if (butt_ends) set_butt_caps(std::span(strokes).subspan(first_stroke));
}

}  // namespace exrink
