#include "blur/surface_sampler.h"
#include <array>
#include <cmath>
#include <ranges>
#include <tuple>
#include <vector>

namespace exrink {

SurfaceSampler::SurfaceSampler(const GBuffer& gbuffer, RowRange rows, int border)
    : first_row_(static_cast<float>(rows.begin - border)),
      last_index_(static_cast<float>(rows.size() + 2 * border - 1)),
      last_column_(static_cast<float>(gbuffer.canvas.width - 1)),
      zeros_(gbuffer.canvas.width) {
  const auto& [inverse_depth, depth_model, motion] = gbuffer.surfaces;
  for (int y = rows.begin - border; y < rows.end + border; ++y) {
    const auto get_values = [&](const Plane<float>& plane) { return plane ? plane.row(y) : zeros_.data(); };
    rows_.push_back({get_values(inverse_depth), get_values(motion[0]), get_values(motion[1]), get_values(motion[2]),
                     get_values(motion[3])});
  }
}

std::vector<Input> SurfaceSampler::list_inputs(const GBuffer& gbuffer, int border) {
  std::vector<Input> inputs = {{gbuffer.surfaces.inverse_depth, {border, border}}, gbuffer.surfaces.depth_model};
  for (const Plane<float>& plane : gbuffer.surfaces.motion) inputs.emplace_back(plane, Border{border, border});
  return inputs;
}

Surface SurfaceSampler::find_owner(Point position, float distance) const {
  static constexpr std::array<Point, 8> kDirections = {
      {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
  std::array<float, kDirections.size()> depths{};
  float radius = distance;
  // The samples may have missed a thin object, so the search widens until it finds any surface.
  for (;; ++radius) {
    for (auto [depth, step] : std::views::zip(depths, kDirections))
      depth = sample_inverse_depth(position + step * radius);
    if (std::ranges::max(depths) > 0 || radius >= distance + kOwnerMargin - 4) break;
  }
  const auto [farthest, nearest] = std::ranges::minmax(depths);
  if (sample_inverse_depth(position) - nearest > nearest - farthest) return sample_surface(position);
  // The vectors at an edge are a mix, so they are read in the middle of the nearer side.
  const float threshold = (farthest + nearest) / 2;
  Point inward;
  for (const auto& [depth, step] : std::views::zip(depths, kDirections))
    inward = inward + step * (depth > threshold ? 1.0F : 0.0F);
  inward = normalize(inward);
  // Near a silhouette they also change fast, so they are averaged along it.
  Surface sum;
  float count = 0;
  for (const float offset : {0.0F, -1.0F, 1.0F, -2.0F, 2.0F}) {
    const Surface sample = sample_surface(position + inward * (radius + 0.25F) + perpendicular(inward) * offset);
    if (sample.inverse_depth < threshold || sample.inverse_depth > 2 * nearest - threshold) continue;
    sum = {sum.inverse_depth + sample.inverse_depth, sum.incoming + sample.incoming, sum.outgoing + sample.outgoing};
    ++count;
  }
  if (count > 0) return {sum.inverse_depth / count, sum.incoming * (1 / count), sum.outgoing * (1 / count)};
  return sample_surface(position + kDirections[std::ranges::max_element(depths) - depths.begin()] * radius);
}

}  // namespace exrink
