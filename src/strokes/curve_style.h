#pragma once

#include <vector>
#include "base/runtime.h"
#include "strokes/brush.h"
#include "strokes/curves.h"
#include "strokes/stroke_settings.h"

namespace exrink {

/// Joins the pieces that continue each other, and applies `min-length`, `max-density`, the side, the taper, the wobble
/// and the phases of dashes. It reads `AnchorSampler::list_inputs`.
void style_curves(const Runtime& runtime, const GBuffer& gbuffer, const StrokeSettings& settings, const Brush* brush,
                  std::vector<Curve>& curves);

/// Returns where the canvas's first pixel lies in the display window, in square pixels.
Point get_display_origin(const GBuffer& gbuffer);

}  // namespace exrink
