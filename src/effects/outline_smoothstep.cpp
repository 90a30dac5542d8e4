
#include <span>
#include <utility>

#include "effects/tap_renderer.h"

namespace exrink {
namespace {

struct SmoothstepSettings final : EffectSettings {
  float width = declare<float>(keys::kWidth);
  float clip = declare<float>(keys::kClip);
  float low = declare<float>(
      {.name = "low", .range = {0, 1e9}, .default_value = "0.001", .help = "The gradient at which the line begins"});
  float high = declare<float>(
      {.name = "high", .range = {0, 1e9}, .default_value = "0.01", .help = "The gradient at which it is solid"});

  explicit SmoothstepSettings(EffectArguments arguments) : EffectSettings(std::move(arguments)) {
    traits = {.border = round_tap_distance(width / 2), .sufficient_roles = {"depth"}, .no_ink_hint = kThresholdHint};
    if (low >= high) reject_key(is_given("high") ? "high" : "low", "low must be less than high");
  }
};

class SmoothstepRenderer final : public TapRenderer {
 public:
  SmoothstepRenderer(const EffectSetup& setup, const SmoothstepSettings& settings)
      : TapRenderer(setup),
        settings_(settings),
        engine_depth_(add_engine_depth(setup.pipeline, settings.clip, selection_.mask())) {}

 private:
  void shade_row(int y, const kernel::Taps& taps) const override {
    kernel::Smoothstep smoothstep{.low = settings_.low, .high = settings_.high};
    get_tap_rows(engine_depth_, y, std::span(smoothstep.engine_depth));
    kernels_.smoothstep(taps, smoothstep);
  }

  const SmoothstepSettings& settings_;
  Plane<float> engine_depth_;
};

}  // namespace

EffectDefinition define_outline_smoothstep() {
  return define_effect<SmoothstepSettings, SmoothstepRenderer>("outline", "smoothstep");
}

}  // namespace exrink
