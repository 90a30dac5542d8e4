#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>
#include "aov/cryptomatte.h"
#include "aov/gbuffer.h"
#include "look/effect_settings.h"

namespace exrink {

/// The Cryptomattes in which the names of one effect lie.
struct NamedMattes {
  std::vector<const Cryptomatte*> mattes;  ///< The first tells the effect's objects apart.
  std::map<std::string, size_t>
      indices;  ///< Into `mattes`, by `NamePattern::format_term`. A name without one is absent.

  /// Removes `mattes[index]` and its names.
  void remove_matte(size_t index);
};

/// Returns the scope that selects the names of `matte`.
NameScope get_scope(const Cryptomatte& matte);

/// Finds the Cryptomatte of each name of `settings` among `mattes`, which is not empty. `prefix` starts the warnings.
NamedMattes choose_named_mattes(const EffectSettings& settings, std::span<const Cryptomatte* const> mattes,
                                const std::string& prefix, Warnings& warnings);

NameMatches find_matches(const NamedMattes& named, const NamePattern& name);

}  // namespace exrink
