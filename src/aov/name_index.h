#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "look/selector.h"

namespace exrink {

/// Object names and their IDs.
using Manifest = std::map<std::string, uint32_t>;

/// Finds the names of a manifest that match a wildcard pattern, without testing every name for every pattern.
class NameIndex {
 public:
  /// `manifest` must outlive the index.
  explicit NameIndex(const Manifest& manifest);

  /// Returns the IDs of the names that match. The outer spaces of a name are optional, since a selector loses its own.
  [[nodiscard]] std::vector<uint32_t> find_ids(const NamePattern& pattern);

 private:
  using Entries = std::vector<const Manifest::value_type*>;

  [[nodiscard]] const Entries& find_candidates(const NamePattern& pattern);

  Entries entries_;
  int query_count_ = 0;
  std::unordered_map<std::string_view, Entries> entries_by_trigram_;
};

}  // namespace exrink
