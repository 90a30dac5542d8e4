#include "contours/chain_attributes.h"

#include "base/ramp.h"

namespace exrink {
namespace {

/// The edgels on either side that vote on an owner or share their depth.
constexpr int kVoteRadius = kMeasuredFitContext;
constexpr int kStrengthRadius = 9;
constexpr int kKindRadius = 4;
constexpr float kMaxContactWeight = 0.25F;

/// The lengths in edgels between which a contour gains its full confidence, and the evidence that it loses without.
constexpr float kMinLength = 2;
constexpr float kFullConfidenceLength = 11;
constexpr float kShortContourPenalty = 3.7F;
/// The evidence from which a line has its full width.
constexpr float kFullEvidence = 0.8F;

/// What a contour counts for in addition if both of its ends meet other lines.
constexpr float kConnectionLength = 4;

}  // namespace

void ChainAttributes::load_chain(const ChainBatch& batch, const Chain& chain) {
  size_ = chain.context_end - chain.context_first;
  chain_ = batch.edgels.subspan(chain.context_first, size_);
  if (totals_.size() <= chain_.size()) totals_.resize(chain_.size() + 1);
  Totals sums;
  uint32_t owner = chain_[0]->owner;
  for (int i = 0; i < size_; ++i) {
    const Edgel& edgel = *chain_[i];
    totals_[i + 1] =
        sums = {sums.strength + edgel.strength,
                sums.transparency + (1 - edgel.opacity),
                sums.owner_weight + edgel.owner_weight,
                sums.silhouette_count + static_cast<int>(edgel.is_silhouette()),
                sums.concave_count + static_cast<int>(edgel.is_concave()),
                sums.owner_change_count + static_cast<int>(std::exchange(owner, edgel.owner) != edgel.owner)};
  }
  // Noise and mesh vertices give short contours. One that ends on other lines is more likely to be real.
  const auto counted = chain_.first(std::min(chain_.size(), static_cast<size_t>(kFullConfidenceLength)));
  const auto length = static_cast<float>(std::find(counted.begin() + 1, counted.end(), chain_[0]) - counted.begin());
  const bool is_connection =
      batch.links[chain.context_first]->overhang != Point{} && batch.links[chain.context_end - 1]->overhang != Point{};
  confidence_ = ramp(length + (is_connection ? kConnectionLength : 0), kMinLength, kFullConfidenceLength);
}

bool ChainAttributes::is_invisible() const {
  return std::ranges::all_of(chain_, [&](const Edgel* edgel) {
    return edgel->strength <= (1 - confidence_) * kShortContourPenalty && !edgel->is_between_objects() &&
           !edgel->is_between_materials();
  });
}

float ChainAttributes::compute_opacity(int index) const {
  if (totals_[size_].transparency == 0) return 1;
  const float opacity = std::clamp(1 - compute_mean(&Totals::transparency, index, kVoteRadius), 0.0F, 1.0F);
  // Sample noise gives an overlapped object short or faint false contours.
  return chain_[index]->is_overlapped() ? opacity * ramp(opacity, 0.04F, 0.08F) * (confidence_ < 1 ? 0.0F : 1.0F)
                                        : opacity;
}

/// Whether the nearby border between the same two objects mostly has the other owner. A clear step outweighs a guess.
bool ChainAttributes::has_minority_owner(int index) const {
  if (get_totals(index + kVoteRadius + 1).owner_change_count == get_totals(index - kVoteRadius).owner_change_count)
    return false;
  constexpr float kGuessWeight = 0.03F;
  const Edgel& edgel = *chain_[index];
  float margin = 0;
  for (int i = std::max(index - kVoteRadius, 0); i <= std::min(index + kVoteRadius, size_ - 1); ++i) {
    const Edgel& voter = *chain_[i];
    if (voter.owner == edgel.owner && voter.other == edgel.other) margin += voter.owner_weight + kGuessWeight;
    if (voter.owner == edgel.other && voter.other == edgel.owner) margin -= voter.owner_weight + kGuessWeight;
  }
  return margin < 0;
}

/// Only some of a thin feature's pixels have its depth.
float ChainAttributes::find_inverse_depth(int index) const {
  float result = chain_[index]->inverse_depth;
  if (!chain_[index]->is_thin()) return result;
  for (int i = std::max(index - kVoteRadius, 0); i <= std::min(index + kVoteRadius, size_ - 1); ++i) {
    if (chain_[i]->owner == chain_[index]->owner) result = std::max(result, chain_[i]->inverse_depth);
  }
  return result;
}

void ChainAttributes::fill_point(int index, ContourPoint& point) const {
  const Edgel& edgel = *chain_[index];
  const float evidence = compute_mean(&Totals::strength, index, kStrengthRadius);
  point.edgel = &edgel;
  point.strength = ramp(evidence - (1 - confidence_) * kShortContourPenalty, 0, kFullEvidence);
  point.opacity = compute_opacity(index);
  point.inverse_depth = find_inverse_depth(index);
  point.is_silhouette = has_majority(&Totals::silhouette_count, index, kKindRadius);
  point.is_contact = edgel.is_between_objects() && !edgel.is_silhouette() &&
                     compute_mean(&Totals::owner_weight, index, kVoteRadius) < kMaxContactWeight;
  point.is_concave = totals_[size_].concave_count > 0 && has_majority(&Totals::concave_count, index, kStrengthRadius);
  point.changes_owner = edgel.is_seam() && has_minority_owner(index);
}

}  // namespace exrink
