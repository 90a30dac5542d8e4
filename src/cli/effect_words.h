#pragma once

#include <string>
#include <vector>

#include "exrink/look.h"

namespace exrink {

// The effects on a command line. Both functions throw an invalid-argument Error.

/// Parses the words `EFFECT KEY=VALUE... EFFECT ...`.
Look parse_effect_words(const std::vector<std::string>& words);

/// Applies the values of `--set [NAME.]KEY=VALUE` in order. Each must change at least one effect.
void apply_overrides(Look& look, const std::vector<std::string>& assignments);

}  // namespace exrink
