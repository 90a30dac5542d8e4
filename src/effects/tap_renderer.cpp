#include "effects/tap_renderer.h"

#include <algorithm>
#include <cmath>

namespace exrink {

int round_tap_distance(double distance) { return std::max(1, static_cast<int>(std::floor(distance + 0.5))); }

std::vector<Input> TapRenderer::list_inputs() const {
  std::vector<Input> inputs = selection_.list_inputs(Border::uniform(step_));
  for (const Plane<float>& plane : planes_) inputs.emplace_back(plane, Border::uniform(step_));
  return inputs;
}

Plane<float> TapRenderer::add_engine_depth(Pipeline& pipeline, float clip, Plane<int32_t> mask) {
  add_input(pipeline.add_row_stage<float>("normalize", {gbuffer_.depth, mask}, [=, this](int y, float* row) {
    kernels_.engine_depth({gbuffer_.depth.row(y), mask.row(y), clip, gbuffer_.canvas.width, row});
  }));
  return planes_.back();
}

void TapRenderer::draw_band(int /*band*/, Ink& ink) const {
  auto* owners = runtime_.get_scratch<int32_t, TapRenderer>(ink.width());
  StyleCache style(selection_.styles());
  for (int y = ink.rows().begin; y < ink.rows().end; ++y) {
    const kernel::InkRow row = ink.row(y);
    kernel::Taps taps{.step = step_, .width = ink.width(), .alpha = row.alpha, .owner = owners};
    get_tap_rows(selection_.mask(), y, std::span(taps.mask));
    get_tap_rows(selection_.labels(), y, std::span(taps.id));
    get_tap_rows(selection_.depths(), y, std::span(taps.depth));
    shade_row(y, taps);
    kernels_.mark_touched(row, ink.width());
    if (row.rgb[0] != nullptr) color_row(y, row, owners, style);
  }
}

void TapRenderer::color_row(int y, const kernel::InkRow& row, const int32_t* owners, StyleCache& style) const {
  for (int first = 0; first < gbuffer_.canvas.width; first += kernel::kCell) {
    if (row.touched[first / kernel::kCell] == kernel::kEmptyCell) continue;
    for (int x = first; x < std::min(first + kernel::kCell, gbuffer_.canvas.width); ++x) {
      if (!(row.alpha[x] > 0)) continue;
      const Rgb& color =
          style(selection_.get_object(x + (owners[x] % 3 - 1) * step_, y + (owners[x] / 3 - 1) * step_)).color;
      for (size_t c = 0; c < 3; ++c) row.rgb[c][x] = color[c];
    }
  }
}

}  // namespace exrink
