#pragma once

#include <vector>
#include "blur/blur_map.h"
#include "strokes/stroke_layer.h"

namespace exrink {

/// The ink that one pixel spreads over a square around it.
struct InkSample {
  int x = 0;
  int y = 0;
  float size = 1;   ///< The side of that square.
  float alpha = 0;  ///< Summed over the square.
  Rgb color{};
  Point offset;  ///< From the pixel to the square's center.
};

/// Lines where the passes are too blurred to trace: the width of a line times the density of edges. It is an object
/// border's exact image under any blur, and keeps the creases that no contour follows.
class SoftLines {
 public:
  /// `strokes` draw the edges of the geometry of `selection`.
  SoftLines(Pipeline& pipeline, const Selection& selection, const StrokeLayer& strokes, const BlurMap& map);

  [[nodiscard]] const BandBuffer<std::vector<InkSample>>& samples() const { return samples_; }

  /// Returns how far these lines replace the sharp ones of `width`: 0 to 1.
  [[nodiscard]] float compute_weight(LocalBlur blur, float width) const;

 private:
  class BandSampler;

  const Runtime& runtime_;
  const Selection& selection_;
  const StrokeLayer& strokes_;
  const StrokeSettings& settings_;
  BlurMap map_;
  BandBuffer<std::vector<InkSample>>& samples_;
};

}  // namespace exrink
