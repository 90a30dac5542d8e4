// The edge detector. It skips the vectors of pixel pairs that have no candidate. Every result is masked by the
// candidate test, so it does not depend on the number of lanes.

#pragma once

#include "simd/edge_candidates.h"
#include "simd/edge_creases.h"
#include "simd/edge_owners.h"
#include "simd/edge_walls.h"

namespace exrink::kernel {
namespace {

/// Edgels with a little less evidence than a line needs are kept, so that a line stays linked where it is weak.
constexpr float kMinStepEvidence = -0.2F;
constexpr float kMinCreaseEvidence = -1;
/// The normals confirm a narrow wall, so a lower step suffices.
constexpr float kMinWallEvidence = -0.5F;

/// In unfiltered depth, a spread step is a steep slope, which counts for less than a true step, and only if the
/// normals show it to be smooth.
constexpr float kSmoothStepWeight = 0.25F;

/// Examines one vector of pairs.
template <bool kDown>
class EdgelLanes {
 public:
  EdgelLanes(const PairReader<kDown>& pairs, const Candidates& candidates)
      : pairs_(pairs),
        arguments_(pairs.arguments()),
        depth_(load_depth_profile(pairs)),
        sides_(examine_sides(pairs, depth_)),
        between_objects_(pairs.is_object_border(0)),
        at_background_(pairs.is_background_border(0)) {
    const Mask is_real = !is_sampling_artifact() && !is_filter_artifact();
    const Mask may_be_step = is_real && (candidates.step || candidates.border);
    const Mask has_coverage = arguments_.objects.coverage != nullptr ? between_objects_ : broadcast_mask(false);
    const DepthStep step = measure_step(depth_);
    Floats step_evidence =
        compute_step_evidence(select(between_objects_, lane_abs(sides_.gap) - depth_.noise, step.sharp_height));
    step_evidence = select(at_background_ || sides_.is_thin[0] || sides_.is_thin[1], kMaxEvidence, step_evidence);
    step_evidence = select(may_be_step, step_evidence, kNoEvidence);
    const Floats spread_evidence = compute_step_evidence(step.spread_height * (arguments_.depth.is_filtered ? 1.0F
                                                                               : pairs.has_normals() ? kSmoothStepWeight
                                                                                                     : 0));
    Mask is_spread =
        may_be_step && step.is_spread && !at_background_ && !has_coverage && spread_evidence > kMinStepEvidence;

    const Mask is_border = candidates.border && (is_real || broadcast_mask(arguments_.mask != nullptr));
    const Mask may_be_crease =
        candidates.crease && is_real && !at_background_ && !pairs.is_background(0) && step_evidence <= 0.5F;
    const Mask needs_offset = (is_border || is_spread || step_evidence > kMinStepEvidence) && !has_coverage;
    Floats crease_evidence(kNoEvidence);
    NarrowWall wall{broadcast_mask(false), Floats(0.0F)};
    if (pairs.has_normals() && any(may_be_crease || (needs_offset && !at_background_))) {
      const NormalProfile normals = load_normal_profile(pairs);
      offset_ = locate_by_normals(normals);
      crease_evidence = examine_crease(normals, may_be_crease);
      // A steep face between two creases gets their lines.
      if (!arguments_.depth.is_filtered) is_spread = is_spread && is_smooth(normals);

      const Floats wall_evidence = compute_step_evidence(measure_wall_height(depth_, arguments_.depth.jitter));
      wall = find_narrow_wall(pairs, normals.scale,
                              (may_be_crease || needs_offset) && wall_evidence > kMinWallEvidence && !is_near_border());
      step_evidence =
          select(wall.is_near, select(wall.is_in_pair(), wall_evidence - kMinWallEvidence, kNoEvidence), step_evidence);
      crease_evidence = select(wall.is_near && !wall.is_in_pair(), kNoEvidence, crease_evidence);
      is_spread = is_spread && !wall.is_near;
    }
    step_evidence = select(is_spread, lane_max(step_evidence, spread_evidence), step_evidence);
    const Mask is_small = step_evidence > kMinStepEvidence && !is_border && !at_background_ && is_small_step();
    is_faint_ = is_small;
    if (any(is_small)) {
      step_evidence =
          step_evidence - select_or_zero(is_small, measure_depth_roughness(pairs, depth_) * inverse_min_step_);
      is_faint_ = is_small && !do_normals_turn();
    }
    const Mask is_step = step_evidence > kMinStepEvidence;
    is_edgel_ = is_border || is_step || crease_evidence > kMinCreaseEvidence;
    is_silhouette_ = step_evidence > 0.5F || (is_step && step_evidence > crease_evidence);
    strength_ = arguments_.mask != nullptr
                    ? Floats(kMaxEvidence)
                    : lane_clamp(lane_max(step_evidence, crease_evidence), kNoEvidence, kMaxEvidence);

    offset_.replace({step.centroid, is_spread && is_silhouette_ &&
                                        !(offset_.is_measured && broadcast_mask(arguments_.depth.is_filtered))});
    offset_.replace({wall.offset, wall.is_in_pair()});
    if ((pairs.has_normals() || arguments_.alpha != nullptr) && any(needs_offset && at_background_))
      offset_.replace(at_background_, locate_background_border(pairs));
    if (const Mask lanes = pairs.is_border(arguments_.materials, 0); any(lanes))
      offset_.replace(lanes, locate_label_border(pairs, arguments_.materials));
    if (any(has_coverage)) offset_.replace(has_coverage, locate_label_border(pairs, arguments_.objects));
  }

  /// Appends the edgels to `edgels`, and returns their end. `x` is the column of lane 0.
  Edgel* append_edgels(int x, Edgel* edgels) const {
    if (!any(is_edgel_)) return edgels;
    const EdgeOwner owner = find_owner(pairs_, depth_, sides_);
    // With a mask, the steps must be those at which the mask changes.
    const Mask may_skip = broadcast_mask(arguments_.mask == nullptr);
    const Ints steps[2] = {select(may_skip && sides_.is_skipped[0], Ints(-1), Ints(0)),
                           select(may_skip && sides_.is_skipped[1], Ints(2), Ints(1))};
    const Ints ids[2] = {pairs_.read_object(0), pairs_.read_object(1)};
    const Lanes<float> offset(select(offset_.is_measured, offset_.value, 0.5F));
    const Lanes<float> strength(strength_);
    const Lanes<float> owner_weight(owner.weight);
    const Lanes<float> inverse_depth(lane_max(sides_.inverse_depth[0], sides_.inverse_depth[1]));
    const Lanes<float> slope(lane_max(depth_.get_surface_slope(0), depth_.get_surface_slope(1)));
    const Lanes<uint32_t> owner_id(select(owner.is_second, ids[1], ids[0]));
    const Lanes<uint32_t> other_id(select(owner.is_second, ids[0], ids[1]));
    const Lanes<int32_t> owner_step(select(owner.is_second, steps[1], steps[0]));
    const Lanes<int32_t> other_step(select(owner.is_second, steps[0], steps[1]));
    const Lanes<int32_t> flags(compute_flags());
    for (uint32_t lanes = get_lane_bits(is_edgel_); lanes != 0; lanes &= lanes - 1) {
      const int lane = __builtin_ctz(lanes);
      if (x + lane >= arguments_.end_column) break;
      *edgels++ = {.x = x + lane,
                   .y = arguments_.y,
                   .offset = offset.values[lane],
                   .owner = owner_id.values[lane],
                   .other = other_id.values[lane],
                   .strength = strength.values[lane],
                   .owner_weight = owner_weight.values[lane],
                   .inverse_depth = inverse_depth.values[lane],
                   .slope = slope.values[lane],
                   .flags = static_cast<uint16_t>(flags.values[lane]),
                   .owner_step = static_cast<int8_t>(owner_step.values[lane]),
                   .other_step = static_cast<int8_t>(other_step.values[lane])};
    }
    return edgels;
  }

 private:
  /// A line fades in from a step of `min_step` to twice that.
  [[nodiscard]] Floats compute_step_evidence(Floats height) const { return height * inverse_min_step_ - 1.0F; }

  /// Whether the pair's step is small enough for noise, both in pixel widths and for its depth.
  [[nodiscard]] Mask is_small_step() const {
    constexpr float kMaxHeight = 25;
    const Floats height = lane_abs(measure_excess(depth_.slopes[0], depth_.slopes[-1], depth_.slopes[1]));
    return height < kMaxHeight && height * depth_.footprint < pairs_.read_depth(0) * (2 * kDepthNoise);
  }

  [[nodiscard]] Mask do_normals_turn() const {
    constexpr float kMinTurn = 0.1F;
    return pairs_.has_normals() ? square(pairs_.read_normal(2) - pairs_.read_normal(-1)) >= kMinTurn * kMinTurn
                                : broadcast_mask(false);
  }

  [[nodiscard]] Mask is_near_border() const {
    return between_objects_ || pairs_.is_object_border(-1) || pairs_.is_object_border(1) ||
           pairs_.is_border(arguments_.materials, 0);
  }

  static Mask is_smooth(const NormalProfile& normals) {
    constexpr float kMaxTurn = 0.55F;
    const auto get_turn = [&](int i) { return square(normals.faces[i + 1] - normals.faces[i]); };
    return lane_max(lane_max(get_turn(-1), get_turn(1)), get_turn(0)) < kMaxTurn * kMaxTurn;
  }

  /// Whether the pair's depths differ only because of where the samples fell: along a thin surface that some of them
  /// hit, or next to an object border in a pixel that both objects cover.
  [[nodiscard]] Mask is_sampling_artifact() const {
    const Mask is_along_thin_surface = (pairs_.is_unsampled(0) || pairs_.is_unsampled(1)) && !at_background_;
    if (arguments_.objects.coverage == nullptr) return is_along_thin_surface;
    Mask is_at_border = broadcast_mask(false);
    for (int step = 0; step <= 1; ++step) {
      const auto differs = [&](int along, int across) {
        return !equal(pairs_.read(arguments_.objects.id, along, across), pairs_.read_object(step));
      };
      is_at_border = is_at_border ||
                     (is_mixed(pairs_, step) && (differs(3 * step - 1, 0) || differs(step, -1) || differs(step, 1)));
    }
    return is_along_thin_surface ||
           (is_at_border && depth_.is_broken[0] && !between_objects_ && !pairs_.is_border(arguments_.materials, 0));
  }

  /// Whether filtered depth mixes the background into the pair, which makes its slopes meaningless.
  [[nodiscard]] Mask is_filter_artifact() const {
    constexpr int kFilterRadius = 2;
    if (!arguments_.depth.is_filtered) return broadcast_mask(false);
    Floats farthest(kInfinity);
    for (int step = -kFilterRadius; step <= 1 + kFilterRadius; ++step) {
      for (int offset = -kFilterRadius; offset <= kFilterRadius; ++offset)
        farthest = lane_min(farthest, pairs_.read_depth(step, offset));
    }
    // A Cryptomatte has the boundary itself.
    const Mask is_boundary =
        between_objects_ || (at_background_ && broadcast_mask(arguments_.objects.coverage == nullptr));
    return farthest == Floats(0.0F) && !is_boundary && !pairs_.is_border(arguments_.materials, 0);
  }

  /// Returns the evidence for a crease, which fades in from 85% to 105% of `min_crease`. Refines `offset_`.
  Floats examine_crease(const NormalProfile& normals, Mask active) {
    Floats turn = length(normals.faces[1] - normals.faces[0]);
    active = active && turn > pairs_.read_min_crease() * 0.35F;  // Less is too little even for a part of a fillet.
    // Across a broken interval, the faces are known to be distinct.
    if (const Mask is_unbroken = active && !depth_.is_broken[0]; any(is_unbroken)) {
      const Crease crease = find_crease(pairs_, depth_, normals, is_unbroken);
      offset_.replace(crease.offset);
      turn = select(is_unbroken, crease.turn, turn);
    }
    const Floats evidence = select(active, (divide(turn, pairs_.read_min_crease()) - 0.85F) * 5.0F, kNoEvidence);
    return arguments_.objects.coverage != nullptr && any(active) ? lane_min(evidence, limit_near_border()) : evidence;
  }

  /// A crease less than a pixel from an object border is found only here and there, which would draw bumps on the
  /// border's line. Returns the most evidence that the distance allows.
  [[nodiscard]] Floats limit_near_border() const {
    constexpr float kMinDistance = 0.8F;
    Floats distance(kInfinity);
    for (int step = 0; step <= 1; ++step) {
      const Floats to_center = step == 0 ? offset_.value : 1.0F - offset_.value;
      const Floats beyond_center = (pairs_.read_object_coverage(step) - 0.5F) * 1.3F;
      distance = select(pairs_.is_object_border(2 * step - 1) && !between_objects_,
                        lane_min(distance, to_center + beyond_center), distance);
    }
    return (distance - kMinDistance) * 12.0F;
  }

  [[nodiscard]] Ints compute_flags() const {
    Mask is_seam = between_objects_ && !equal(pairs_.read_object(0), Ints(0)) && !equal(pairs_.read_object(1), Ints(0));
    if (arguments_.mask != nullptr) is_seam = is_seam && pairs_.has_mask_bit(0) && pairs_.has_mask_bit(1);
    const auto to_flag = [](Mask mask, int flag) { return select(mask, Ints(flag), Ints(0)); };
    return Ints(kDown ? kDownPair : 0) | to_flag(offset_.is_measured, kMeasured) |
           to_flag(is_silhouette_, kSilhouette) | to_flag(between_objects_, kBetweenObjects) |
           to_flag(pairs_.is_border(arguments_.materials, 0), kBetweenMaterials) | to_flag(is_seam, kSeam) |
           to_flag(is_faint_, kFaint) | to_flag(sides_.is_thin[0] || sides_.is_thin[1], kThin);
  }

  const PairReader<kDown>& pairs_;
  const FindEdgels& arguments_;
  Floats inverse_min_step_ = divide(1.0F, pairs_.read_min_step());
  DepthProfile depth_;
  EdgeSides sides_;
  Mask between_objects_;
  Mask at_background_;
  Mask is_edgel_;
  Mask is_silhouette_;
  Mask is_faint_;
  Floats strength_;
  EdgeOffset offset_{Floats(0.5F), broadcast_mask(false)};
};

template <bool kDown>
[[gnu::flatten]] inline int find_row_edgels(const FindEdgels arguments) {
  // Listing the candidates first keeps the dense loop small enough to hold its values in registers.
  constexpr int kBatchSize = 64;
  Edgel* end = arguments.edgels;
  for (int x = arguments.first_column; x < arguments.end_column;) {
    int columns[kBatchSize];
    Candidates batch[kBatchSize];
    int count = 0;
    for (; x < arguments.end_column && count < kBatchSize; x += kLanes) {
      const Candidates candidates = find_candidates(PairReader<kDown>(arguments, x));
      if (!any(candidates.border || candidates.step || candidates.crease)) continue;
      columns[count] = x;
      batch[count++] = candidates;
    }
    for (int i = 0; i < count; ++i) {
      const PairReader<kDown> pairs(arguments, columns[i]);
      end = EdgelLanes<kDown>(pairs, batch[i]).append_edgels(columns[i], end);
    }
  }
  return static_cast<int>(end - arguments.edgels);
}

inline int find_edgels(const FindEdgels& arguments) {
  return arguments.down ? find_row_edgels<true>(arguments) : find_row_edgels<false>(arguments);
}

}  // namespace

}  // namespace exrink::kernel
