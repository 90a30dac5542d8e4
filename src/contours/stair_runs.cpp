#include "contours/stair_runs.h"

#include <algorithm>
#include <cmath>

namespace exrink {
namespace {

constexpr float kMinRunLength = 20;
/// Ends beyond this distance have zero weight. It is less than `kMaxRunLinks`, so one search serves a band's edgels.
constexpr float kMaxBlendDistance = kMaxRunLinks - kBandRows;

int get_along_coordinate(const Edgel& edgel) { return edgel.is_down() ? edgel.x : edgel.y; }
int get_across_coordinate(const Edgel& edgel) { return edgel.is_down() ? edgel.y : edgel.x; }

}  // namespace

StairRuns::End StairRuns::find_end(const Edgel& start, size_t side) const {
  const int direction = side == 0 ? -1 : 1;
  const Edgel* last = &start;
  Port exit = links_.get_port(start, side);
  for (int link_count = 0; link_count < kMaxRunLinks; ++link_count) {
    const Port entry = links_.follow_link(exit);
    const Edgel* next = entry ? &links_.get_edgel(entry) : nullptr;
    const float edge = static_cast<float>(get_along_coordinate(*last)) + 0.5F * static_cast<float>(direction);
    if (next == nullptr || !rows_.contains(next->y)) return {edge};
    if (next->is_down() == start.is_down()) {
      if (get_along_coordinate(*next) != get_along_coordinate(*last) + direction) return {edge};
      // A bridged gap stands for the edgel of a step.
      if (const int shift = get_across_coordinate(*next) - get_across_coordinate(start); shift != 0)
        return {edge, shift > 0 ? 0.5F : -0.5F, true};
      if (next->is_measured()) return {static_cast<float>(get_along_coordinate(*next)), next->offset - 0.5F, true};
      last = next;
      exit = entry.get_opposite();
      continue;
    }
    // A step is one edgel of the other kind, after which the line goes on as before. Anything else is a corner.
    const Port beyond = links_.follow_link(entry.get_opposite());
    const Edgel* after = beyond ? &links_.get_edgel(beyond) : nullptr;
    if (after == nullptr || after->is_down() != start.is_down() ||
        get_along_coordinate(*after) != get_along_coordinate(*last) + direction)
      return {edge};
    return {edge, get_across_coordinate(*after) > get_across_coordinate(start) ? 0.5F : -0.5F, true};
  }
  return {static_cast<float>(get_along_coordinate(*last))};
}

std::optional<float> StairRuns::find_offset(const Edgel& edgel) {
  if (edgel.is_measured()) return std::nullopt;
  const auto position = static_cast<float>(get_along_coordinate(edgel));
  const bool same_run = cached_edgel_ != nullptr && cached_edgel_->is_down() == edgel.is_down() &&
                        get_across_coordinate(*cached_edgel_) == get_across_coordinate(edgel) &&
                        std::abs(get_along_coordinate(*cached_edgel_) - get_along_coordinate(edgel)) < kBandRows &&
                        position > ends_[0].position && position < ends_[1].position;
  if (!same_run) {
    cached_edgel_ = &edgel;
    ends_ = {find_end(edgel, 0), find_end(edgel, 1)};
  }
  const float span = ends_[1].position - ends_[0].position;
  if (span < kMinRunLength) return std::nullopt;
  std::array<float, 2> weights{};
  for (size_t side = 0; side < 2; ++side) {
    const float distance = std::abs(position - ends_[side].position);
    weights[side] = ends_[side].is_known ? std::max(1 - distance / std::min(span, kMaxBlendDistance), 0.0F) : 0;
  }
  // Two steps in the same direction mark the extremum of a curve, which bulges toward the far side of its pairs.
  const float curvature_offset = ends_[0].offset == ends_[1].offset ? 5 * weights[0] * weights[1] * ends_[0].offset : 0;
  return 0.5F + weights[0] * ends_[0].offset + weights[1] * ends_[1].offset - curvature_offset;
}

}  // namespace exrink
