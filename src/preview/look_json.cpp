#include "preview/look_json.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include "base/text.h"
#include "batch/console.h"
#include "effects/resolve_look.h"

namespace exrink {
namespace {

/// Ends an origin that `parse_page_look` made.
constexpr std::string_view kOriginEnd = "> ";

std::string format_page_origin(size_t effect_index, size_t setting_number) {
  return std::format("<{}.{}{}", effect_index, setting_number, kOriginEnd);
}

size_t get_effect_index(const EffectSpec& spec) { return std::stoul(spec.origin.substr(1)); }

/// Returns how clearly `text` is about `setting`; 0 if it does not mention it.
int rate_mention(const std::string& text, const Setting& setting) {
  if (text.starts_with(setting.origin)) return 4;
  const size_t dot = setting.key.find('.');
  for (const std::string& term : split_terms(dot == std::string::npos ? setting.value : setting.key.substr(dot + 1))) {
    if (setting.key != "name" && text.contains(quote(term))) return 3;
  }
  return text.contains(setting.key + "=") ? 2 : text.contains("has " + setting.key + ",") ? 1 : 0;
}

/// Returns the effect that `text` is labeled with, or null.
const EffectSpec* find_labeled_effect(const std::string& text, const Look& look) {
  const auto origin = std::ranges::find_if(look, [&](const EffectSpec& spec) { return text.starts_with(spec.origin); });
  if (origin != look.end()) return &*origin;
  const Result<std::vector<Effect>> effects = catch_errors("the look", [&] { return resolve_look(look); });
  const EffectSpec* found = nullptr;
  size_t max_length = 0;
  for (size_t index = 0; effects && index < look.size(); ++index) {
    const std::string label = "': " + (*effects)[index].settings->get_label();
    if (label.size() > max_length && (text.contains(label + " ") || text.contains(label + ":")))
      std::tie(found, max_length) = std::pair(&look[index], label.size());
  }
  return found;
}

/// JSON's escapes are valid in TOML, which also needs one for the delete character.
std::string quote_for_toml(const std::string& text) {
  return PageJson(text).dump(-1, ' ', text.contains('\x7f'), PageJson::error_handler_t::replace);
}

std::string format_assignment(const std::string& key, const std::string& value) {
  const bool is_bare_key =
      !key.empty() && std::ranges::all_of(key, [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; });
  const KeyUsage* usage = find_key(key);
  const std::optional<double> number = parse_number<double>(value);
  const bool is_bare_value =
      (usage == nullptr || usage->key.kind != ValueKind::color) &&
      (value == "true" || value == "false" || (number && std::abs(*number) < 1e15 && format_number(*number) == value));
  return std::format("{} = {}", is_bare_key ? key : quote_for_toml(key), is_bare_value ? value : quote_for_toml(value));
}

}  // namespace

Look parse_page_look(const PageJson& look) {
  Look result;
  for (size_t index = 0; index < look.size(); ++index) {
    const PageJson& effect = look.at(index);
    if (effect.value("muted", false)) continue;
    EffectSpec& spec = result.emplace_back(effect.at("type").get<std::string>());
    spec.origin = format_page_origin(index, 0);
    for (const auto& [key, value] : effect.at("settings").items())
      spec.settings.push_back({key, value.get<std::string>(), format_page_origin(index, spec.settings.size() + 1)});
  }
  return result;
}

PageJson describe_look(const Look& look, std::string_view text) {
  PageJson effects = PageJson::array();
  for (const EffectSpec& spec : look) {
    PageJson settings = PageJson::object();
    for (const Setting& setting : spec.settings) settings[setting.key] = setting.value;
    effects.push_back({{"type", spec.type}, {"muted", false}, {"comments", PageJson::array()}, {"settings", settings}});
  }
  // A comment belongs to the effect of the next line that is not one.
  size_t header_count = 0;
  std::vector<std::string> pending;
  const auto attach_comments = [&] {
    for (const std::string& comment : std::exchange(pending, {}))
      effects[std::clamp<size_t>(header_count, 1, look.size()) - 1]["comments"].push_back(comment);
  };
  for (const std::string& raw_line : split(text, '\n')) {
    const std::string_view line = trim_whitespace(raw_line);
    if (line.starts_with("[[")) ++header_count;
    if (line.starts_with('#')) pending.emplace_back(line.substr(1));
    if (!line.empty() && !line.starts_with('#')) attach_comments();
  }
  attach_comments();
  return effects;
}

PageJson describe_definitions() {
  static constexpr std::array kKindNames = {"number",   "integer", "choice", "choices", "color",
                                            "selector", "pass",    "brush",  "text"};
  static constexpr std::array kUnitNames = {"", "px", "°", "units"};
  PageJson definitions = PageJson::array();
  for (const EffectDefinition& definition : get_effect_registry()) {
    const auto settings =
        resolve_look({{std::string(definition.type), {{"method", std::string(definition.method)}}}})[0].settings;
    PageJson keys = PageJson::array();
    for (const KeyDescriptor& key : settings->keys()) {
      const auto given = settings->arguments().settings.find(key.name);
      keys.push_back(
          {{"name", key.name},
           {"kind", kKindNames.at(std::to_underlying(key.kind))},
           {"min", key.range.min},
           {"max", key.range.max},
           {"syntax", key.syntax},
           {"default", given != settings->arguments().settings.end() ? given->second.value : key.default_value},
           {"unit", kUnitNames.at(std::to_underlying(key.unit))},
           {"help", key.help}});
    }
    definitions.push_back(
        {{"type", definition.type}, {"method", definition.method}, {"summary", definition.summary}, {"keys", keys}});
  }
  return definitions;
}

PageJson describe_message(std::string_view level, const Message& message, const Look& look) {
  const std::string text = format_for_console(message);
  PageJson result = {{"level", level},
                     {"text", text.starts_with('<') ? text.substr(text.find(kOriginEnd) + kOriginEnd.size()) : text}};
  const EffectSpec* labeled = find_labeled_effect(text, look);
  if (labeled != nullptr) result["effect"] = get_effect_index(*labeled);
  int max_rating = 0;
  for (const EffectSpec& spec : look) {
    for (const Setting& setting : spec.settings) {
      const int rating = labeled == nullptr || labeled == &spec ? rate_mention(text, setting) : 0;
      if (rating <= max_rating) continue;
      max_rating = rating;
      result["effect"] = get_effect_index(spec);
      result["key"] = setting.key;
    }
  }
  return result;
}

std::string format_look_file(const PageJson& look, std::span<const Setting> options) {
  std::vector<std::string> tables;
  for (const PageJson& effect : look) {
    std::string& table = tables.emplace_back();
    for (const PageJson& comment : effect.value("comments", PageJson::array()))
      table +=
          std::format("#{}\n", join_strings(split(comment.get<std::string>(), '\t') |
                                                std::views::transform(make_printable) | std::ranges::to<std::vector>(),
                                            "\t"));
    const char* prefix = effect.value("muted", false) ? "# " : "";
    table += std::format("{0}[[effect]]\n{0}type = {1}\n", prefix, quote_for_toml(effect.at("type")));
    for (const auto& [key, value] : effect.at("settings").items())
      table += std::format("{}{}\n", prefix, format_assignment(key, value));
  }
  if (!options.empty()) tables.emplace_back("[options]\n");
  for (const Setting& option : options) tables.back() += format_assignment(option.key, option.value) + "\n";
  return join_strings(tables, "\n");
}

std::string format_effect_words(const Look& look) {
  std::string words;
  for (const EffectSpec& spec : look) {
    words += " " + quote_for_shell(spec.type);
    for (const Setting& setting : spec.settings) words += " " + quote_for_shell(setting.key + "=" + setting.value);
  }
  return words;
}

}  // namespace exrink
