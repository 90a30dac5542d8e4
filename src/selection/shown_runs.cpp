#include "selection/shown_runs.h"

#include <utility>

namespace exrink {

ShownRuns::ShownRuns(Pipeline& pipeline, const Selection& selection)
    : canvas_(pipeline.canvas()), bands_(pipeline.create_band_buffer<std::vector<ShownRun>>()) {
  const Plane<float> inverse_depth = selection.gbuffer().geometry.inverse_depth;
  std::vector<Input> inputs = selection.list_inputs();
  inputs.emplace_back(inverse_depth);
  const auto run = [&selection, inverse_depth, canvas = canvas_, &bands = bands_](int band) {
    std::vector<ShownRun>& runs = bands.mutable_at(band);
    runs.clear();
    StyleCache style(selection.styles());
    const RowRange rows = canvas.get_band_rows(band);
    for (int y = rows.begin; y < rows.end; ++y) {
      const float* depths = inverse_depth.row(y);
      const uint32_t* labels = selection.labels().row(y);
      selection.for_each_shown_run(y, [&](int x0, int x1, ObjectId object) {
        runs.push_back({y, x0, x1, labels[x0], depths == nullptr ? 0 : depths[(x0 + x1) / 2], style(object).color});
      });
    }
  };
  pipeline.add_stage({"runs", std::move(inputs), {{&bands_}}, run});
}

}  // namespace exrink
