// Few files say what their camera was. But the normal that a depth gradient implies depends on the pixel's width, and
// the angle between two such normals must equal the angle in the normal pass, whatever that pass's space is.

#include "aov/depth_calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <ranges>
#include <span>
#include <vector>

#include "aov/encodings.h"

namespace exrink {
namespace {

using Direction = std::array<float, 3>;

constexpr size_t kMaxFittedSamples = 160;

float get_quantile(std::vector<float> values, float fraction) {
  const auto position = values.begin() + static_cast<ptrdiff_t>(fraction * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, position);
  return *position;
}

float compute_chord(const Direction& a, const Direction& b) {
  return std::sqrt(std::max(2 - 2 * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]), 0.0F));
}

/// A pixel's width over its depth. For an orthographic camera, that is at the samples' median depth.
struct PixelAngle {
  float value = 0;
  bool is_orthographic = false;
  float error = std::numeric_limits<float>::infinity();
};

class FootprintFit {
 public:
  FootprintFit(std::span<const SurfaceSample> surfaces, int width) {
    const size_t stride = surfaces.size() / kMaxFittedSamples + 1;
    samples_.assign_range(surfaces | std::views::stride(stride));
    std::vector<float> slopes;
    for (const SurfaceSample& sample : samples_) {
      const float slope = (std::abs(sample.gradient[0]) + std::abs(sample.gradient[1])) / sample.inverse_depth;
      if (slope > 1e-6F) slopes.push_back(slope);
    }
    // Without normals, typical surfaces are taken to be tilted by 25 degrees, under a lens of 24 to 3600 mm.
    prior_ = std::clamp(slopes.empty() ? 0 : 2 * get_quantile(slopes, 0.5F), 0.01F / static_cast<float>(width),
                        1.5F / static_cast<float>(width));
    if (samples_.empty()) return;
    median_inverse_depth_ = get_quantile(
        samples_ | std::views::transform(&SurfaceSample::inverse_depth) | std::ranges::to<std::vector>(), 0.5F);
    for (const size_t distance : {samples_.size() / 2, samples_.size() / 5}) {
      for (size_t first = 0; first < samples_.size(); ++first) {
        const size_t second = (first + distance) % samples_.size();
        if (samples_[first].normal != Direction{} && samples_[second].normal != Direction{})
          pairs_.push_back({first, second, compute_chord(samples_[first].normal, samples_[second].normal)});
      }
    }
  }

  [[nodiscard]] PixelAngle find_best_angle() {
    const PixelAngle perspective = minimize_error(false);
    const PixelAngle orthographic = minimize_error(true);
    return orthographic.error < 0.8F * perspective.error - 0.5F ? orthographic : perspective;
  }

  /// Whether the samples rule out half and twice `angle`.
  [[nodiscard]] bool is_conclusive(const PixelAngle& angle) {
    return std::ranges::all_of(std::array{0.5F, 2.0F}, [&](float factor) {
      return evaluate_angle(angle.value * factor, angle.is_orthographic).error > 1.2F * angle.error + 5;
    });
  }

  void apply_angle(const PixelAngle& angle, kernel::DepthModel& model) const {
    model.perspective = angle.is_orthographic ? 0 : angle.value;
    model.orthographic = angle.is_orthographic ? angle.value / median_inverse_depth_ : 0;
  }

 private:
  struct SamplePair {
    size_t first;
    size_t second;
    float chord;
  };

  PixelAngle evaluate_angle(float angle, bool is_orthographic) {
    constexpr float kMaxPairError = 0.3F;  // Limits the influence of edited and flipped normals.
    directions_.clear();
    for (const SurfaceSample& sample : samples_) {
      const float w = sample.inverse_depth;
      const float z = angle * (is_orthographic ? w / median_inverse_depth_ : 1 - sample.radial_gradient / w);
      const float x = sample.gradient[0] / w;
      const float y = sample.gradient[1] / w;
      const float scale = 1 / std::sqrt(x * x + y * y + z * z + 1e-30F);
      directions_.push_back({x * scale, y * scale, z * scale});
    }
    // The first term draws an inconclusive fit towards the prior.
    float error = 0.3F * std::sqrt(std::sqrt(std::max(angle / prior_, prior_ / angle)));
    for (const SamplePair& pair : pairs_)
      error += std::min(std::abs(compute_chord(directions_[pair.first], directions_[pair.second]) - pair.chord),
                        kMaxPairError);
    return {angle, is_orthographic, error};
  }

  PixelAngle minimize_error(bool is_orthographic) {
    PixelAngle best;
    const auto try_angle = [&](float angle) {
      best = std::ranges::min(best, evaluate_angle(angle, is_orthographic), {}, &PixelAngle::error);
    };
    for (int octave = -6; octave <= 3; ++octave) try_angle(std::ldexp(prior_, octave));
    for (const float factor : {1.414F, 1.189F, 1.091F, 1.044F}) {
      const float center = best.value;
      try_angle(center * factor);
      try_angle(center / factor);
    }
    return best;
  }

  std::vector<SurfaceSample> samples_;
  std::vector<SamplePair> pairs_;
  std::vector<Direction> directions_;
  float median_inverse_depth_ = 1;
  float prior_;
};

}  // namespace

kernel::DepthModel calibrate_depth(DepthSampler& sampler, const kernel::DepthModel& storage, int width) {
  constexpr int kEnoughSteps = 8;
  kernel::DepthModel model = storage;
  DepthSamples samples;
  for (const int sixteenths : kSampledSixteenths) {
    sampler.sample_block(sixteenths, samples);
    FootprintFit fit(samples.surfaces, width);
    const PixelAngle angle = fit.find_best_angle();
    fit.apply_angle(angle, model);

    if (samples.sharp_step_count + samples.blurred_step_count >= kEnoughSteps && fit.is_conclusive(angle)) break;
  }
  model.is_filtered = samples.blurred_step_count > samples.sharp_step_count;
  const float jitter = samples.jitters.empty() ? 1 : 3 * get_quantile(samples.jitters, 0.5F) - 0.3F;
  model.jitter = std::clamp(jitter, model.is_filtered ? 0.75F : 0.13F, 1.5F);
  // A converter may have stored half depth as floats. Levels without any slope are no evidence of that.
  if (samples.fits_half && !samples.jitters.empty()) model.relative_step = std::max(model.relative_step, 0x1p-10F);
  return model;
}

}  // namespace exrink
