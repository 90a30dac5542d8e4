#include "edges/curvature_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include "image/linear_filter.h"
#include "pipeline/row_table.h"
#include "simd/table.h"

namespace exrink {
namespace {

/// The outputs of `kernel::MeasureCurvature`: the weight, and the weighted curvature.
using WeightedPlanes = std::array<PlaneBuffer<float>*, 2>;

WeightedPlanes add_measuring_stage(Pipeline& pipeline, const GBuffer& gbuffer) {
  const WeightedPlanes planes = {&pipeline.create_plane<float>(), &pipeline.create_plane<float>()};
  const auto run = [&kernels = pipeline.runtime().kernels(), &gbuffer, planes](int band) {
    using Table = RowTable<float, kernel::kCurvatureBorder>;
    const Geometry& geometry = gbuffer.geometry;
    const RowRange rows = gbuffer.canvas.get_band_rows(band);
    const std::array tables = {Table(geometry.normal[0], rows), Table(geometry.normal[1], rows),
                               Table(geometry.normal[2], rows), Table(geometry.inverse_depth, rows)};
    for (int y = rows.begin; y < rows.end; ++y) {
      kernels.measure_curvature({{tables[0].get_window(y), tables[1].get_window(y), tables[2].get_window(y)},
                                 tables[3].get_window(y),
                                 geometry.depth_model->at(band),
                                 gbuffer.pixel_aspect_ratio,
                                 gbuffer.canvas.width,
                                 planes[0]->mutable_row(y),
                                 planes[1]->mutable_row(y)});
      // The differences of the outermost pixels read repeated ones.
      const int width = gbuffer.canvas.width;
      const bool is_outermost = y == 0 || y + 1 == gbuffer.canvas.height;
      for (PlaneBuffer<float>* plane : planes) {
        std::fill_n(plane->mutable_row(y), is_outermost ? width : 1, 0.0F);
        plane->mutable_row(y)[width - 1] = 0;
        plane->pad_row(y);
      }
    }
  };
  pipeline.add_stage({"curvature",
                      gbuffer.geometry.list_inputs(Border::uniform(kernel::kCurvatureBorder)),
                      {{planes[0]}, {planes[1]}},
                      run});
  return planes;
}

}  // namespace

CurvatureMap add_curvature_map(Pipeline& pipeline, const GBuffer& gbuffer, float sigma) {
  const WeightedPlanes measured = add_measuring_stage(pipeline, gbuffer);
  const WeightedPlanes smoothed = {&pipeline.create_plane<float>(), &pipeline.create_plane<float>()};
  const auto radius = static_cast<int>(std::ceil(2.5F * sigma));
  const auto run = [&runtime = pipeline.runtime(), canvas = gbuffer.canvas, measured, smoothed, radius,
                    filter = make_gaussian_filter(sigma, radius)](int band) {
    const RowRange rows = canvas.get_band_rows(band);
    float* columns = runtime.get_scratch<float, CurvatureMap>(canvas.width + 2 * radius + kernel::kCell);
    for (int y = rows.begin; y < rows.end; ++y) {
      for (const auto [input, output] : std::views::zip(measured, smoothed)) {
        filter.filter_columns(
            runtime.kernels(), [&](int dy) { return input->row(y + dy) - radius; }, canvas.width + 2 * radius, columns);
        filter.filter_row(runtime.kernels(), columns + radius, canvas.width, output->mutable_row(y));
      }
      const float* support = smoothed[0]->mutable_row(y);
      float* curvature = smoothed[1]->mutable_row(y);
      for (int x = 0; x < canvas.width; ++x) curvature[x] /= support[x] + 1e-6F;
      for (PlaneBuffer<float>* plane : smoothed) plane->pad_row(y);
    }
  };
  const Border border{radius, radius, radius + kernel::kCell};
  pipeline.add_stage(
      {"curvature", {{measured[0], border}, {measured[1], border}}, {{smoothed[0]}, {smoothed[1]}}, run});
  return {*smoothed[1], *smoothed[0]};
}

}  // namespace exrink
