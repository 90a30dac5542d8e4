#include "strokes/stroke_settings.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace exrink {

StrokeSettings::StrokeSettings(EffectArguments arguments) : EffectSettings(std::move(arguments)) {
  merge = declare<bool>(keys::kMerge);
  blur = declare<BlurMode>(keys::kBlur);
  traits.uses_anchor = dash || wobble > 0 || brush.is_set();
  traits.has_brush = brush.is_set();
  if (brush.is_file()) traits.brush_file = {brush.text};
  if (falloff && (*falloff)[0] >= (*falloff)[1]) reject_key("falloff", "NEAR must be less than FAR");
  traits.is_subpixel = traits.draws_strokes = true;
  traits.width_map = width_map;
  traits.color_map = color_map;
  if (!suppress.empty()) traits.style_selectors.push_back(suppress);
  if (!width_map_range || (*width_map_range)[0] == (*width_map_range)[1])
    reject_key("width-map-range", "give two different numbers");
  if (light) traits.normal_key = "light";
  opacity = std::ranges::fold_left(opacities | std::views::values, opacity, std::ranges::max);
  if (falloff) traits.depth_key = "falloff";
  if (min_length > 0) traits.no_ink_cause = "Its curves may all be shorter than min-length";
  set_side(LineSide::center);
}

float StrokeSettings::compute_max_width() const {
  return std::ranges::fold_left(widths | std::views::values, width, std::ranges::max) *
         (light ? std::max(light_width, 1.0F) : 1);
}

void StrokeSettings::set_side(LineSide line_side) {
  side = line_side;
  traits.border =
      static_cast<int>(std::ceil(compute_max_width() / (side == LineSide::center ? 2.0F : 1.0F) + wobble)) + 1;
}

}  // namespace exrink
