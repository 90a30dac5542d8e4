#include "look/effect_settings.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"

namespace exrink {

std::string EffectSettings::get_label() const {
  const std::string& type = arguments().type;
  return name == type ? type : type + " " + quote(name);
}

std::vector<const Selector*> EffectSettings::list_selectors() const {
  std::vector<const Selector*> selectors = {&select, &exclude};
  for (const auto& [selector, value] : palette) selectors.push_back(&selector);
  for (const Selector& selector : traits.style_selectors) selectors.push_back(&selector);
  return selectors;
}

bool EffectSettings::uses_surface_color() const {
  const auto is_surface = [](const ColorSource& source) { return source.from == ColorSource::From::surface; };
  return is_surface(color) || std::ranges::any_of(palette | std::views::values, is_surface);
}

}  // namespace exrink
