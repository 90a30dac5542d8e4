#include "selection/selector_index.h"

#include <algorithm>

namespace exrink {

SelectorIndex::SelectorIndex(const std::vector<const Selector*>& selectors, const GBuffer& gbuffer) {
  constexpr uint64_t kWildcard = uint64_t{1} << 33U;  // More general than any range.
  std::vector<std::pair<Match, IdRange>> ranges;
  for (size_t index = 0; index < selectors.size(); ++index) {
    for (const IdRange& range : selectors[index]->ids) {
      if (gbuffer.number) ranges.emplace_back(Match{uint64_t{range.last} - range.first + 1, 0, index}, range);
    }
    for (const NamePattern& name : selectors[index]->names) {
      if (!gbuffer.named) break;
      is_empty_ = false;
      const auto [matte, breadth, ids] = gbuffer.find_names(name);
      const Match match{name.exact() ? 0 : kWildcard - name.get_literal_length(), breadth, index};
      for (const uint32_t hash : ids) by_hash_[matte][hash] = std::min(by_hash_[matte][hash], match);
    }
  }
  is_empty_ = is_empty_ && ranges.empty();
  index_ranges(std::move(ranges));
}

void SelectorIndex::index_ranges(std::vector<std::pair<Match, IdRange>> ranges) {
  // The winning range is written last, over the intervals of the others.
  std::ranges::sort(ranges, std::greater(), &std::pair<Match, IdRange>::first);
  for (const auto& [match, range] : ranges) {
    const uint64_t end = uint64_t{range.last} + 1;
    const auto following = by_number_.emplace(end, std::prev(by_number_.upper_bound(end))->second).first;
    by_number_.erase(by_number_.lower_bound(range.first), following);
    by_number_.emplace(range.first, match);
  }
}

std::optional<size_t> SelectorIndex::find(ObjectId object) const {
  Match best = std::prev(by_number_.upper_bound(object.number))->second;
  for (const auto& [matches, hash] : std::views::zip(by_hash_, object.hashes)) {
    if (const auto named = matches.find(hash); named != matches.end()) best = std::min(best, named->second);
  }
  return best.generality == kNoMatch ? std::nullopt : std::optional(best.selector);
}

}  // namespace exrink
