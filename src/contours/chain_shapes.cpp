#include "contours/chain_shapes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace exrink {
namespace {

/// The slack of a thin feature's edgels, and of an unmeasured edgel among measured ones.
constexpr float kRoughSlack = 0.35F;
/// A corner is the sharpest turn within this many edgels.
constexpr int kCornerRadius = 3;

bool is_sharp_turn(Point in, Point out) {
  constexpr float kCornerCosine = 0.6F;
  const float product = dot(in, out);
  return product * std::abs(product) <= kCornerCosine * kCornerCosine * (dot(in, in) * dot(out, out));
}

}  // namespace

int SignHistory::count_reversals(int count) const {
  const uint32_t mask = (1U << count) - 1;
  const uint32_t positive = bits_ & mask;
  const uint32_t negative = bits_ >> 16U & mask;
  const uint32_t zeros = ~(positive | negative);
  // The carry of each sum runs through the zeros to the next value that has a sign.
  return std::popcount((((positive << 1U) + zeros) & negative) | (((negative << 1U) + zeros) & positive));
}

void ChainShapes::analyze_batch(const ChainBatch& batch) {
  const size_t size = batch.edgels.size();
  if (traits_.size() < size) {
    samples_.resize(size + kernel::kMaxFitSamples);
    traits_.resize(size);
    candidates_.resize(size);
  }
  corners_.reset(size);
  junctions_.reset(size);
  corners_.insert_if(0, true);
  for (const Chain& chain : batch.chains) load_chain(batch, chain);
  find_corners(batch);
}

void ChainShapes::load_chain(const ChainBatch& batch, const Chain& chain) {
  constexpr float kMinTurn = 0.15F;
  // By whether the edgel was measured, and whether most around it were.
  static constexpr std::array kUncertainties = {0.5F, kernel::kMeasuredUncertainty, 1.0F, kernel::kMeasuredUncertainty};
  static constexpr std::array kSigns = {1.0F, -1.0F};
  static constexpr std::array kSlacks = {0.0F, kRoughSlack};
  const int first = chain.context_first;
  const int last = chain.context_end - 1;
  corners_.insert_if(last + 1, true);
  const auto count_measured = [&](int index) { return static_cast<int>(batch.edgels[index]->is_measured()); };
  int measured_count = 4 * count_measured(first) + count_measured(std::min(first + 1, last));
  Traits traits{.first = first, .last = last};
  // In half pixels.
  const auto get_midpoint = [](const Edgel& edgel) {
    return std::pair(edgel.x + edgel.x_at(1), edgel.y + edgel.y_at(1));
  };
  auto previous_midpoint = get_midpoint(*batch.edgels[first]);
  Point previous_position = batch.edgels[first]->position();
  Point previous_step;
  bool follows_junction = false;
  for (int i = first; i <= last; ++i) {
    const Edgel& edgel = *batch.edgels[i];
    measured_count += count_measured(std::min(i + 2, last)) - count_measured(std::max(i - 3, first));
    const bool in_measured_range = measured_count >= 3;
    const size_t kind = static_cast<size_t>(edgel.is_measured()) + 2 * static_cast<size_t>(in_measured_range);
    const Point position = edgel.position();
    samples_[i] = {position.x, position.y, kUncertainties[kind] * kSigns[static_cast<size_t>(edgel.is_down())],
                   kSlacks[static_cast<size_t>(edgel.is_thin()) | static_cast<size_t>(kind == 2)]};

    const auto [x, y] = get_midpoint(edgel);
    traits.x_steps.push_sign(x > previous_midpoint.first, x < previous_midpoint.first);
    traits.y_steps.push_sign(y > previous_midpoint.second, y < previous_midpoint.second);
    previous_midpoint = {x, y};
    const Point step = position - std::exchange(previous_position, position);
    const float turn = cross(std::exchange(previous_step, step), step);
    traits.turns.push_sign(turn >= kMinTurn, turn <= -kMinTurn);
    traits.turn_distance = edgel.is_thin() ? 6 : 4 - static_cast<uint8_t>(in_measured_range);
    traits.in_measured_range = in_measured_range;
    traits.is_in_noise = edgel.is_in_noise();
    traits_[i] = traits;
    const bool at_junction = batch.links[i]->at_junction;
    junctions_.insert_if(
        i, (static_cast<int>(std::exchange(follows_junction, at_junction)) & static_cast<int>(at_junction)) != 0);
  }
}

std::pair<Point, Point> ChainShapes::get_legs(int index, int distance) const {
  return {get_position(index) - get_position(std::max(index - distance, traits_[index].first)),
          get_position(std::min(index + distance, traits_[index].last)) - get_position(index)};
}

void ChainShapes::find_corners(const ChainBatch& batch) {
  size_t count = 0;
  for (const Chain& chain : batch.chains) {
    for (int i = chain.context_first + 2; i < chain.context_end - 2; ++i) {
      const auto [in, out] = get_legs(i, traits_[i].turn_distance);
      candidates_[count] = i;
      count += static_cast<size_t>(is_sharp_turn(in, out)) & static_cast<size_t>(!traits_[i].is_in_noise);
    }
  }
  // No chain has a candidate in its two outer edgels, so those of neighboring chains do not compete.
  sharpness_.assign(batch.edgels.size() + 2 * size_t{kCornerRadius}, 0);
  float* const sharpness = &sharpness_[kCornerRadius];
  for (const int i : std::span(candidates_).first(count)) {
    const auto [in, out] = get_legs(i, is_blurred(i) ? 9 : traits_[i].turn_distance);
    const float squares = dot(in, in) * dot(out, out);
    if (is_sharp_turn(in, out)) sharpness[i] = squares > 0 ? 1 - dot(in, out) / std::sqrt(squares) : 2;
  }
  for (const int i : std::span(candidates_).first(count)) {
    float max_sharpness = 1e-6F;
    for (int step = -kCornerRadius; step <= kCornerRadius; ++step)
      max_sharpness = std::max(max_sharpness, sharpness[i + step]);
    traits_[i].is_corner = sharpness[i] >= max_sharpness;
    corners_.insert_if(i, traits_[i].is_corner);
    corners_.insert_if(i + 1, traits_[i].is_corner);
  }
}

Point ChainShapes::estimate_tangent(int index) const {
  const auto [in, out] = get_legs(index, 2);
  return normalize(in + out);
}

bool ChainShapes::is_blurred(int index) const {
  constexpr int kRadius = 8;
  const int end = std::min(index + kRadius, traits_[index].last);
  const int x_count = traits_[end].x_steps.count_reversals(end - index + kRadius);
  const int y_count = traits_[end].y_steps.count_reversals(end - index + kRadius);
  // A small loop reverses on both axes.
  return traits_[index].is_in_noise || std::max(x_count, y_count) >= 2 * std::min(x_count, y_count) + 2;
}

bool ChainShapes::is_noisy(int index) const {
  constexpr int kRadius = 6;
  const int end = std::min(index + kRadius + 1, traits_[index].last);
  return traits_[index].in_measured_range && traits_[end].turns.count_reversals(end - index + kRadius) >= 3;
}

}  // namespace exrink
