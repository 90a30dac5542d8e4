#include "selection/selection.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace exrink {

Selection::Selection(Pipeline& pipeline, const EffectSettings& settings, GBuffer gbuffer,
                     NoiseFilterCache& noise_filters)
    : kernels_(pipeline.runtime().kernels()),
      settings_(settings),
      unfiltered_(std::move(gbuffer)),
      gbuffer_(unfiltered_),
      styles_(settings, gbuffer_),

      excludes_background_(settings.select.empty() && gbuffer_.depth &&
                           (gbuffer_.is_custom || (!settings.traits.inks_scene && !gbuffer_.labels()))),
      shows_all_(!styles_.is_selective() && !excludes_background_ && !gbuffer_.scene_depth),
      mask_(shows_all_ ? pipeline.create_constant_plane(kernel::kCovered | kernel::kShown) : add_mask_stage(pipeline)) {
  if (settings.traits.is_subpixel) {
    // A mask made from the scene's own IDs is noisy only where its depth is. Leaving it out lets effects share edges.
    const Geometry& geometry = unfiltered_.geometry;
    const bool is_mask_evidence =
        !shows_all_ && !(settings.traits.inks_scene && geometry.inverse_depth && !unfiltered_.scene_depth);
    SampleNoiseFilter& filter = noise_filters.request_filter({geometry.inverse_depth, unfiltered_.scene_inverse_depth,
                                                              is_mask_evidence ? mask_ : Plane<int32_t>(),
                                                              geometry.normal, geometry.depth_model});
    gbuffer_ = filter.filter_gbuffer(unfiltered_);
    noise_map_ = &filter.noise_map();
    if (!shows_all_) mask_ = filter.filter_mask(mask_);
  }
  labels_ = gbuffer_.labels() ? gbuffer_.labels() : pipeline.create_constant_plane(0U);
  depths_ = gbuffer_.depth ? gbuffer_.depth : pipeline.create_constant_plane(0.0F);
}

Plane<float> Selection::add_object_plane(Pipeline& pipeline, std::function<float(ObjectId)> get_value) const {
  return pipeline.add_row_stage<float>(
      "select", list_inputs(), [this, get_value = std::move(get_value)](int y, float* row) {
        for_each_object_run(gbuffer_, y, 0, gbuffer_.canvas.width,
                            [&](int x0, int x1, ObjectId object) { std::fill(row + x0, row + x1, get_value(object)); });
      });
}

Plane<int32_t> Selection::add_mask_stage(Pipeline& pipeline) const {
  PlaneBuffer<int32_t>& mask = pipeline.create_plane<int32_t>();
  const GBuffer& source = unfiltered_;
  const auto run = [this, &runtime = pipeline.runtime(), &source, &mask](int band) {
    const int width = source.canvas.width;
    uint32_t* selected = styles_.is_selective() ? runtime.get_scratch<uint32_t, Selection>(width) : nullptr;
    StyleCache style(styles_);
    const RowRange rows = source.canvas.get_band_rows(band);
    for (int y = rows.begin; y < rows.end; ++y) {
      if (selected != nullptr) {
        for_each_object_run(source, y, 0, width, [&](int x0, int x1, ObjectId object) {
          std::fill(selected + x0, selected + x1, style(object).is_selected ? 1 : 0);
        });
      }
      kernels_.compute_mask({selected, source.depth.row(y), source.scene_depth.row(y), excludes_background_,
                             settings_.show == Show::hidden, settings_.bias, width, mask.mutable_row(y)});
      mask.pad_row(y);
    }
  };
  pipeline.add_stage({"select",
                      {source.number, source.named.dominant, source.other_named[0], source.other_named[1], source.depth,
                       source.scene_depth},
                      {{&mask}},
                      run});
  return mask;
}

}  // namespace exrink
