#include "edges/transparency.h"
#include <algorithm>
#include <cmath>
#include <cstdint>

namespace exrink {
namespace {

/// Distances in pixels from an edgel: just beyond the pixel filter, and far enough to show a blurred edge's gradient.
constexpr int kNearDistance = 1;
constexpr int kFarDistance = 4;

/// Returns the mean coverage of `id` in six pixels on `side` (0 or 1) of an edgel, from `distance` on.
float measure_side_coverage(const RankPlanes& ranks, const Edgel& edgel, int side, int distance, uint32_t id) {
  float sum = 0;
  for (const int offset : {distance, distance + 1}) {
    const int step = side == 0 ? -offset : 1 + offset;
    for (int lateral_offset = -1; lateral_offset <= 1; ++lateral_offset) {
      const int x = edgel.x_at(step) + (edgel.is_down() ? lateral_offset : 0);
      const int y = edgel.y_at(step) + (edgel.is_down() ? 0 : lateral_offset);
      for (size_t rank = 0; rank < 2; ++rank)
        sum += ranks.id[rank].row(y)[x] == id ? ranks.coverage[rank].row(y)[x] : 0;
    }
  }
  return sum / 6;
}

float measure_overlapped_opacity(const RankPlanes& ranks, const Edgel& edgel) {
  // A blurred object overlaps its surroundings too, but its coverage is a ramp and not a step.
  const int side = edgel.owner_step > 0 ? 1 : 0;
  const float inside = measure_side_coverage(ranks, edgel, side, kNearDistance, edgel.owner);
  const bool is_step =
      measure_side_coverage(ranks, edgel, 1 - side, kNearDistance, edgel.owner) < 0.4F * inside &&
      measure_side_coverage(ranks, edgel, side, kFarDistance, edgel.owner) < std::min(1.4F * inside, inside + 0.12F);
  return is_step ? inside : 0;
}

bool is_in_overlap(const Overlap& overlap, const Edgel& edgel, int step) {
  return overlap.id.row(edgel.y_at(step))[edgel.x_at(step)] != 0;
}

/// A transparent surface has the same partial coverage on both sides of an edge behind it.
float measure_transmission(const Overlap& overlap, const Edgel& edgel) {
  constexpr float kMaxDifference = 0.08F;
  const int x = edgel.x_at(-kFarDistance);
  const int y = edgel.y_at(-kFarDistance);
  if (!is_in_overlap(overlap, edgel, -kFarDistance) && !is_in_overlap(overlap, edgel, kFarDistance + 1)) return 1;
  for (const Plane<uint32_t>& rank : overlap.ranks.id) {
    const uint32_t id = rank.row(y)[x];
    if (id == 0 || overlap.ranks.coverage[0].row(y)[x] > 0.95F || (id == edgel.owner && id == edgel.other)) continue;
    const float first = measure_side_coverage(overlap.ranks, edgel, 0, kFarDistance - 1, id);
    const float second = measure_side_coverage(overlap.ranks, edgel, 1, kFarDistance - 1, id);
    if (std::abs(first - second) < std::min(kMaxDifference, first / 2)) return 1 - std::max(first, second);
  }
  return 1;
}

}  // namespace

void attenuate_edgels(const Geometry& geometry, std::span<Edgel> edgels) {
  for (Edgel& edgel : edgels) {
    if (geometry.is_overlapped) {
      edgel.opacity = measure_overlapped_opacity(geometry.overlap.ranks, edgel);
      edgel.flags |= kernel::kOverlapped | kernel::kSilhouette;
      edgel.strength = 1;
      continue;
    }
    edgel.opacity = measure_transmission(geometry.overlap, edgel);
    // Each depth sample there hits the transparent surface or passes it by chance, so a step in depth means nothing.
    const bool is_shared =
        edgel.opacity < 1 || (is_in_overlap(geometry.overlap, edgel, 0) && is_in_overlap(geometry.overlap, edgel, 1));
    if (is_shared && edgel.is_in_noise() && edgel.is_silhouette() && !edgel.is_between_objects())
      edgel.strength = kernel::kNoEvidence;
  }
}

}  // namespace exrink
