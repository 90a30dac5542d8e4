#include "contours/end_matching.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace exrink {

std::vector<size_t> match_joints(std::span<const JointId> joints) {
  std::vector<std::pair<JointId, size_t>> sorted;
  for (size_t end = 0; end < joints.size(); ++end) {
    if (joints[end] != 0) sorted.emplace_back(joints[end], end);
  }
  std::ranges::sort(sorted, {}, &std::pair<JointId, size_t>::first);
  std::vector<size_t> partners(joints.size(), kNoPartner);
  for (const auto& [a, b] : std::views::pairwise(sorted)) {
    if (a.first != b.first) continue;
    partners[a.second] = b.second;
    partners[b.second] = a.second;
  }
  return partners;
}

PolylineSequences::PolylineSequences(std::span<const size_t> partners) {
  std::vector<bool> is_used(partners.size() / 2);
  entries_.reserve(is_used.size());
  for (size_t seed = 0; seed < is_used.size(); ++seed) {
    if (is_used[seed]) continue;
    // Finds the start of the sequence through `seed`. For a loop, that is `seed` itself.
    size_t entry = 2 * seed;
    while (partners[entry] != kNoPartner) {
      entry = partners[entry] ^ 1U;
      if (entry == 2 * seed) break;
    }
    const size_t first = entries_.size();
    for (; entry != kNoPartner && !is_used[entry / 2]; entry = partners[entry ^ 1U]) {
      is_used[entry / 2] = true;
      entries_.push_back(entry);
    }
    sequences_.push_back({first, entries_.size() - first, entry != kNoPartner});
  }
}

}  // namespace exrink
