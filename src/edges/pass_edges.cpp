#include "edges/pass_edges.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>
#include "base/runtime.h"
#include "edges/surface_owner.h"

namespace exrink {
namespace {

/// The pixels beyond a pair that are read.
constexpr int kPassBorder = 7;

/// Completes `edgel` if its pair has the steepest part of a step in `plane`. Otherwise returns false.
bool examine_pass_step(const Plane<float>& plane, Canvas canvas, float threshold, Edgel& edgel) {
  // A line fades in from the threshold to half as much again.
  constexpr float kEvidencePerThreshold = 2;
  constexpr float kThresholdPerNoise = 0.4F;
  const auto read = [&](int step) { return plane.row(edgel.y_at(step))[edgel.x_at(step)]; };
  const float sign = read(1) < read(0) ? -1 : 1;
  const auto get_rise = [&](int interval) { return (read(interval + 1) - read(interval)) * sign; };
  const float own = get_rise(0);
  if (own < get_rise(-1) || own <= get_rise(1)) return false;
  // A pixel filter spreads a step over three intervals.
  const float gradient = std::clamp(std::min(get_rise(-2), get_rise(2)), 0.0F, own);
  const float before = std::max(get_rise(-1) - gradient, 0.0F);
  const float after = std::max(get_rise(1) - gradient, 0.0F);
  const float height = before + own - gradient + after;
  // In a noisy pass, a step must stand out from the noise on either side.
  const int position = edgel.is_down() ? edgel.y : edgel.x;
  const auto measure_noise = [&](int side) {
    if (position < kPassBorder) side = 1;
    if (position + kPassBorder >= (edgel.is_down() ? canvas.height : canvas.width)) side = -1;
    float sum = 0;
    for (int interval = 2; interval < 6; ++interval)
      sum += std::abs(get_rise(side * (interval + 1)) - get_rise(side * interval));
    return sum;
  };
  if (height > threshold / 2)
    threshold = std::max(threshold, kThresholdPerNoise * (measure_noise(-1) + measure_noise(1)));
  const float strength = std::min((height / threshold - 1) * kEvidencePerThreshold, kernel::kMaxEvidence);
  if (!(strength > edgel.strength)) return false;
  edgel.strength = strength;
  edgel.offset = 0.5F + (after - before) / height;
  edgel.flags = static_cast<uint16_t>((edgel.flags & kernel::kDownPair) |
                                      (before + after > 0.01F * height ? kernel::kMeasured : 0));
  return true;
}

void detect_pass_row(const Runtime& runtime, const GBuffer& gbuffer, float threshold, int y, bool is_down,
                     std::vector<Edgel>& edgels) {
  constexpr float kMinEvidence = -0.5F;
  edgels.clear();
  const int count = !is_down ? gbuffer.canvas.width - 1 : y + 1 < gbuffer.canvas.height ? gbuffer.canvas.width : 0;
  const std::span changes(runtime.get_scratch<float, struct PassChanges>(count), count);
  std::ranges::fill(changes, 0.0F);
  for (const Plane<float>& plane : gbuffer.edge_pass) {
    const float* first = plane.row(y);
    const float* second = is_down ? plane.row(y + 1) : first + 1;
    for (int x = 0; x < count; ++x) changes[x] = std::max(changes[x], std::abs(second[x] - first[x]));
  }
  for (int x = 0; x < count; ++x) {
    if (changes[x] < threshold / 4) continue;
    Edgel edgel{
        {.x = x, .y = y, .strength = kMinEvidence, .flags = static_cast<uint16_t>(is_down ? kernel::kDownPair : 0)}};
    bool is_found = false;
    for (const Plane<float>& plane : gbuffer.edge_pass)
      is_found = examine_pass_step(plane, gbuffer.canvas, threshold, edgel) || is_found;
    if (is_found) assign_nearer_owner(gbuffer.geometry, edgels.emplace_back(edgel));
  }
}

}  // namespace

const EdgeMap& detect_pass_edges(Pipeline& pipeline, const GBuffer& gbuffer, float threshold) {
  auto& edges = pipeline.create_band_buffer<std::array<EdgelRow, kBandRows>>();
  const Border border = Border::uniform(kPassBorder);
  std::vector<Input> inputs = {{gbuffer.geometry.inverse_depth, border}, {gbuffer.geometry.object, border}};
  for (const Plane<float>& plane : gbuffer.edge_pass) inputs.emplace_back(plane, border);
  const auto run = [&runtime = pipeline.runtime(), &gbuffer, &edges, threshold](int band) {
    const RowRange rows = gbuffer.canvas.get_band_rows(band);
    auto& output = edges.mutable_at(band);
    for (std::vector<Edgel>& edgels : output | std::views::join) edgels.clear();
    for (int y = rows.begin; y < rows.end; ++y) {
      for (const bool is_down : {false, true})
        detect_pass_row(runtime, gbuffer, threshold, y, is_down, output[y - rows.begin][is_down ? 1 : 0]);
    }
  };
  pipeline.add_stage({"detect", std::move(inputs), {{&edges}}, run});
  return edges;
}

}  // namespace exrink
