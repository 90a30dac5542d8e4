#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <array>
#include "exrink/context.h"
#include "exrink/image_view.h"

namespace exrink {

enum class Metric {
  exact,  ///< Every value, within a tolerance.
  noise,  ///< Any change that sampling noise does not explain.
  flip,   ///< The perceived difference of the beauty.
};

/// exrink-compare(1) describes each option.
struct CompareOptions {
  static constexpr int kDefaultMaxPatch = 16;

  float tolerance = 0;
  double allow_percent = 0;
  int max_patch = kDefaultMaxPatch;
  std::optional<std::string> channels;  ///< Comma-separated patterns.
  Metric metric = Metric::exact;
  double significance = 1e-6;
  double max_flip = 0.05;
};

/// The values of one channel at one pixel.
struct Sample {
  int x = 0;
  int y = 0;
  double golden = 0;
  double test = 0;
};

/// Statistics of the differences in a set of values.
struct EXRINK_API Difference {
  int64_t values = 0;
  int64_t differing = 0;
  Box box;                 ///< The bounding box of the differing values.
  int64_t non_finite = 0;  ///< Differing values of which one is NaN or infinite. They add nothing to the errors.
  Sample first_non_finite;
  double largest_error = 0;  ///< Tolerated errors count too, here and in `squared_errors`.
  Sample largest;
  double worst_error = 0;  ///< The largest error of a differing value.
  Sample worst;
  double squared_errors = 0;

  /// Accumulates `other`. On a tie, the earlier sample is kept.
  void add(const Difference& other);
  [[nodiscard]] double compute_rms() const;
  /// In decibels, for a peak of 1; infinite if there is no error.
  [[nodiscard]] double compute_psnr() const;
};

struct ChannelDifference {
  std::string name;
  std::string layer;
  bool holds_ids = false;
  Difference difference;
};

/// An 8-connected region of differing pixels.
struct Patch {
  int64_t pixels = 0;
  int x = 0;  ///< With `y`, one of its pixels.
  int y = 0;
};

struct EXRINK_API PixelDifferences {
  std::vector<ChannelDifference> channels;  ///< Those with any error, tolerated or not.
  Difference overall;                       ///< Of all channels except IDs.
  int64_t pixels = 0;                       ///< The pixels that differ in any channel.
  int64_t frame_pixels = 0;                 ///< Those of the box around the display window and the data windows.
  Box box;
  Patch largest_patch;  ///< Measured only if `pixels` is within `allow_percent`.

  [[nodiscard]] double compute_percent() const;
  [[nodiscard]] bool has_non_finite() const;
};

/// A window in which a channel has changed by more than noise explains.
struct NoiseChange {
  std::string channel;  ///< For a Cryptomatte, its name.
  std::string layer;
  bool holds_ids = false;
  Box box;
  double z = 0;
  double z_limit = 0;
  double relative_change = 0;     ///< Of the mean: -0.02 is 2% lower. For IDs, only its magnitude has a meaning.
  std::array<double, 2> shift{};  ///< If not 0, the change is instead a shift, right and down: in pixels, up to 1.
};

struct NoiseResult {
  /// Of the window that is nearest to its limit, or furthest beyond it. A smaller window has a higher limit.
  double max_z = 0;
  double z_limit = 0;
  std::vector<NoiseChange> changes;  ///< The most certain first.
};

struct FlipResult {
  std::string layer;
  double mean = 0;
  double max = 0;
  int max_x = 0;  ///< With `max_y`, the first pixel that has `max`.
  int max_y = 0;
  int exposure_count = 0;  ///< 0 for LDR-FLIP.
};

struct ComparisonResult {
  std::vector<Message> reasons;                 ///< Why the images do not match.
  std::optional<PixelDifferences> differences;  ///< Absent if they have no channel in common.
  std::optional<NoiseResult> noise;             ///< Present for that metric, as is the next.
  std::optional<FlipResult> flip;

  [[nodiscard]] bool is_match() const { return reasons.empty(); }
};

EXRINK_API Result<ComparisonResult> compare_images(const Context& context, const FrameView& golden,
                                                   const FrameView& test, const CompareOptions& options = {},
                                                   const std::stop_token& stop = {});

/// Compares in memory that does not grow with the height of the images.
EXRINK_API Result<ComparisonResult> compare_files(const Context& context, const std::string& golden_path,
                                                  const std::string& test_path, const CompareOptions& options = {},
                                                  const std::stop_token& stop = {});

}  // namespace exrink
