#include "effects/registry.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "base/text.h"

namespace exrink {
namespace {

/// The registry interprets this key, before there are settings to read it into.
constexpr KeyDescriptor kMethodKey{
    .name = "method", .syntax = "NAME", .default_value = "subpixel", .help = "Or an engine shader, as listed above"};

bool is_default_method(const EffectDefinition& effect) { return list_methods(effect.type)[0] == &effect; }

std::vector<KeyUsage> collect_keys() {
  std::vector<KeyUsage> usages = {{kMethodKey, {}}};
  for (const EffectDefinition& effect : get_effect_registry()) {
    usages[0].effects.push_back(&effect);
    const auto settings = effect.parse_settings({});
    for (const KeyDescriptor& key : settings->keys()) {
      auto usage = std::ranges::find(usages, key.name, [](const KeyUsage& other) { return other.key.name; });
      if (usage == usages.end()) usage = usages.insert(usage, {key, {}});
      usage->effects.push_back(&effect);
    }
  }
  return usages;
}

std::string describe_key(const KeyDescriptor& key) {
  const std::string values = key.syntax.empty() ? format_number(key.range.min) + " to " + format_number(key.range.max)
                                                : std::string(key.syntax);
  const std::string form = std::format("{}{}={}", key.name, key.name.ends_with('.') ? "SELECTOR" : "", values);
  return std::format("  {:<33} {}{}\n", form, key.help,
                     key.default_value.empty() ? "" : std::format(" [{}]", key.default_value));
}

}  // namespace

std::vector<std::string> list_effect_types() {
  return get_effect_registry() | std::views::filter(is_default_method) |
         std::views::transform(&EffectDefinition::type) | std::ranges::to<std::vector<std::string>>();
}

std::vector<const EffectDefinition*> list_methods(std::string_view type) {
  std::vector<const EffectDefinition*> methods;
  for (const EffectDefinition& effect : get_effect_registry()) {
    if (effect.type == type) methods.push_back(&effect);
  }
  return methods;
}

const std::vector<KeyUsage>& list_keys() {
  static const std::vector<KeyUsage> kKeys = collect_keys();
  return kKeys;
}

const KeyUsage* find_key(std::string_view name) {
  const size_t dot = name.find('.');
  const auto found = std::ranges::find(list_keys(), dot == std::string::npos ? name : name.substr(0, dot + 1),
                                       [](const KeyUsage& usage) { return usage.key.name; });
  return found == list_keys().end() ? nullptr : &*found;
}

std::string describe_effects() {
  std::string text;
  for (const std::string& type : list_effect_types()) {
    const std::vector<const EffectDefinition*> methods = list_methods(type);
    text += std::format("  {:<8} {}", type, methods[0]->summary);
    for (const EffectDefinition* other : methods | std::views::drop(1))
      text += std::format("; also method={}", other->method);
    text += "\n";
  }
  std::set<std::vector<const EffectDefinition*>> described;
  for (const KeyUsage& first : list_keys()) {
    if (!described.insert(first.effects).second) continue;
    std::vector<std::string> users;
    for (const EffectDefinition* effect : first.effects)
      users.push_back(is_default_method(*effect) ? std::string(effect->type)
                                                 : std::format("method={}", effect->method));
    text += std::format("Keys of {}:\n",
                        users.size() == get_effect_registry().size() ? "every effect" : join_strings(users, ", "));
    for (const KeyUsage& usage : list_keys()) {
      if (usage.effects == first.effects) text += describe_key(usage.key);
    }
  }
  return text;
}

}  // namespace exrink
