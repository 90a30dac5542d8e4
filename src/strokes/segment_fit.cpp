#include "strokes/segment_fit.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace exrink {
namespace {

/// The maximum and the RMS distance in pixels between a segment and its vertices.
struct Tolerance {
  float max_error;
  float rms_error;
};

constexpr Tolerance kMeasuredTolerance = {0.4F, 0.08F};
/// Unfiltered passes give imprecise vertices, which must not split a straight edge or an arc.
constexpr Tolerance kUnmeasuredTolerance = {0.6F, 0.2F};

/// This many vertices at each end have twice the tolerance, since corners and junctions are blurred.
constexpr size_t kEndVertexCount = 3;
/// A longer range is rejected without fitting, which keeps the time to split a curve linear in its length.
constexpr size_t kMaxCubicVertices = 400;

std::array<float, 4> compute_bernstein_basis(float t) {
  const float s = 1 - t;
  return {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
}

Point evaluate_bezier_derivative(const Cubic& c, float t) {
  return interpolate(interpolate(c[1] - c[0], c[2] - c[1], t), interpolate(c[2] - c[1], c[3] - c[2], t), t) * 3;
}

template <class GetError>
bool is_within_tolerance(std::span<const StrokeVertex> vertices, GetError get_error) {
  const size_t count = vertices.size();
  const bool is_unmeasured = std::ranges::count(vertices, true, &StrokeVertex::measured) * 2 < std::ssize(vertices);
  const Tolerance tolerance = is_unmeasured ? kUnmeasuredTolerance : kMeasuredTolerance;
  float sum = 0;
  for (size_t i = 0; i < count; ++i) {
    const float error = get_error(i) * (i < kEndVertexCount || i + kEndVertexCount >= count ? 0.5F : 1.0F);
    if (!(error <= tolerance.max_error)) return false;
    sum += error * error;
  }
  return sum <= tolerance.rms_error * tolerance.rms_error * static_cast<float>(count + 16);
}

}  // namespace

Point evaluate_bezier(const Cubic& cubic, float t) {
  const std::array<float, 4> b = compute_bernstein_basis(t);
  return cubic[0] * b[0] + cubic[1] * b[1] + cubic[2] * b[2] + cubic[3] * b[3];
}

std::optional<Line> fit_line(std::span<const StrokeVertex> vertices) {
  const size_t margin = vertices.size() > 4 * kEndVertexCount ? kEndVertexCount : 0;
  const std::span<const StrokeVertex> interior = vertices.subspan(margin, vertices.size() - 2 * margin);
  const Point chord = normalize(vertices.back().at - vertices.front().at);
  Point sum;
  for (const StrokeVertex& vertex : interior) sum = sum + (vertex.at - vertices[0].at);
  const Point centroid = vertices[0].at + sum * (1 / static_cast<float>(interior.size()));
  Point axis;
  for (const StrokeVertex& vertex : interior) axis = axis + (vertex.at - centroid) * dot(vertex.at - centroid, chord);
  const Line line{centroid, normalize(axis)};

  // A vertex beyond an end has an error too: the curve reverses there.
  const float first = dot(vertices.front().at - centroid, line.direction);
  const float last = std::max(first, dot(vertices.back().at - centroid, line.direction));
  const auto get_error = [&](size_t i) {
    const Point offset = vertices[i].at - centroid;
    return length(offset - line.direction * std::clamp(dot(offset, line.direction), first, last));
  };
  return is_within_tolerance(vertices, get_error) ? std::optional(line) : std::nullopt;
}

std::optional<Cubic> fit_cubic(std::span<const StrokeVertex> vertices) {
  if (vertices.size() < 5 || vertices.size() > kMaxCubicVertices) return std::nullopt;
  // Alternates least squares for the handles with a Newton step for each vertex's curve parameter.
  std::vector<float> parameters(vertices.size());
  for (size_t i = 1; i < vertices.size(); ++i)
    parameters[i] = parameters[i - 1] + length(vertices[i].at - vertices[i - 1].at);
  const float total = std::max(parameters.back(), 1e-6F);
  for (float& parameter : parameters) parameter /= total;
  Cubic cubic = {vertices.front().at, interpolate(vertices.front().at, vertices.back().at, 1 / 3.0F),
                 interpolate(vertices.front().at, vertices.back().at, 2 / 3.0F), vertices.back().at};
  for (int iteration = 0; iteration < 4; ++iteration) {
    float aa = 0;
    float ab = 0;
    float bb = 0;
    Point rhs_a;
    Point rhs_b;
    for (size_t i = 0; i < vertices.size(); ++i) {
      const std::array<float, 4> b = compute_bernstein_basis(parameters[i]);
      const Point error = vertices[i].at - evaluate_bezier(cubic, parameters[i]);
      std::tie(aa, ab, bb) = std::tuple(aa + b[1] * b[1], ab + b[1] * b[2], bb + b[2] * b[2]);
      rhs_a = rhs_a + error * b[1];
      rhs_b = rhs_b + error * b[2];
    }
    const float determinant = aa * bb - ab * ab;
    if (determinant < 1e-3F) return std::nullopt;
    cubic[1] = cubic[1] + (rhs_a * bb - rhs_b * ab) * (1 / determinant);
    cubic[2] = cubic[2] + (rhs_b * aa - rhs_a * ab) * (1 / determinant);
    for (size_t i = 1; i + 1 < vertices.size(); ++i) {
      const Point direction = evaluate_bezier_derivative(cubic, parameters[i]);
      parameters[i] =
          std::clamp(parameters[i] + dot(vertices[i].at - evaluate_bezier(cubic, parameters[i]), direction) /
                                         std::max(dot(direction, direction), 1e-6F),
                     0.0F, 1.0F);
    }
  }
  const auto get_error = [&](size_t i) { return length(vertices[i].at - evaluate_bezier(cubic, parameters[i])); };
  return is_within_tolerance(vertices, get_error) ? std::optional(cubic) : std::nullopt;
}

}  // namespace exrink
