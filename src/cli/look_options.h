#pragma once

#include <string>
#include <vector>
#include "cli/commands.h"
#include "exrink/render.h"

namespace exrink {

/// The options that say what to draw, which `draw` and `preview` share. It must outlive the parsing.
struct LookOptions {
  std::string look;
  std::vector<std::string> words;
  Look effects;  ///< Those of a front end that has no words.
  std::vector<std::string> overrides;
  RenderOptions render;
  FileOptions output;

  /// Adds the effects, the look, and the pass and blur options.
  void add_look_options(CLI::App& command);
  /// Adds the output options to `group`. An empty group is hidden.
  void add_output_options(CLI::App& command, const std::string& group);
  /// Reads the look, applies those of its `[options]` that the command line does not give, and adds the command line's
  /// effects. Throws an invalid-argument Error.
  [[nodiscard]] LookFile resolve_look(CLI::App& command) const;
};

/// The group of the options that a look file cannot set, besides the general ones.
inline constexpr const char* kRunningGroup = "Running";

/// Returns the options of `command` that were set and affect the pixels of a PNG file, except its OCIO view, as shell
/// words that each start with a space.
std::string format_render_options(const CLI::App& command);

}  // namespace exrink
