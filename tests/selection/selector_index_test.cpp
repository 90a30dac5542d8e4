#include <doctest/doctest.h>

#include <cstdint>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "selection/selector_index.h"

namespace exrink::test {
namespace {

TEST_CASE("the narrowest range wins, and of equal ones the first") {
  const PlaneBuffer<uint32_t> ids({1, 1});
  std::mt19937 random(9);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<std::pair<Selector, int>> entries(1 + random() % 8);
    for (auto& [selector, value] : entries) {
      const auto first = static_cast<uint32_t>(random() % 30);
      selector.ids.push_back({first, random() % 9 == 0 ? UINT32_MAX : first + static_cast<uint32_t>(random() % 10)});
    }
    const SelectorIndex index(entries, {.number = ids});
    for (const uint32_t id : {0U, 1U, 5U, 11U, 17U, 23U, 29U, 38U, UINT32_MAX}) {
      std::optional<size_t> expected;
      const auto get_size = [&](size_t i) { return entries[i].first.ids[0].last - entries[i].first.ids[0].first; };
      for (size_t i = 0; i < entries.size(); ++i) {
        const IdRange range = entries[i].first.ids[0];
        if (id >= range.first && id <= range.last && (!expected || get_size(i) < get_size(*expected))) expected = i;
      }
      CHECK(index.find({id}) == expected);
    }
  }
}

}  // namespace

}  // namespace exrink::test
