// An unmeasured edgel is known only to lie between two pixel centers. The longest line or parabola that passes between
// the pixels of each pair locates it to about 0.1 pixels. Measured edgels need only a short fit, which suppresses
// sampling noise. Each attempt runs on all edgels of a batch that the previous ones failed on, so the kernel's lanes
// stay full.

#include "contours/chain_fit.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "simd/table.h"

namespace exrink {
namespace {

constexpr std::array kFitRadii = {15, 10, 6, 3};
constexpr std::array kMeasuredFitRadii = {3, 2};

/// The maximum residual in pixels, in addition to the sample's uncertainty.
constexpr float kFitTolerance = 0.14F;
/// The curvature that noise gives a fit, in pixels of height.
constexpr float kMeasuredNoise = 0.06F;
constexpr float kRoughNoise = 0.3F;

}  // namespace

void ChainFitter::RequestList::reset(size_t capacity) {
  if (storage.size() <= capacity + kernel::kCell) storage.resize(capacity + kernel::kCell + 1);
  size = 0;
}

void ChainFitter::fit_batch(const kernel::Table& kernels, const ChainBatch& batch, StairRuns& runs) {
  kernels_ = &kernels;
  shapes_.analyze_batch(batch);
  if (points_.size() < batch.edgels.size()) points_.resize(batch.edgels.size());
  for (RequestList* list : {&measured_, &unmeasured_, &corners_, &blurred_, &noisy_, &attempted_})
    list->reset(batch.edgels.size());

  for (const Chain& chain : batch.chains) {
    // A corner needs the fits of up to two edgels on either side.
    const int end = chain.end + (is_corner(chain.end - 1) ? 2 : 0);
    for (int i = chain.first - (is_corner(chain.first) ? 2 : 0); i < end; ++i) {
      const int kind = 2 * static_cast<int>(is_corner(i)) + static_cast<int>(shapes_.is_in_measured_range(i));
      unmeasured_.append_if({.target = i}, kind == 0);
      measured_.append_if({.target = i}, kind == 1);
      corners_.append_if({.target = i}, i >= chain.first && i < chain.end && kind > 1);
    }
  }
  for (const kernel::FitRequest request : unmeasured_.take_requests()) {
    const Edgel& edgel = *batch.edgels[request.target];
    const std::optional<float> offset = runs.find_offset(edgel);
    if (offset)
      set_point(request.target, edgel.position() + edgel.axis() * (*offset - 0.5F),
                shapes_.estimate_tangent(request.target));
    unmeasured_.append_if(request, !offset);
  }
  fit_requests(measured_, kMeasuredFitRadii, kMeasuredNoise);
  fit_requests(unmeasured_, kFitRadii, kRoughNoise);
  for (const kernel::FitRequest& request : corners_.take_requests()) fit_corner(batch, request.target);
}

void ChainFitter::fit_requests(RequestList& pending, std::span<const int> radii, float noise) {
  attempt_fit(pending, {radii[0], kFitTolerance, noise});
  for (const kernel::FitRequest request : pending.take_requests()) {
    const int kind =
        2 * static_cast<int>(shapes_.is_blurred(request.target)) + static_cast<int>(shapes_.is_noisy(request.target));
    pending.append_if(request, kind == 0);
    noisy_.append_if(request, kind == 1);
    blurred_.append_if(request, kind > 1);
  }
  static_assert(2 * 18 + 1 <= kernel::kMaxFitSamples);
  attempt_fit(blurred_, {18, 2.5F, kRoughNoise});
  attempt_fit(blurred_, {11, 4, kRoughNoise});
  attempt_fit(noisy_, {8, 0.7F, kRoughNoise});
  attempt_fit(noisy_, {6, 0.7F, kRoughNoise});
  for (RequestList* list : {&blurred_, &noisy_}) {
    for (const kernel::FitRequest& request : list->take_requests()) pending.append_if(request, true);
  }
  // A junction is often a slight corner.
  for (const int radius : radii) attempt_fit(pending, {radius, kFitTolerance, noise, true});
  for (const kernel::FitRequest& request : pending.take_requests()) average_neighbors(request.target);
}

void ChainFitter::attempt_fit(RequestList& pending, const Attempt& attempt) {
  for (const kernel::FitRequest previous : pending.take_requests()) {
    const kernel::FitRequest request =
        shapes_.find_fit_range(previous.target, attempt.radius, attempt.stops_at_junctions);
    // A range that has failed would fail again with the lowest tolerance.
    const int change = std::abs(request.first - previous.first) + std::abs(request.count - previous.count) +
                       static_cast<int>(attempt.tolerance > kFitTolerance);
    const bool is_attempted = std::min(request.count - 2, change) > 0;
    attempted_.append_if(request, is_attempted);
    pending.append_if(request, !is_attempted);
  }
  attempted_.size =
      kernels_->fit_parabolas({shapes_.samples(), attempted_.storage.data(), static_cast<int>(attempted_.size),
                               attempt.tolerance, attempt.noise, points_.data()});
  for (const kernel::FitRequest& request : attempted_.take_requests()) pending.append_if(request, true);
}

/// Nothing fits where the edgels of close lines mix. A weighted mean still removes their zigzag.
void ChainFitter::average_neighbors(int index) {
  const kernel::FitRequest range = shapes_.find_fit_range(index, 2, false);
  const int radius = std::min(index - range.first, range.first + range.count - 1 - index);
  const Point center = shapes_.get_position(index);
  Point sum;
  for (int distance = 1; distance <= 2; ++distance) {
    const int step = std::min(distance, radius);
    sum = sum + ((shapes_.get_position(index - step) - center) + (shapes_.get_position(index + step) - center)) *
                    static_cast<float>(std::max(radius + 1 - distance, 0));
  }
  set_point(index, center + sum * (1 / static_cast<float>((radius + 1) * (radius + 1))),
            shapes_.estimate_tangent(index));
}

/// Sampling rounds corners, so a corner is moved to the intersection of its two tangents. Two adjacent samples may map
/// to the same corner.
void ChainFitter::fit_corner(const ChainBatch& batch, int index) {
  const Point raw = shapes_.get_position(index);
  set_point(index, raw, shapes_.estimate_tangent(index));
  const int before = index - (is_corner(index - 1) ? 2 : 1);
  const int after = index + (is_corner(index + 1) ? 2 : 1);
  if (after - before > 3 || batch.edgels[before]->is_thin() || batch.edgels[after]->is_thin() || is_corner(before) ||
      is_corner(after))
    return;
  const float sine = cross(get_tangent(before), get_tangent(after));
  if (std::abs(sine) < 0.4F) return;
  const Point intersection =
      get_position(before) +
      get_tangent(before) * (cross(get_position(after) - get_position(before), get_tangent(after)) / sine);
  if (length(intersection - raw) < 1.2F) set_point(index, intersection, get_tangent(index));
}

}  // namespace exrink
