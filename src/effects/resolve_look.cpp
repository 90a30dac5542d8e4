#include "effects/resolve_look.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>
#include <utility>

#include <map>
#include "base/limits.h"
#include "base/text.h"

namespace exrink {
namespace {

const Setting* find_last_setting(const EffectSpec& spec, std::string_view key) {
  const auto found = std::ranges::find_last(spec.settings, key, &Setting::key);
  return found.empty() ? nullptr : &found.front();
}

/// Explains why `effect` does not take a key, and which effects do.
std::string explain_misplaced_key(const EffectDefinition& effect, const KeyUsage& usage) {
  std::set<std::string> types;
  for (const EffectDefinition* user : usage.effects) {
    if (user->type == effect.type) return std::format("this key needs method={}, not {}", user->method, effect.method);
    types.emplace(user->type);
  }
  return std::format("this key belongs to {}. Put it after that effect",
                     join_strings({types.begin(), types.end()}, " and "));
}

void check_key(const EffectDefinition& effect, const Setting& setting) {
  const KeyUsage* usage = find_key(setting.key);
  if (usage == nullptr) {
    throw make_setting_error(effect.type, setting,
                             std::format("there is no such key. Did you mean '{}'? 'exrink draw --help' lists them all",
                                         suggest_key(setting.key)));
  }
  if (!std::ranges::contains(usage->effects, &effect))
    throw make_setting_error(effect.type, setting, explain_misplaced_key(effect, *usage));
}

void check_surface_color(const EffectSettings& settings) {
  if (settings.traits.draws_strokes || !settings.uses_surface_color()) return;
  for (const auto& [key, setting] : settings.arguments().settings) {
    if ((key == "color" || key.starts_with("palette.")) && fold_name(setting.value) == "surface")
      settings.reject_key(key, "only edges and outline with method=subpixel take the surface's color. Give a color");
  }
}

Effect resolve_effect(const EffectSpec& spec, const std::string& name) {
  const EffectDefinition& definition = find_definition(spec);
  EffectArguments arguments{spec.type};
  const std::vector<Setting> common_defaults = {{"show", "visible"}, {"color", "id"}, {"opacity", "1"}, {"name", name}};
  for (const auto* settings :
       {&common_defaults, &list_methods(spec.type)[0]->defaults, &definition.defaults, &spec.settings}) {
    for (const Setting& setting : *settings) {
      check_key(definition, setting);
      arguments.settings.insert_or_assign(setting.key, setting);
    }
  }
  Effect effect{&definition, definition.parse_settings(std::move(arguments)),
                find_last_setting(spec, "show") != nullptr};
  check_surface_color(*effect.settings);
  return effect;
}

}  // namespace

Effect Effect::scaled(float factor) const {
  EffectArguments arguments = settings->arguments();
  arguments.pixel_scale = factor;
  return {definition, definition->parse_settings(std::move(arguments)), is_show_given};
}

std::string suggest_key(std::string_view name) {
  // What other tools call a key.
  static const std::map<std::string, std::string> kSynonyms = {{"thickness", "width"},
                                                               {"thick", "width"},
                                                               {"size", "width"},
                                                               {"weight", "width"},
                                                               {"stroke-width", "width"},
                                                               {"line-width", "width"},
                                                               {"thickness.SELECTOR", "widths.SELECTOR"},
                                                               {"width.SELECTOR", "widths.SELECTOR"},
                                                               {"color.SELECTOR", "palette.SELECTOR"},
                                                               {"colour", "color"},
                                                               {"tint", "color"},
                                                               {"alpha", "opacity"},
                                                               {"transparency", "opacity"},
                                                               {"hide", "suppress"},
                                                               {"ignore", "exclude"},
                                                               {"include", "select"},
                                                               {"objects", "select"},
                                                               {"jitter", "wobble"},
                                                               {"noise", "wobble"},
                                                               {"dotted", "dash"},
                                                               {"types", "kinds"},
                                                               {"threshold", "depth-sensitivity"},
                                                               {"density", "max-density"},
                                                               {"matte", "mask"}};
  if (find_key(std::string(name) + ".") != nullptr) return std::string(name) + ".SELECTOR";
  std::vector<std::string> names;
  for (const auto& [key, effects] : list_keys())
    names.push_back(std::string(key.name) + (key.name.ends_with('.') ? "SELECTOR" : ""));
  names.append_range(kSynonyms | std::views::keys);
  const size_t dot = name.find('.');
  const std::string nearest = find_nearest_words(
      dot == std::string::npos ? std::string(name) : std::string(name.substr(0, dot)) + ".SELECTOR", names, 1)[0];
  return kSynonyms.contains(nearest) ? kSynonyms.at(nearest) : nearest;
}

const EffectDefinition& find_definition(const EffectSpec& spec) {
  const std::vector<const EffectDefinition*> methods = list_methods(spec.type);
  if (methods.empty()) {
    throw argument_error("{}{} is not an effect. Did you mean '{}'? The effects are {}.", spec.origin, quote(spec.type),
                         find_nearest_words(spec.type, list_effect_types(), 1)[0],
                         join_strings(list_effect_types(), ", "));
  }
  const Setting* method = find_last_setting(spec, "method");
  if (method == nullptr) return *methods[0];
  std::vector<std::string> names;
  for (const EffectDefinition* definition : methods) {
    if (definition->method == trim_whitespace(method->value)) return *definition;
    names.emplace_back(definition->method);
  }
  throw make_setting_error(spec.type, *method, "give one of " + join_strings(names, ", "));
}

std::vector<std::string> assign_effect_names(const Look& look) {
  std::set<std::string> taken;
  for (const EffectSpec& spec : look) {
    const Setting* given = find_last_setting(spec, "name");
    if (given != nullptr && !taken.insert(given->value).second)
      throw argument_error("{}two effects are named {}. Give each its own name.", given->origin, quote(given->value));
  }
  std::vector<std::string> names;
  for (const EffectSpec& spec : look) {
    const Setting* given = find_last_setting(spec, "name");
    std::string name = given != nullptr ? given->value : spec.type;
    for (int number = 2; given == nullptr && !taken.insert(name).second; ++number)
      name = std::format("{}{}", spec.type, number);
    names.push_back(name);
  }
  return names;
}

std::vector<Effect> resolve_look(const Look& look) {
  if (look.size() > limits::kEffects)
    throw argument_error("{} effects are over the limit of {}. Use palette and widths to merge some.", look.size(),
                         limits::kEffects);
  return std::views::zip_transform(resolve_effect, look, assign_effect_names(look)) | std::ranges::to<std::vector>();
}

}  // namespace exrink
