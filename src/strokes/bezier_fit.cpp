#include "strokes/bezier_fit.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include <limits>
#include "strokes/segment_fit.h"

namespace exrink {
namespace {

/// One segment of a path, and the vertices that it approximates. Adjacent segments share a vertex.
struct FittedSegment {
  std::span<const StrokeVertex> vertices;
  std::optional<Line> line;
  Cubic points;  ///< A line uses only the first and the last.
};

FittedSegment make_line_segment(std::span<const StrokeVertex> vertices, const Line& line) {
  return {vertices, line, {line.project(vertices.front().at), {}, {}, line.project(vertices.back().at)}};
}

/// Returns the index of the vertex farthest from the chord: the midpoint of an arc, or a shallow corner.
size_t find_farthest_from_chord(std::span<const StrokeVertex> vertices) {
  const Line chord{vertices[0].at, normalize(vertices.back().at - vertices[0].at)};
  const auto farthest = std::ranges::max_element(
      vertices, {}, [&](const StrokeVertex& vertex) { return length(vertex.at - chord.project(vertex.at)); });
  const size_t margin = std::max<size_t>(vertices.size() / 16, 1);
  return std::clamp(static_cast<size_t>(farthest - vertices.begin()), margin, vertices.size() - 1 - margin);
}

/// Appends `segment`, or merges it with the last one if a single line fits both.
void append_segment(const FittedSegment& segment, std::vector<FittedSegment>& segments) {
  if (!segments.empty()) {
    const std::span<const StrokeVertex> merged(segments.back().vertices.begin(), segment.vertices.end());
    if (const auto line = fit_line(merged)) {
      segments.pop_back();
      return append_segment(make_line_segment(merged, *line), segments);
    }
  }
  segments.push_back(segment);
}

/// Appends the segments for a range of vertices without corners.
void fit_smooth_range(std::span<const StrokeVertex> vertices, std::vector<FittedSegment>& segments) {
  if (const auto line = fit_line(vertices)) return append_segment(make_line_segment(vertices, *line), segments);
  if (const auto cubic = fit_cubic(vertices)) return append_segment({vertices, std::nullopt, *cubic}, segments);
  if (vertices.size() < 3) return;  // Reached only for NaN positions.
  const size_t split = find_farthest_from_chord(vertices);
  fit_smooth_range(vertices.first(split + 1), segments);
  fit_smooth_range(vertices.subspan(split), segments);
}

/// Returns the intersection of two lines if it is near their ends, since sampling rounds corners; otherwise the
/// midpoint of the ends.
Point find_corner(const FittedSegment& in, const FittedSegment& out) {
  const Point midpoint = interpolate(in.points[3], out.points[0], 0.5F);
  const float sine = cross(in.line->direction, out.line->direction);
  if (std::abs(sine) < 0.01F) return midpoint;
  const Point corner =
      in.points[3] + in.line->direction * (cross(out.points[0] - in.points[3], out.line->direction) / sine);
  const float min_length = std::min(length(in.points[3] - in.points[0]), length(out.points[3] - out.points[0]));
  return length(corner - midpoint) < std::min(2.5F, min_length / 3) ? corner : midpoint;
}

float get_length(const FittedSegment& segment) { return length(segment.points[3] - segment.points[0]); }
Point get_start_direction(const FittedSegment& segment) {
  return normalize(segment.points[segment.line ? 3 : 1] - segment.points[0]);
}
Point get_end_direction(const FittedSegment& segment) {
  return normalize(segment.points[3] - segment.points[segment.line ? 0 : 2]);
}

/// A joint that turns by less than this is meant to be smooth.
constexpr float kMinSmoothCosine = 0.94F;

/// Removes the tiny segments that sampling leaves at a corner between two lines, or at the end of a line.
void remove_corner_fragments(std::vector<FittedSegment>& segments, bool closed) {
  constexpr float kMaxLength = 2.5F;
  const auto is_long_line = [](const FittedSegment& segment) {
    return segment.line && get_length(segment) > 2 * kMaxLength;
  };
  std::vector<FittedSegment> kept;
  for (size_t first = 0, end = 0; first < segments.size(); first = end) {
    float total = 0;
    for (end = first; end < segments.size() && total + get_length(segments[end]) < kMaxLength;)
      total += get_length(segments[end++]);
    const bool is_at_start = first == 0 && !closed;
    const bool is_at_end = end == segments.size() && !closed;
    const bool is_fragment = end > first && !(is_at_start && is_at_end) &&
                             (is_at_start || is_long_line(segments[(first + segments.size() - 1) % segments.size()])) &&
                             (is_at_end || is_long_line(segments[end % segments.size()]));
    if (!is_fragment) {
      end = first + 1;
      kept.push_back(segments[first]);
    } else if (is_at_start) {
      segments[end].points[0] = segments[end].line->project(segments[first].points[0]);
    } else if (is_at_end) {
      kept.back().points[3] = kept.back().line->project(segments.back().points[3]);
    }
  }
  segments = std::move(kept);
}

/// A short arc fits a line too. Turns such a line into a cubic if the curve bends the same way at both of its ends.
void curve_short_lines(std::vector<FittedSegment>& segments, bool closed) {
  constexpr float kMaxSagitta = 0.45F;
  for (size_t i = closed ? 0 : 1; i + (closed ? 0 : 1) < segments.size(); ++i) {
    FittedSegment& segment = segments[i];
    const FittedSegment& before = segments[(i + segments.size() - 1) % segments.size()];
    const FittedSegment& after = segments[(i + 1) % segments.size()];
    if (!segment.line || (before.line && after.line)) continue;
    const Point in = get_end_direction(before);
    const Point out = get_start_direction(after);
    const Point direction = get_start_direction(segment);
    if (std::min(dot(in, direction), dot(direction, out)) < kMinSmoothCosine ||
        cross(in, direction) * cross(direction, out) < 0 ||
        std::abs(cross(in, out)) * get_length(segment) / 8 > kMaxSagitta ||
        get_length(segment) > std::max(get_length(before), get_length(after)))
      continue;
    const Point start = segment.vertices.front().at;
    const Point end = segment.vertices.back().at;
    segment.points = {start, start + in * (get_length(segment) / 3), end - out * (get_length(segment) / 3), end};
    segment.line.reset();
  }
}

/// Makes `in` end where `out` starts. Nearly collinear tangents are aligned, so that the joint has no kink.
void join_segments(FittedSegment& in, FittedSegment& out) {
  constexpr float kMaxHandleShift = 0.4F;  // The curve moves by less than half of it.
  const Point joint = in.line && out.line ? find_corner(in, out) : in.line ? in.points[3] : out.points[0];
  in.points[3] = out.points[0] = joint;
  if ((in.line && out.line) || dot(get_end_direction(in), get_start_direction(out)) < kMinSmoothCosine) return;
  const Point before = joint - in.points[2];
  const Point after = out.points[1] - joint;
  const Point tangent = in.line    ? get_end_direction(in)
                        : out.line ? get_start_direction(out)
                                   : normalize(before + after);
  if ((!in.line && std::abs(cross(before, tangent)) > kMaxHandleShift) ||
      (!out.line && std::abs(cross(after, tangent)) > kMaxHandleShift))
    return;
  in.points[2] = joint - tangent * length(before);
  out.points[1] = joint + tangent * length(after);
}

/// Whether the curve has a corner at vertex `i`: a sharp one, or a shallow one where another line joins it.
bool has_corner(std::span<const StrokeVertex> vertices, size_t i) {
  if (vertices[i].is_corner) return true;
  if (!vertices[i].at_junction || vertices[i - 1].at_junction) return false;
  constexpr size_t kTangentSpan = 8;
  const Point in = normalize(vertices[i].at - vertices[i - std::min(i, kTangentSpan)].at);
  const Point out = normalize(vertices[std::min(i + kTangentSpan, vertices.size() - 1)].at - vertices[i].at);
  return dot(in, out) < 0.99F;
}

VectorPath fit_path(std::span<const StrokeVertex> vertices, bool closed, Point shift) {
  VectorPath path{.start = vertices[0].at + shift, .closed = closed};
  std::vector<FittedSegment> segments;
  const float fraction = 1 / static_cast<float>(vertices.size() - 1);
  for (size_t first = 0, i = 1; i < vertices.size(); ++i) {
    path.opacity -= (1 - vertices[i].opacity) * fraction;
    path.width += (vertices[i - 1].width + vertices[i].width) / 2 * fraction;
    for (size_t c = 0; c < 3; ++c) path.color[c] += vertices[i].color[c] * fraction;
    if (i + 1 < vertices.size() && !has_corner(vertices, i)) continue;
    fit_smooth_range(vertices.subspan(first, i - first + 1), segments);
    first = i;
  }
  // A loop starts at an arbitrary vertex, which may lie within a line.
  if (closed && segments.size() > 2 && segments.front().line && segments.back().line) {
    std::vector<StrokeVertex> merged(std::from_range, segments.back().vertices);
    merged.append_range(segments.front().vertices);
    if (const auto line = fit_line(merged)) {
      segments.front().points = make_line_segment(merged, *line).points;
      segments.front().line = line;
      segments.pop_back();
    }
  }
  remove_corner_fragments(segments, closed);
  curve_short_lines(segments, closed);
  for (size_t i = closed ? 0 : 1; i < segments.size(); ++i)
    join_segments(segments[(i + segments.size() - 1) % segments.size()], segments[i]);
  for (const FittedSegment& segment : segments) {
    if (path.segments.empty()) path.start = segment.points[0] + shift;
    path.segments.push_back({segment.points[3] + shift, std::nullopt});
    if (!segment.line) path.segments.back().handles = {segment.points[1] + shift, segment.points[2] + shift};
  }
  return path;
}

/// Returns the last vertex from `first` up to `last` to which the dashes of `curve` have one length.
size_t limit_to_even_dashes(const Curve& curve, size_t first, size_t last) {
  constexpr double kTolerance = 0.03;  // In periods.
  double min_rate = 0;
  double max_rate = std::numeric_limits<double>::infinity();
  for (size_t i = first + 1; i <= last; ++i) {
    const double distance = curve.distances[i] - curve.distances[first];
    const double phase = curve.phases[i] - curve.phases[first];
    if (distance <= 0) continue;
    if (phase / distance < min_rate || phase / distance > max_rate) return i - 1;
    min_rate = std::max(min_rate, (phase - kTolerance) / distance);
    max_rate = std::min(max_rate, (phase + kTolerance) / distance);
  }
  return last;
}

}  // namespace

void append_paths(const Curve& curve, const StrokeSettings& settings, Point shift, std::vector<VectorPath>& paths) {
  const std::span<const StrokeVertex> vertices = curve.vertices;
  for (size_t first = 0, last = 0; first + 1 < vertices.size(); first = last) {
    const float width_tolerance = 0.1F * vertices[first].width + 0.15F;
    last = first + 1;
    while (last + 1 < vertices.size() && std::abs(vertices[last].width - vertices[first].width) < width_tolerance &&
           std::abs(vertices[last].opacity - vertices[first].opacity) < 0.2F)
      ++last;
    if (settings.dash) last = limit_to_even_dashes(curve, first, last);
    const bool closed = curve.closed && first == 0 && last + 1 == vertices.size();
    VectorPath path = fit_path(vertices.subspan(first, last - first + 1), closed, shift);
    if (settings.dash) {
      const auto [on, off] = *settings.dash;
      const double phase = curve.phases[first];
      if (curve.phases[last] <= phase) continue;
      const auto period =
          static_cast<float>((curve.distances[last] - curve.distances[first]) / (curve.phases[last] - phase));
      path.dash = {period * on / (on + off), period * off / (on + off)};
      path.dash_offset = period * static_cast<float>(phase - std::floor(phase));
    }
    paths.push_back(std::move(path));
  }
}

}  // namespace exrink
