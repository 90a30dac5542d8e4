#pragma once

#include <functional>
#include <span>
#include <vector>
#include "strokes/anchors.h"
#include "strokes/stroke_settings.h"

namespace exrink {

/// Returns the position of each vertex in a pattern that repeats every `period` pixels, in periods. With `anchors`, the
/// pattern follows the surface, to which its point `pivot` pixels from its start is pinned. Without, a closed curve
/// starts with the pattern and an open one has that point at its middle. A closed curve gets a whole number of periods.
std::vector<double> fit_pattern(const Curve& curve, std::span<const Anchor> anchors, float period, float pivot);

/// Sets `Curve::phases`. Requires `settings.dash`.
void fit_dashes(Curve& curve, std::span<const Anchor> anchors, const StrokeSettings& settings);

/// Visits each dash of a curve, or the whole of it if the effect has no dashes.
void for_each_dash(const Curve& curve, const StrokeSettings& settings,
                   const std::function<void(std::span<const StrokeVertex>)>& visit);

}  // namespace exrink
