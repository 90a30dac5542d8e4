#pragma once

#include "selection/selector_index.h"
#include "strokes/stroke_settings.h"

namespace exrink {

/// What the per-object keys of a stroking effect give one object.
struct LineStyle {
  float width = 1;
  float opacity = 1;  ///< As a fraction of the effect's.
  ChoiceSet kinds;
  bool is_suppressed = false;
};

/// Those keys, resolved against one frame's names.
class LineStyles {
 public:
  LineStyles(const StrokeSettings& settings, const GBuffer& gbuffer)
      : max_opacity_(settings.opacity),
        widths_(settings.widths, settings.width, gbuffer),
        opacities_(settings.opacities, settings.default_opacity, gbuffer),
        kinds_(settings.object_kinds, settings.kinds.value_or(ChoiceSet{}), gbuffer),
        suppressed_({&settings.suppress}, gbuffer) {}

  [[nodiscard]] LineStyle get_style(ObjectId object) const {
    return {widths_.get_value(object), max_opacity_ > 0 ? opacities_.get_value(object) / max_opacity_ : 1,
            kinds_.get_value(object), is_suppressed(object)};
  }
  [[nodiscard]] bool is_suppressed(ObjectId object) const { return has_suppression() && suppressed_.find(object); }
  [[nodiscard]] bool has_suppression() const { return !suppressed_.empty(); }
  [[nodiscard]] bool is_uniform() const { return widths_.empty() && opacities_.empty() && kinds_.empty(); }

 private:
  float max_opacity_;
  ObjectValues<float> widths_;
  ObjectValues<float> opacities_;
  ObjectValues<ChoiceSet> kinds_;
  SelectorIndex suppressed_;
};

}  // namespace exrink
