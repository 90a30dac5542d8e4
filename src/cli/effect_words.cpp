#include "cli/effect_words.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <string_view>

#include "base/text.h"
#include "effects/resolve_look.h"

namespace exrink {
namespace {

bool accepts_setting(const EffectDefinition& effect, const KeyUsage& usage, std::string_view value) {
  if (usage.key.name == "method")
    return std::ranges::contains(list_methods(effect.type), value, &EffectDefinition::method);
  return std::ranges::contains(usage.effects, &effect);
}

/// Splits at the first equals sign that no backslash escapes.
std::optional<Setting> parse_assignment(std::string_view word) {
  for (size_t index = 0; index < word.size(); index += word[index] == '\\' ? 2U : 1U) {
    if (word[index] == '=') return Setting{std::string(word.substr(0, index)), std::string(word.substr(index + 1))};
  }
  return std::nullopt;
}

/// Whether the last word selected by name, so that the next may be the rest of an unquoted name.
bool ends_in_selector(const Look& look) {
  if (look.empty() || look.back().settings.empty()) return false;
  const Setting& last = look.back().settings.back();
  return (last.key == "select" || last.key == "exclude") &&
         last.value.find_first_not_of("0123456789,-") != std::string::npos;
}

}  // namespace

Look parse_effect_words(const std::vector<std::string>& words) {
  Look look;
  for (const std::string& word : words) {
    if (const auto setting = parse_assignment(word)) {
      if (look.empty()) {
        throw argument_error("{0} has no effect before it. Write 'edges {1}', or '--set {1}' to change a look.",
                             quote(word), make_printable(word));
      }
      look.back().settings.push_back(*setting);
    } else if (word.find_first_of("./") != std::string::npos && !parse_number<double>(word)) {
      throw argument_error(
          "{} looks like a second file, but draw takes one input. For a sequence, write #### in place of the frame "
          "number: shot.####.exr.",
          quote(word));
    } else if (find_key(word) != nullptr) {
      throw argument_error("'{0}' needs a value in the same word, without spaces: {0}=VALUE.", make_printable(word));
    } else if (list_methods(word).empty() && ends_in_selector(look)) {
      const Setting& last = look.back().settings.back();
      throw argument_error("{} is not one of the effects {}. If it belongs to a name, quote that: {}", quote(word),
                           join_strings(list_effect_types(), ", "),
                           quote_for_shell(last.key + "=" + last.value + " " + word));
    } else {
      find_definition(look.emplace_back(word));
    }
  }
  return look;
}

void apply_overrides(Look& look, const std::vector<std::string>& assignments) {
  // Both take time in proportion to all settings, and change only with the keys `name` and `method`.
  std::vector<std::string> names;
  std::vector<const EffectDefinition*> definitions;
  for (const std::string& assignment : assignments) {
    auto setting = parse_assignment(assignment);
    if (!setting) throw argument_error("--set {}: give [NAME.]KEY=VALUE, as in --set width=3.", quote(assignment));
    if (names.empty()) {
      names = assign_effect_names(look);
      definitions.assign_range(look |
                               std::views::transform([](const EffectSpec& spec) { return &find_definition(spec); }));
    }
    const std::string prefix = setting->key.substr(0, setting->key.find('.'));
    const KeyUsage* usage = find_key(setting->key);
    if (const auto named = std::ranges::find(names, prefix); prefix != setting->key && named != names.end()) {
      setting->key.erase(0, prefix.size() + 1);
      look[named - names.begin()].settings.push_back(*setting);
    } else if (usage == nullptr) {
      if (prefix != setting->key)
        throw argument_error("--set {}: no effect is named {}. The names are {}.", quote(assignment), quote(prefix),
                             quote_all(names));
      throw argument_error("--set {}: there is no such key. Did you mean '{}'?", quote(assignment),
                           suggest_key(setting->key));
    } else {
      bool is_changed = false;
      for (auto [spec, definition] : std::views::zip(look, definitions)) {
        if (!accepts_setting(*definition, *usage, setting->value)) continue;
        spec.settings.push_back(*setting);
        is_changed = true;
      }
      if (!is_changed)
        throw argument_error("--set {}: none of the effects ({}) takes it. 'exrink draw --help' lists their keys.",
                             quote(assignment), quote_all(names));
    }
    if (setting->key == "name" || setting->key == "method") names.clear();
  }
}

}  // namespace exrink
