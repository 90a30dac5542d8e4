#include "aov/name_index.h"

#include <algorithm>

#include "base/text.h"

namespace exrink {
namespace {

constexpr size_t kTrigramLength = 3;
/// Indexing the trigrams costs about as much as this many scans of all names.
constexpr int kMaxScanCount = 16;

}  // namespace

NameIndex::NameIndex(const Manifest& manifest) {
  for (const auto& entry : manifest) entries_.push_back(&entry);
}

/// Returns the entries that contain the pattern's rarest literal trigram, or all of them.
const NameIndex::Entries& NameIndex::find_candidates(const NamePattern& pattern) {
  if (++query_count_ <= kMaxScanCount) return entries_;
  if (entries_by_trigram_.empty()) {
    for (const auto* entry : entries_) {
      for (size_t i = 0; i + kTrigramLength <= entry->first.size(); ++i) {
        Entries& entries = entries_by_trigram_[std::string_view(entry->first).substr(i, kTrigramLength)];
        if (entries.empty() || entries.back() != entry) entries.push_back(entry);
      }
    }
  }
  static const Entries kNoEntries;
  const Entries* candidates = &entries_;
  for (size_t i = 0; i + kTrigramLength <= pattern.text().size(); ++i) {
    const std::string_view trigram = std::string_view(pattern.text()).substr(i, kTrigramLength);
    if (trigram.find_first_of("*?\\") != std::string_view::npos) continue;
    const auto found = entries_by_trigram_.find(trigram);
    if (found == entries_by_trigram_.end()) return kNoEntries;
    if (found->second.size() < candidates->size()) candidates = &found->second;
  }
  return *candidates;
}

std::vector<uint32_t> NameIndex::find_ids(const NamePattern& pattern) {
  std::vector<uint32_t> ids;
  for (const auto* entry : find_candidates(pattern)) {
    const auto trimmed = trim_whitespace(entry->first);
    if (pattern.matches(entry->first) || (trimmed.size() < entry->first.size() && pattern.matches(trimmed)))
      ids.push_back(entry->second);
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace exrink
