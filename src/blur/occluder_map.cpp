#include "blur/occluder_map.h"

#include <algorithm>
#include <cmath>
#include <vector>
#include "base/limits.h"
#include "simd/arguments.h"

namespace exrink {
namespace {

constexpr int kMaxOccluderBands = limits::kBlurRadius / kBandRows;

void add_occluder(const Trajectory& trajectory, Occluders& occluders) {
  if (trajectory.inverse_depth == 0) return;
  if (trajectory.inverse_depth > occluders[0].inverse_depth) occluders[0] = trajectory;
  if (trajectory.get_extent() > occluders[1].get_extent()) occluders[1] = trajectory;
}

}  // namespace

OccluderMap::OccluderMap(Pipeline& pipeline, const GBuffer& gbuffer, const Camera& camera)
    : band_count_(gbuffer.canvas.get_band_count()), bands_(pipeline.create_band_buffer<Band>()) {
  const auto run = [&bands = bands_, &gbuffer, camera](int band) {
    constexpr int kStride = 4;
    const RowRange rows = gbuffer.canvas.get_band_rows(band);
    const SurfaceSampler surfaces(gbuffer, rows, 0);
    auto& [cells, extent] = bands.mutable_at(band);
    cells.assign(ceil_div(gbuffer.canvas.width, kernel::kCell), {});
    // Each row starts at another column, so that a thin object is hit.
    for (int y = rows.begin; y < rows.end; y += 2) {
      for (int x = y / 2 % kStride; x < gbuffer.canvas.width; x += kStride) {
        const Point position{static_cast<float>(x), static_cast<float>(y)};
        if (surfaces.sample_inverse_depth(position) > 0)
          add_occluder(compute_trajectory(camera, surfaces.sample_surface(position)), cells[x / kernel::kCell]);
      }
    }
    extent = 0;
    for (const Occluders& cell : cells) extent = std::max(extent, cell[1].get_extent());
  };
  pipeline.add_stage({"blur", SurfaceSampler::list_inputs(gbuffer, 0), {{&bands_}}, run});
}

Input OccluderMap::get_input() const { return {&bands_, {limits::kBlurRadius, limits::kBlurRadius}}; }

void OccluderMap::collect_occluders(int band, std::vector<Occluders>& occluders) const {
  const Band& own = bands_.at(band);
  const auto cell_count = static_cast<int>(own.cells.size());
  occluders.assign(cell_count, {});
  // Two surfaces can meet if they are closer than the sum of their extents.
  const auto count_cells = [](float extent) {
    return std::min(static_cast<int>(std::ceil(extent / kernel::kCell)), kMaxOccluderBands);
  };
  for (int other = std::max(band - kMaxOccluderBands, 0); other < std::min(band + kMaxOccluderBands + 1, band_count_);
       ++other) {
    const Band& source = bands_.at(other);
    if (std::abs(other - band) > count_cells(own.extent + source.extent)) continue;
    for (int cell = 0; cell < cell_count; ++cell) {
      const float extent = own.cells[cell][1].get_extent();
      const int radius = count_cells(extent + source.extent);
      for (int column = std::max(cell - radius, 0); column < std::min(cell + radius + 1, cell_count); ++column) {
        const Occluders& candidates = source.cells[column];
        if (std::max(std::abs(other - band), std::abs(column - cell)) >
            count_cells(extent + candidates[1].get_extent()))
          continue;
        for (const Trajectory& candidate : candidates) add_occluder(candidate, occluders[cell]);
      }
    }
  }
}

}  // namespace exrink
