#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include "edges/edge_map.h"
#include "support/shapes.h"
#include "support/test_runtime.h"

namespace exrink::test {

/// A pipeline whose source planes come from a synthetic frame, for unit tests of the stages after them.
struct ScenePipeline {
  ScenePipeline(int width, int height, const shapes::Scene& scene, shapes::Sampling sampling, float crease_angle = 30)
      : frame(shapes::render(width, height, scene, sampling)),
        pipeline(get_test_runtime(), frame.window()),
        noise_filters(pipeline) {
    GBuffer source{.canvas = pipeline.canvas(), .frame = frame.window(), .display = frame.window()};
    source.geometry.inverse_depth = load_plane("Z", [](float z) { return z > 0 && z < 1e9F ? 1 / z : 0; });
    auto& models = pipeline.create_band_buffer<kernel::DepthModel>();
    pipeline.add_stage({"load", {}, {{&models}}, [&models](int band) {
                          models.mutable_at(band) = {.perspective = 0.001F, .relative_step = 1e-6F, .jitter = 0.1F};
                        }});
    source.geometry.depth_model = &models;
    for (size_t axis = 0; axis < 3; ++axis)
      source.geometry.normal[axis] = load_plane(std::string("N.") + "XYZ"[axis], [](float n) { return n; });
    source.geometry.object = load_plane("id", [](float id) { return static_cast<uint32_t>(id); });
    SampleNoiseFilter& noise_filter = noise_filters.request_filter(
        {.inverse_depth = source.geometry.inverse_depth, .normals = source.geometry.normal});
    gbuffer = noise_filter.filter_gbuffer(source);
    edge_source = {.gbuffer = &gbuffer, .noise_map = &noise_filter.noise_map(), .crease_angle = crease_angle};
  }

  template <class Convert, class T = std::invoke_result_t<Convert, float>>
  Plane<T> load_plane(const std::string& channel, Convert convert) {
    return pipeline.add_row_stage<T>("load", {}, [=, this](int y, T* row) {
      for (int x = 0; x < pipeline.canvas().width; ++x) row[x] = convert(frame.at(channel, x, y));
    });
  }

  Part frame;
  Pipeline pipeline;
  NoiseFilterCache noise_filters;
  GBuffer gbuffer;
  EdgeSource edge_source;
};

}  // namespace exrink::test
