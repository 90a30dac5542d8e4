#include "look/toml_values.h"

#include <format>
#include <string>
#include <vector>
#include "base/error.h"
#include "base/text.h"

namespace exrink {

std::string format_origin(const toml::source_region& source, std::string_view file) {
  return std::format("{}:{}: ", make_printable(file), source.begin.line);
}

std::string format_toml_value(const toml::node& node, const std::string& origin) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::format("{}", whole->get());
  if (const auto* real = node.as_floating_point()) return format_number(real->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  const auto* array = node.as_array();
  if (array == nullptr) throw argument_error("{}give a string, a number, true or false, or a list of them.", origin);
  std::vector<std::string> items;
  for (const toml::node& item : *array) items.push_back(format_toml_value(item, origin));
  return join_strings(items, ",");
}

toml::table parse_toml(std::string_view text, std::string_view file, std::string_view remedy) try {
  return toml::parse(text);
} catch (const toml::parse_error& error) {
  throw argument_error("{}this is not TOML ({}). {}", format_origin(error.source(), file),
                       make_printable(error.description()), remedy);
}

}  // namespace exrink
