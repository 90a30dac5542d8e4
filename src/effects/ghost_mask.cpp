
#include <vector>

#include "effects/effect_renderer.h"
#include "effects/mask_fill.h"

namespace exrink {
namespace {

class MaskRenderer final : public EffectRenderer {
 public:
  MaskRenderer(const EffectSetup& setup, const EffectSettings& /*settings*/) : EffectRenderer(setup) {}

  [[nodiscard]] std::vector<Input> list_inputs() const override { return selection_.list_inputs(); }

  void draw_band(int /*band*/, Ink& ink) const override {
    StyleCache style(selection_.styles());
    for (int y = ink.rows().begin; y < ink.rows().end; ++y) fill_shown_pixels(selection_, y, ink.row(y), style);
  }
};

}  // namespace

EffectDefinition define_ghost_mask() { return define_effect<EffectSettings, MaskRenderer>("ghost", "mask"); }

}  // namespace exrink
