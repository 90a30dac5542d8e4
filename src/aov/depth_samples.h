#pragma once

#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "aov/depth_decoder.h"
#include "image/block_reader.h"

namespace exrink {

/// A point at which a surface is smooth.
struct SurfaceSample {
  float inverse_depth = 0;
  std::array<float, 2> gradient{};  ///< Of the inverse depth, per pixel height.
  float radial_gradient = 0;        ///< The gradient's dot product with the offset from the display window's center.
  std::array<float, 3> normal{};    ///< Of length 1, in any space; 0 without a normal pass.
};

/// What some rows of a frame show about its depth pass.
struct DepthSamples {
  std::vector<SurfaceSample> surfaces;
  std::vector<float> jitters;  ///< For sloped surfaces: the third difference of depth over its gradient.
  int sharp_step_count = 0;
  int blurred_step_count = 0;
  bool fits_half = true;  ///< Every value is one that a half can store.
};

/// Reads strips of rows from fixed positions in a frame, and collects their samples.
class DepthSampler {
 public:
  /// `is_unsigned` says that `normal` is stored from 0 to 1.
  DepthSampler(const Pass& depth, DepthDecoder decoder, const std::optional<Pass>& normal, bool is_unsigned,
               float pixel_aspect_ratio);

  /// Adds the samples of the block at this many sixteenths of the frame's height.
  void sample_block(int sixteenths, DepthSamples& samples);

 private:
  static constexpr int kRadius = 3;
  static constexpr int kStripRows = 2 * kRadius + 1;

  void load_strip(int first_row, DepthSamples& samples);
  /// `plane` 0 is the inverse depth, and 1 to 3 are the normal's axes. `dy` is relative to the strip's middle row.
  [[nodiscard]] float get_value(size_t plane, int x, int dy) const {
    return strip_[plane][(dy + kRadius) * stride_ + x];
  }
  [[nodiscard]] std::optional<SurfaceSample> sample_surface(int x, int y) const;
  void sample_jitter(int x, const SurfaceSample& surface, DepthSamples& samples) const;
  /// Whether the step between the columns `x` and `x + 1` continues into the next pixel on `side` (-1 or 1).
  [[nodiscard]] bool has_filter_tail(int x, int dy, int side) const;
  void count_steps(int dy, DepthSamples& samples) const;

  DepthDecoder decoder_;
  kernel::DepthModel storage_;
  const PartInfo& part_;
  const kernel::Table& kernels_;
  bool is_unsigned_;
  float pixel_aspect_ratio_;
  std::map<std::pair<SourcePointer, int>, BlockReader> readers_;
  std::vector<const ChannelRows*> channels_;  ///< By plane.
  ptrdiff_t stride_;
  std::vector<std::vector<float>> strip_;  ///< By plane.
};

}  // namespace exrink
