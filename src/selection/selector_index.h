#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <unordered_map>
#include <utility>
#include <vector>

#include <array>
#include "aov/gbuffer.h"
#include "look/key.h"

namespace exrink {

/// The IDs of the object at a pixel; 0 where the passes lack that kind of ID.
struct ObjectId {
  uint32_t number = 0;
  std::array<uint32_t, kMaxNamedMattes> hashes{};  ///< By `NameMatches::matte`.
  bool operator==(const ObjectId&) const = default;
};

/// A list of selectors, resolved against one frame's names. A lookup takes logarithmic time.
class SelectorIndex {
 public:
  SelectorIndex(const std::vector<const Selector*>& selectors, const GBuffer& gbuffer);
  template <class T>
  SelectorIndex(const std::vector<std::pair<Selector, T>>& entries, const GBuffer& gbuffer)
      : SelectorIndex(entries | std::views::transform([](const auto& entry) { return &entry.first; }) |
                          std::ranges::to<std::vector>(),
                      gbuffer) {}

  /// Returns the index of the most specific selector that matches `object`. On a tie, a material precedes an object,
  /// that an asset, and then the first wins.
  [[nodiscard]] std::optional<size_t> find(ObjectId object) const;

  /// Whether the frame has none of the passes that the selectors match.
  [[nodiscard]] bool empty() const { return is_empty_; }

 private:
  static constexpr uint64_t kNoMatch = UINT64_MAX;

  /// The lesser of two matches wins.
  struct Match {
    uint64_t generality = kNoMatch;
    int breadth = 0;
    size_t selector = 0;
    auto operator<=>(const Match&) const = default;
  };

  void index_ranges(std::vector<std::pair<Match, IdRange>> ranges);

  std::array<std::unordered_map<uint32_t, Match>, kMaxNamedMattes> by_hash_;
  std::map<uint64_t, Match> by_number_ = {{0, {}}};  ///< Disjoint intervals, by their first number.
  bool is_empty_ = true;
};

/// A key with a value for some objects, resolved against one frame's names. `entries` must outlive it.
template <class T>
class ObjectValues {
 public:
  ObjectValues(const PerObject<T>& entries, T fallback, const GBuffer& gbuffer)
      : entries_(&entries), fallback_(std::move(fallback)), index_(entries, gbuffer) {}

  /// Returns null if no entry matches.
  [[nodiscard]] const T* find_value(ObjectId object) const {
    const std::optional<size_t> entry = empty() ? std::nullopt : index_.find(object);
    return entry ? &(*entries_)[*entry].second : nullptr;
  }
  [[nodiscard]] const T& get_value(ObjectId object) const {
    const T* value = find_value(object);
    return value != nullptr ? *value : fallback_;
  }
  [[nodiscard]] bool empty() const { return index_.empty(); }

 private:
  const PerObject<T>* entries_;
  T fallback_;
  SelectorIndex index_;
};

}  // namespace exrink
