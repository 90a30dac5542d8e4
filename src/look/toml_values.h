#pragma once

#include <toml++/toml.h>
#include <string>

namespace exrink {

// For the readers of TOML files. Each of these throws an invalid-argument Error.

/// Returns "FILE:LINE: ".
std::string format_origin(const toml::source_region& source, std::string_view file);

/// Returns a TOML value as it would be written on the command line. `origin` starts a message.
std::string format_toml_value(const toml::node& node, const std::string& origin);

/// `remedy` ends the message if `text` is not TOML.
toml::table parse_toml(std::string_view text, std::string_view file, std::string_view remedy);

}  // namespace exrink
