#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "exrink/look.h"

namespace exrink {

struct BuiltInLook {
  std::string_view name;
  std::string_view text;  ///< A look file whose first line is a comment that describes it.

  [[nodiscard]] std::string_view summary() const { return text.substr(2, text.find('\n') - 2); }
};

/// Returns the files of looks/, which are compiled in.
const std::vector<BuiltInLook>& get_built_in_looks();

// Each of these throws an invalid-argument Error.

const BuiltInLook& find_built_in_look(std::string_view name);

/// As `parse_look`.
LookFile parse_look_text(std::string_view text, std::string_view file);

/// As `load_look`.
LookFile read_look(const std::string& name_or_path);

}  // namespace exrink
