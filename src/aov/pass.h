#pragma once

#include <string>
#include <vector>

#include "aov/layers.h"
#include "aov/roles.h"
#include "exrink/passes.h"

namespace exrink {

/// The channels that fill one role.
struct Pass {
  std::string name;
  std::string reason;                ///< How it was found, as Message markup.
  std::vector<ChannelRef> channels;  ///< R, G, B and perhaps A; X, Y, Z; X, Y and perhaps Z, W of motion; or one.
  /// Green and blue of a scalar pass that was saved as RGB. Only for IDs may they differ from `channels[0]`.
  std::vector<ChannelRef> gray_channels;
  std::string file_source;  ///< The file as the user named it, perhaps a sequence; empty for the main input.
  bool is_unreal = false;
  bool was_given = false;  ///< By an option or key, and not detected.

  [[nodiscard]] bool is_stencil() const;
  /// Whether a motion pass has Cycles' name, and so its convention.
  [[nodiscard]] bool is_cycles_motion() const;
};

/// Returns the option that selects the pass of `role`: "" to detect it, or "none" for no pass.
std::string get_source(const PassOptions& options, Role role);

/// Throws an invalid-argument Error for an unknown role, a number that is out of range, or options that contradict
/// each other.
void validate_options(const PassOptions& options);

/// Returns the values of the options that may name files.
std::vector<std::string> list_sources(const PassOptions& options);

/// Returns the files that FILE or FILE:LAYER may mean, since either may contain colons. The longest is first.
std::vector<std::string> list_possible_files(const std::string& source);

}  // namespace exrink
