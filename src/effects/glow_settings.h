#pragma once

#include <utility>

#include "look/effect_settings.h"

namespace exrink {

/// The keys of both methods of `glow`.
struct GlowSettings : EffectSettings {
  // clang-format off
  double radius = declare<double>({.name = "radius", .range = {0, 1000}, .default_value = "16", .unit = Unit::pixels,
                                   .help = "The glow's radius in pixels"});
  float strength = declare<float>({.name = "strength", .range = {0, 1000}, .default_value = "2",
                                   .help = "Multiplies the glow's coverage"});
  // clang-format on

  explicit GlowSettings(EffectArguments arguments) : EffectSettings(std::move(arguments)) {
    merge = declare<bool>(keys::kMerge);
    if (radius == 0 || strength == 0) traits.no_ink_cause = "Its radius or strength is 0";
  }
};

}  // namespace exrink
