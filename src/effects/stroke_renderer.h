#pragma once

#include <vector>

#include "effects/effect_renderer.h"
#include "strokes/stroke_layer.h"

namespace exrink {

/// The renderer of an effect that strokes contours. `Settings` provides `list_edge_sources(pipeline, selection)`.
class StrokeRenderer final : public EffectRenderer {
 public:
  template <class Settings>
  StrokeRenderer(const EffectSetup& setup, const Settings& settings)
      : EffectRenderer(setup),
        strokes_(setup.pipeline, setup.contours, list_sources(setup, settings), settings, setup.as_curves) {}

  [[nodiscard]] std::vector<Input> list_inputs() const override { return strokes_.list_inputs(); }
  [[nodiscard]] const StrokeLayer* find_strokes() const override { return &strokes_; }
  void draw_band(int band, Ink& ink) const override { strokes_.draw_band(band, ink); }
  [[nodiscard]] std::vector<VectorObject> build_paths() const override { return strokes_.build_paths(); }

 private:
  template <class Settings>
  static std::vector<StrokeSource> list_sources(const EffectSetup& setup, const Settings& settings) {
    std::vector<StrokeSource> sources;
    for (const Selection* selection : {&setup.selection, setup.overlapped}) {
      if (selection == nullptr) continue;
      for (const EdgeSource& edges : settings.list_edge_sources(setup.pipeline, *selection))
        sources.push_back({selection, edges});
    }
    return sources;
  }

  StrokeLayer strokes_;
};

}  // namespace exrink
