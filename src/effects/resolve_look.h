#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "effects/registry.h"

namespace exrink {

/// An effect whose keys are parsed and valid.
struct Effect {
  const EffectDefinition* definition;
  std::shared_ptr<const EffectSettings> settings;
  bool is_show_given = false;

  /// Returns this effect with every length in pixels multiplied by `factor`.
  [[nodiscard]] Effect scaled(float factor) const;
};

// Each of these throws an invalid-argument Error.

/// Returns the method that `spec` asks for.
const EffectDefinition& find_definition(const EffectSpec& spec);

/// Returns the name of each effect: that of its `name` key, or else its type, numbered if it repeats.
std::vector<std::string> assign_effect_names(const Look& look);

/// Validates every key, fills in the defaults and names the effects.
std::vector<Effect> resolve_look(const Look& look);

/// Returns the key whose spelling is nearest to `name`.
std::string suggest_key(std::string_view name);

}  // namespace exrink
