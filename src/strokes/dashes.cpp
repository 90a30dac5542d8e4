// A curve crosses planes that are fixed in the space of the anchors. Each crossing votes for a dash at its position,
// with a weight that decays along the curve, and the phase of the pattern is that of the sum of the votes.

#include "strokes/dashes.h"

#include <complex>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <ranges>
#include <span>
#include <vector>
#include "base/ramp.h"

namespace exrink {
namespace {

using Vote = std::complex<float>;

constexpr std::array<Position, 6> kPlaneNormals = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.707F, 0.707F, 0}, {0.707F, -0.707F, 0}, {0.707F, 0, 0.707F}}};

double project_position(const Position& position, const Position& normal) {
  return double{position[0]} * normal[0] + double{position[1]} * normal[1] + double{position[2]} * normal[2];
}

/// Returns how firmly a plane with `normal` pins the curve after vertex `index`. One that the curve crosses obliquely
/// would slide along it.
float measure_firmness(const Curve& curve, std::span<const Anchor> anchors, size_t index, const Position& normal) {
  constexpr int kRadius = 4;
  const size_t first = curve.step_index(index, -kRadius);
  const size_t last = curve.step_index(index, kRadius + 1);
  const float pixel_size = std::exp2(anchors[index].pixel_level);
  const auto along = static_cast<float>(project_position(anchors[last].position, normal) -
                                        project_position(anchors[first].position, normal)) /
                     (length(curve.vertices[last].at - curve.vertices[first].at) + 0.1F) / pixel_size;
  float across = 0;
  for (int step = -kRadius; step <= kRadius + 1; ++step)
    across +=
        std::abs(static_cast<float>(project_position(anchors[curve.step_index(index, step)].lateral_change, normal)));
  across /= pixel_size * static_cast<float>(2 * kRadius + 2);
  // A much faster change is a jump to another surface.
  const float square = along * along;
  const float firmness = square / (square + 1.4F * across * across + 0.08F + 0.8F * square * square);
  return firmness * firmness * firmness;
}

/// Returns the sum of the votes of the planes that the curve crosses after vertex `index`.
Vote collect_votes(const Curve& curve, std::span<const Anchor> anchors, size_t index, float period) {
  constexpr float kMinPlaneSpacing = 4;  // In pixels.
  constexpr float kMaxOctaves = 2.2F;
  constexpr double kPlaneOffset = 0.37;  // Keeps the planes off the faces of objects that are aligned with the axes.
  const float level = anchors[index].pixel_level + std::log2(std::max(period / 2, kMinPlaneSpacing));
  const auto octave = static_cast<int>(std::ceil(level));
  const double frequency = std::ldexp(1.0, -octave);
  Vote sum;
  for (const auto& [direction, normal] : std::views::enumerate(kPlaneNormals)) {
    const double from = (project_position(anchors[index].position, normal) + kPlaneOffset) * frequency;
    const double to = (project_position(anchors[index + 1].position, normal) + kPlaneOffset) * frequency;
    const double crossed = std::floor(std::max(from, to));
    if (crossed <= std::min(from, to) || std::abs(to - from) > 1 || std::abs(crossed) > 1e15) continue;
    // Planes of coarser octaves weigh more, and the finest fade in, so that a change of scale is continuous. A random
    // priority lets one vote dominate its neighbors.
    const auto plane = static_cast<int64_t>(crossed);
    const int coarseness = std::min(std::countr_zero(static_cast<uint64_t>(plane)), 62);
    const float octaves = std::min(static_cast<float>(octave + coarseness) - level, kMaxOctaves);
    const uint32_t priority =
        hash_lattice_point({plane >> coarseness, plane == 0 ? 0 : octave + coarseness, direction}, 0);
    const float weight = octaves * std::exp2(1.2F * octaves + static_cast<float>(priority) * 0x1p-30F) *
                         measure_firmness(curve, anchors, index, normal);
    const double distance =
        std::lerp(double{curve.distances[index]}, double{curve.distances[index + 1]}, (crossed - from) / (to - from));
    if (weight > 0)
      sum += std::polar(weight, static_cast<float>(-2 * std::numbers::pi * std::fmod(distance / period, 1.0)));
  }
  return sum;
}

/// Returns for each link how much the curve turns around it: 1 minus the cosine.
std::vector<float> measure_turns(const Curve& curve) {
  std::vector<float> turns;
  for (size_t link = 0; link + 1 < curve.vertices.size(); ++link) {
    const Point in = normalize(curve.vertices[link].at - curve.get_neighbor(link, -3).at);
    const Point out = normalize(curve.get_neighbor(link, 4).at - curve.vertices[link + 1].at);
    turns.push_back(std::max(length(in) * length(out) - dot(in, out), 0.0F));
  }
  return turns;
}

/// Returns the sum at each vertex of all `votes`, each decayed by its distance.
std::vector<Vote> spread_votes(const Curve& curve, std::span<const Vote> votes, std::span<const float> turns,
                               float period) {
  const size_t last = votes.size() - 1;
  const auto get_decay = [&](size_t link) {
    // A vote hardly passes a corner, since the lines that meet there may be linked differently in the next frame.

    return 1 / (1 + (curve.distances[link + 1] - curve.distances[link]) / (period * 1.5F) + turns[link]);
  };
  const auto decays =
      std::views::iota(size_t{0}, last) | std::views::transform(get_decay) | std::ranges::to<std::vector>();
  // One round of a loop turns a vote by the fraction of a period that is left over.
  const Vote round_turn = std::polar(1.0F, 2 * std::numbers::pi_v<float> * std::fmod(curve.length() / period, 1.0F));
  std::vector<Vote> sums(votes.size());
  Vote carried;
  for (int round = curve.closed ? 0 : 1; round < 2; ++round) {
    carried *= round_turn;
    for (size_t i = 0; i < last; ++i) carried = (sums[i] = carried + votes[i]) * decays[i];
    sums[last] = carried;
  }
  carried = 0;
  for (int round = curve.closed ? 0 : 1; round < 2; ++round) {
    carried *= std::conj(round_turn);
    for (size_t i = last + 1; i-- > 0;) {
      if (round == 1) sums[i] += carried;
      if (i > 0) carried = (carried + votes[i]) * decays[i - 1];
    }
    carried += votes[0];
  }
  return sums;
}

/// Returns how many periods the pattern is shifted at each vertex; none if the curve has no vote.
std::vector<double> compute_anchored_shifts(const Curve& curve, std::span<const Anchor> anchors, float period) {
  // The fraction by which the pattern may be compressed or stretched, and its growth at a corner.
  constexpr double kMaxStretch = 0.25;
  constexpr double kStretchPerTurn = 6;
  const std::vector<Vote> votes =
      std::views::iota(size_t{0}, anchors.size()) | std::views::transform([&](size_t index) {
        return index + 1 < anchors.size() ? collect_votes(curve, anchors, index, period) : Vote();
      }) |
      std::ranges::to<std::vector>();
  const std::vector<float> turns = measure_turns(curve);
  if (std::ranges::all_of(votes, [](Vote vote) { return vote == Vote(); })) return {};
  std::vector<double> shifts;
  for (const Vote sum : spread_votes(curve, votes, turns, period)) {
    const double previous = shifts.empty() ? 0 : shifts.back();
    const double shift = sum == Vote() ? previous : std::arg(sum) / (2 * std::numbers::pi);
    shifts.push_back(shift + std::round(previous - shift));
  }
  // The mean of the upper and the lower envelope of that slope equals the shifts wherever they are not steeper.

  std::vector<double> upper = shifts;
  curve.sweep(
      [&](size_t from, size_t to, float distance) {
        const double limit =
            std::min(kMaxStretch + kStretchPerTurn * turns[std::min(from, to)], 0.95) * distance / period;
        upper[to] = std::max(upper[to], upper[from] - limit);
        shifts[to] = std::min(shifts[to], shifts[from] + limit);
      },
      false);
  for (auto [shift, bound] : std::views::zip(shifts, upper)) shift = (shift + bound) / 2;
  return shifts;
}

StrokeVertex interpolate_vertex(const Curve& curve, size_t after, double phase) {
  const StrokeVertex& next = curve.vertices[after];
  StrokeVertex vertex = curve.vertices[after - 1];
  const float fraction = ramp(static_cast<float>(phase - curve.phases[after - 1]), 0,
                              static_cast<float>(curve.phases[after] - curve.phases[after - 1]));
  vertex.at = interpolate(vertex.at, next.at, fraction);
  vertex.width += (next.width - vertex.width) * fraction;
  vertex.strength += (next.strength - vertex.strength) * fraction;
  vertex.brush_phase += (next.brush_phase - vertex.brush_phase) * fraction;
  return vertex;
}

}  // namespace

std::vector<double> fit_pattern(const Curve& curve, std::span<const Anchor> anchors, float period, float pivot) {
  const std::vector<double> shifts =
      anchors.empty() ? std::vector<double>{} : compute_anchored_shifts(curve, anchors, period);
  const double start = !shifts.empty() ? pivot : curve.closed ? 0 : pivot - curve.length() / 2;
  std::vector<double> phases;
  for (size_t i = 0; i < curve.distances.size(); ++i)
    phases.push_back((start + curve.distances[i]) / period + (shifts.empty() ? 0 : shifts[i]));
  if (!curve.closed) return phases;
  const double first = phases[0];
  const double count = phases.back() - first;
  for (double& phase : phases) phase = first + (phase - first) * std::max(std::round(count), 1.0) / count;
  return phases;
}

void fit_dashes(Curve& curve, std::span<const Anchor> anchors, const StrokeSettings& settings) {
  const auto [on, off] = *settings.dash;
  curve.phases = fit_pattern(curve, anchors, on + off, on / 2);
}

void for_each_dash(const Curve& curve, const StrokeSettings& settings,
                   const std::function<void(std::span<const StrokeVertex>)>& visit) {
  if (!settings.dash) return visit(curve.vertices);
  const auto [on, off] = *settings.dash;
  const double pixel = 1 / (double{on} + off);
  std::vector<StrokeVertex> dash;
  size_t next = 1;
  for (auto index = static_cast<int64_t>(std::floor(curve.phases[0])); static_cast<double>(index) < curve.phases.back();
       ++index) {
    const double from = std::max(static_cast<double>(index), curve.phases[0]);
    const double to = std::min(static_cast<double>(index) + on * pixel, curve.phases.back());
    if (to - from < 0.01 * pixel) continue;
    while (next + 1 < curve.vertices.size() && curve.phases[next] <= from) ++next;
    dash.assign(1, interpolate_vertex(curve, next, from));
    // A vertex very near an end would make the direction of the butt cap unstable.
    for (; next + 1 < curve.vertices.size() && curve.phases[next] < to; ++next) {
      if (curve.phases[next] > from + 0.2 * pixel && curve.phases[next] < to - 0.2 * pixel)
        dash.push_back(curve.vertices[next]);
    }
    dash.push_back(interpolate_vertex(curve, next, to));
    visit(dash);
  }
}

}  // namespace exrink
