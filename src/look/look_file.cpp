#include "look/look_file.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <ranges>
#include <system_error>

#include <utility>
#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "look/toml_values.h"

namespace exrink {
namespace {

/// As `format_toml_value` for a color, where the spelling of a number matters: 255.0 is linear and 255 is sRGB, and
/// digits alone would be hexadecimal.
std::string format_color(const toml::node& node, const std::string& origin) {
  if (const auto* array = node.as_array(); array != nullptr && array->size() == 3) {
    std::vector<std::string> channels;
    for (const toml::node& item : *array)
      channels.push_back(item.is_floating_point() ? std::format("{:#}", *item.value<double>())
                                                  : format_toml_value(item, origin));
    return join_strings(channels, ",");
  }
  const toml::node& scalar = node.is_array() && node.as_array()->size() == 1 ? node.as_array()->front() : node;
  if (!scalar.is_number()) return format_toml_value(node, origin);
  if (const auto* integer = scalar.as_integer();
      integer != nullptr && integer->flags() == toml::value_flags::format_as_hexadecimal)
    return std::format("{:06x}", integer->get());
  throw argument_error("{}the color {} is a number. Write rrggbb in quotes, or three channels as [255, 128, 0].",
                       origin, format_toml_value(scalar, origin));
}

/// Adds the values of a table; those of a table within it get dotted keys, such as `palette.3`.
void add_settings(const toml::table& table, const std::string& prefix, std::string_view file, EffectSpec& spec) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    const std::string origin = format_origin(key.source(), file);
    if (const auto* inner = node.as_table()) {
      add_settings(*inner, name + ".", file, spec);
    } else if (name != "type") {
      const bool is_color = name == "color" || name.starts_with("palette.");
      spec.settings.push_back({name, is_color ? format_color(node, origin) : format_toml_value(node, origin), origin});
    }
  }
}

EffectSpec parse_effect(const toml::node& node, std::string_view file) {
  const toml::node* type = node.is_table() ? node.as_table()->get("type") : nullptr;
  if (type == nullptr) {
    throw argument_error("{}this effect has no type. Add a line such as: type = \"edges\"",
                         format_origin(node.source(), file));
  }
  const std::string origin = format_origin(type->source(), file);
  EffectSpec spec{format_toml_value(*type, origin), {}, origin};
  add_settings(*node.as_table(), "", file, spec);
  return spec;
}

}  // namespace

const BuiltInLook& find_built_in_look(std::string_view name) {
  std::vector<std::string> names;
  for (const BuiltInLook& look : get_built_in_looks()) {
    if (look.name == name) return look;
    names.emplace_back(look.name);
  }
  throw argument_error("there is no look {}. Did you mean '{}'? 'exrink looks' lists the built-in ones.", quote(name),
                       find_nearest_words(name, names, 1)[0]);
}

LookFile parse_look_text(std::string_view text, std::string_view file) {
  const toml::table document =
      parse_toml(text, file, "A look is UTF-8 text with its words in quotes; 'exrink looks toon' prints one.");
  Look look;
  std::vector<Setting> options;
  for (const auto& [key, node] : document) {
    if (key.str() == "options" && node.is_table()) {
      for (const auto& [name, value] : *node.as_table()) {
        const std::string origin = format_origin(name.source(), file);
        options.push_back({std::string(name.str()), format_toml_value(value, origin), origin});
      }
      continue;
    }
    if (key.str() != "effect" || !node.is_array()) {
      throw argument_error(
          "{}{} stands outside an effect. Start each effect with a line [[effect]], and options with [options].",
          format_origin(key.source(), file), quote(key.str()));
    }
    for (const toml::node& effect : *node.as_array()) look.push_back(parse_effect(effect, file));
  }
  if (look.empty())
    throw argument_error("{}:1: the look has no effect. Start each with a line [[effect]].", make_printable(file));
  return {std::move(look), std::move(options)};
}

LookFile read_look(const std::string& name_or_path) {
  std::error_code ignored;
  const bool built_in = std::ranges::contains(get_built_in_looks(), name_or_path, &BuiltInLook::name);
  const bool is_path =
      name_or_path.find_first_of("./") != std::string::npos || std::filesystem::exists(name_or_path, ignored);
  if (const std::string file = name_or_path + ".toml"; !built_in && !is_path && std::filesystem::exists(file, ignored))
    throw argument_error("there is no built-in look {}. For the file, write `look` {}.", quote(name_or_path),
                         quote_for_shell(file));
  if (!built_in && is_path)
    return parse_look_text(read_file(name_or_path, limits::kLookBytes, ErrorKind::invalid_argument), name_or_path);
  LookFile file = parse_look_text(find_built_in_look(name_or_path).text, name_or_path);
  for (Setting& setting : file.look | std::views::transform(&EffectSpec::settings) | std::views::join)
    setting.is_preset = true;
  return file;
}

}  // namespace exrink
