#pragma once

#include <map>
#include <string>
#include <vector>
#include "cli/look_options.h"
#include "exrink/look.h"

namespace exrink {

/// What the command line would make of options that a front end gives by name.
struct NamedOptions {
  Look look;
  RenderOptions render;
  FileOptions output;
  ContextOptions machine;
};

/// The options that a call takes, besides the pass options, `threads` and `simd`.
enum class OptionScope {
  inspection,
  image,  ///< The blur options, `reference_height`, `lines_only` and `strict`.
  file,   ///< Those, the output options and `skip_existing`.
};

/// Returns the names that `parse_named_options` takes: long options with underscores.
std::vector<std::string> list_option_names(OptionScope scope);

/// Reads `look`, if it is not empty, and adds `effects`. `options` override its `[options]`, and one named
/// "set:KEY" is `--set KEY=VALUE`. Throws an invalid-argument Error.
NamedOptions parse_named_options(const std::string& look, const Look& effects,
                                 const std::map<std::string, std::string>& options);

}  // namespace exrink
