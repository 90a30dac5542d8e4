#include "render/name_choice.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>
#include "aov/gbuffer.h"
#include "base/text.h"

namespace exrink {
namespace {

bool is_in_scope(const Cryptomatte& matte, const NamePattern& name) {
  return name.scope() == NameScope::any || name.scope() == get_scope(matte);
}

/// Returns the first Cryptomatte that has `name`, or else the first that might.
const Cryptomatte* find_matte(std::span<const Cryptomatte* const> mattes, const NamePattern& name) {
  auto candidates = mattes | std::views::filter([&](const Cryptomatte* matte) { return is_in_scope(*matte, name); });
  if (std::ranges::distance(candidates) > 1) {
    const std::optional<std::string> exact = name.exact();
    for (const Cryptomatte* matte : candidates) {
      if (matte->lists(name) || (matte->manifest().empty() && exact && matte->shows(*exact))) return matte;
    }
  }
  return candidates.empty() ? nullptr : candidates.front();
}

/// Returns the Cryptomatte that has the most names. Those that select count before those that only style.
const Cryptomatte* choose_label_matte(const EffectSettings& settings, std::span<const Cryptomatte* const> mattes) {
  std::map<const Cryptomatte*, std::array<int, 3>> scores;
  for (const Selector* selector : settings.list_selectors()) {
    const size_t rank = selector == &settings.select ? 0 : selector == &settings.exclude ? 1 : 2;
    for (const NamePattern& name : selector->names) {
      if (rank < 2 || name.scope() == NameScope::any) ++scores[find_matte(mattes, name)][rank];
    }
  }
  return std::ranges::max(mattes, {}, [&](const Cryptomatte* matte) { return scores[matte]; });
}

/// Lists the nearest names in each Cryptomatte, as terms of a selector.
std::string suggest_names(std::span<const Cryptomatte* const> mattes, const NamePattern& name) {
  std::vector<std::string> suggestions;
  for (const Cryptomatte* matte : mattes) {
    auto nearest =
        find_nearest_words(name.text(), matte->manifest() | std::views::keys | std::ranges::to<std::vector>(), 3);
    if (nearest.empty()) continue;
    if (mattes.size() > 1 || !is_in_scope(*matte, name)) {
      for (std::string& word : nearest) word = NamePattern(word, get_scope(*matte)).format_term();
    }
    suggestions.push_back(quote_all(nearest));
  }
  return suggestions.empty()
             ? "It has no manifest: give exact names."
             : std::format("The nearest to {} are {}.", quote(name.format_term()), join_strings(suggestions, "; "));
}

}  // namespace

NameScope get_scope(const Cryptomatte& matte) {
  if (matte.subject == Cryptomatte::Subject::materials) return NameScope::material;
  return fold_name(split_layer_name(matte.name).leaf).contains("asset") ? NameScope::asset : NameScope::object;
}

void NamedMattes::remove_matte(size_t index) {
  mattes.erase(mattes.begin() + static_cast<ptrdiff_t>(index));
  std::erase_if(indices, [&](const auto& entry) { return entry.second == index; });
  for (size_t& other : indices | std::views::values) other -= other > index ? 1 : 0;
}

NameMatches find_matches(const NamedMattes& named, const NamePattern& name) {
  const auto index = named.indices.find(name.format_term());
  if (index == named.indices.end()) return {};
  const Cryptomatte& matte = *named.mattes[index->second];
  const NameScope scope = get_scope(matte);
  return {index->second, scope == NameScope::material ? 0 : scope == NameScope::object ? 1 : 2, matte.find(name)};
}

NamedMattes choose_named_mattes(const EffectSettings& settings, std::span<const Cryptomatte* const> mattes,
                                const std::string& prefix, Warnings& warnings) {
  NamedMattes result{{choose_label_matte(settings, mattes)}};
  std::vector<NamePattern> absent;
  for (const Selector* selector : settings.list_selectors()) {
    for (const NamePattern& name : selector->names) {
      const Cryptomatte* matte = find_matte(mattes, name);
      if (matte == nullptr || (!matte->lists(name) && !(name.exact() && matte->manifest().empty())))
        absent.push_back(name);
      if (matte == nullptr) continue;
      if (!std::ranges::contains(result.mattes, matte)) result.mattes.push_back(matte);
      result.indices[name.format_term()] = std::ranges::find(result.mattes, matte) - result.mattes.begin();
    }
  }
  if (result.mattes.size() > kMaxNamedMattes) {
    throw input_error("{} has names in {} Cryptomattes; the limit is {}. Divide it into two effects.", prefix,
                      result.mattes.size(), kMaxNamedMattes);
  }
  for (const Cryptomatte* matte : result.mattes) {
    if (matte->problem().empty()) continue;
    warnings.emplace_back(std::format("{}: of the Cryptomatte {}, {}. Only exact names will match.", prefix,
                                      quote(matte->name), matte->problem()));
  }
  if (absent.empty()) return result;
  // A suggestion scans every manifest, so only the first name gets one.
  warnings.emplace_back(
      std::format("{}: {} {} no name in {}. {}", prefix,
                  quote_all(absent | std::views::transform(&NamePattern::format_term) | std::ranges::to<std::vector>()),
                  absent.size() == 1 ? "matches" : "match",
                  quote_all(mattes | std::views::transform(&Cryptomatte::name) | std::ranges::to<std::vector>()),
                  suggest_names(mattes, absent[0])));
  return result;
}

}  // namespace exrink
