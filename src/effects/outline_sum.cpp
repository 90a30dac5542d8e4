
#include <utility>

#include "effects/tap_renderer.h"

namespace exrink {
namespace {

struct SumSettings final : EffectSettings {
  float width = declare<float>(keys::kWidth);
  LineSide side = declare<LineSide>(keys::kSide);

  explicit SumSettings(EffectArguments arguments) : EffectSettings(std::move(arguments)) {
    merge = declare<bool>(keys::kMerge);
    traits.border = round_tap_distance(width);
    if (side == LineSide::center) reject_key("side", "method=sum takes outside or inside");
  }
};

class SumRenderer final : public TapRenderer {
 public:
  SumRenderer(const EffectSetup& setup, const SumSettings& settings) : TapRenderer(setup), settings_(settings) {}

 private:
  void shade_row(int /*y*/, const kernel::Taps& taps) const override {
    (settings_.side == LineSide::inside ? kernels_.sum_inside : kernels_.sum_outside)(taps, settings_.merge);
  }

  const SumSettings& settings_;
};

}  // namespace

EffectDefinition define_outline_sum() { return define_effect<SumSettings, SumRenderer>("outline", "sum"); }

}  // namespace exrink
