#pragma once

#include <span>
#include "strokes/anchors.h"
#include "strokes/stroke_settings.h"

namespace exrink {

/// Displaces the vertices of `curve` by smooth noise. The noise follows `anchors` or, without any, is fixed to the
/// display window, in which the canvas lies at `display_origin`. Either way, the lines of one object stay joined.
void apply_wobble(Curve& curve, std::span<const Anchor> anchors, const StrokeSettings& settings, Point display_origin);

}  // namespace exrink
