#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "aov/name_index.h"

namespace exrink::test {
namespace {

TEST_CASE("the index finds the names that a scan finds") {
  std::mt19937 random(1);
  const auto make_text = [&](std::string_view alphabet) {
    std::string text(random() % 7 + 1, ' ');
    for (char& letter : text) letter = alphabet[random() % alphabet.size()];
    return text;
  };
  Manifest manifest;
  for (uint32_t id = 1; id <= 300; ++id) manifest.emplace(make_text("aab*"), id);
  NameIndex index(manifest);
  size_t match_count = 0;
  for (int i = 0; i < 300; ++i) {
    const NamePattern pattern(make_text("aaabb**?\\"));
    std::vector<uint32_t> expected;
    for (const auto& [name, id] : manifest) {
      if (pattern.matches(name)) expected.push_back(id);
    }
    std::ranges::sort(expected);
    CHECK_MESSAGE(index.find_ids(pattern) == expected, pattern.text());
    match_count += expected.size();
  }
  CHECK(match_count > 300);
}

}  // namespace
}  // namespace exrink::test
