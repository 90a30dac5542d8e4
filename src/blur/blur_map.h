#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>
#include "blur/filtered_passes.h"
#include "edges/edge_map.h"

namespace exrink {

/// The side in pixels of the blocks in which blur is measured.
inline constexpr int kBlurBlock = 8;
/// The greatest length of a blur that is measured. A longer one counts as that long.
inline constexpr int kMaxMeasuredBlur = 64;

/// The blur of the passes at one point.
struct LocalBlur {
  float weight = 0;         ///< From 0, where they are sharp, to 1.
  float length = 0;         ///< In pixels: the width of the box filter that has the blur's variance.
  float base_variance = 0;  ///< Of the normals within a pixel away from any edge, as under a bump map.
};

/// The blur in one band, at the corners of its blocks.
struct BlurBand {
  static constexpr int kNodeRows = kBandRows / kBlurBlock + 1;
  using Column = std::array<LocalBlur, kNodeRows>;
  std::vector<Column> nodes;  ///< Empty if the band is sharp.

  /// Interpolates at a pixel of the band.
  [[nodiscard]] LocalBlur sample_pixel(int x, int y) const;
  /// Whether any pixel of the columns `x0` up to `x1` is blurred.
  [[nodiscard]] bool has_blur(int x0, int x1) const;
};

struct BlurMap {
  const BandBuffer<BlurBand>* bands = nullptr;  ///< Null if no pass could show blur.
  FilteredPasses passes;
};

/// Adds the stages that measure motion blur and defocus, once for each distinct source.
class BlurMapCache {
 public:
  explicit BlurMapCache(Pipeline& pipeline) : pipeline_(pipeline) {}

  /// `edges` are those of `source`. The blur of an edge holds up to about `border` pixels from it.
  BlurMap request_map(const EdgeSource& source, const EdgeMap& edges, int border);

 private:
  Pipeline& pipeline_;
  std::map<std::pair<const EdgeMap*, int>, BlurMap> maps_;
};

}  // namespace exrink
