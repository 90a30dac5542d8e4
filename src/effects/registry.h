#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "effects/effect_renderer.h"

namespace exrink {

/// Returns every effect and method. The first method of a type is its default.
const std::vector<EffectDefinition>& get_effect_registry();

/// Returns the effect types, in the order of the registry.
std::vector<std::string> list_effect_types();

/// Returns the methods of `type`; none if there is no such effect.
std::vector<const EffectDefinition*> list_methods(std::string_view type);

struct KeyUsage {
  KeyDescriptor key;
  std::vector<const EffectDefinition*> effects;  ///< Those that take it.
};

/// Returns the keys of all effects.
const std::vector<KeyUsage>& list_keys();

/// Returns the key that `name` spells, such as "width" or "palette.3"; null if there is none.
const KeyUsage* find_key(std::string_view name);

/// Returns the effects and keys as text for `--help`.
std::string describe_effects();

}  // namespace exrink
