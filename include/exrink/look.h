#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "exrink/error.h"

namespace exrink {

/// One KEY=VALUE of an effect, as exrink-draw(1) lists them.
struct Setting {
  std::string key;
  std::string value;
  std::string origin{};    ///< A prefix for messages, such as "FILE:LINE: ".
  bool is_preset = false;  ///< From a built-in look, which adapts to the passes of a frame without a warning.
};

/// An effect as it was written. `Renderer::create` validates it.
struct EffectSpec {
  std::string type;                 ///< edges, outline, glow or ghost.
  std::vector<Setting> settings{};  ///< Of a repeated key, the last counts.
  std::string origin{};
};

/// Effects in the order in which they are composited.
using Look = std::vector<EffectSpec>;

/// Returns the built-in look `name_or_path`, or else the look in that TOML file.
EXRINK_API Result<Look> load_look(const std::string& name_or_path);

struct LookFile {
  Look look;
  /// Its `[options]`: pass and output options of exrink-draw(1), by their long names. The command applies them; a
  /// caller of the library sets `RenderOptions` and `FileOptions` itself.
  std::vector<Setting> options;
};

/// The same as `load_look`, with the options.
EXRINK_API Result<LookFile> load_look_file(const std::string& name_or_path);

/// Parses the TOML `text` of a look. `file_name` appears in messages.
EXRINK_API Result<Look> parse_look(std::string_view text, std::string_view file_name);

}  // namespace exrink
