#pragma once

#include <span>
#include <vector>
#include "simd/arguments.h"
#include "strokes/anchors.h"
#include "strokes/stroke_settings.h"

namespace exrink {

/// The texture of an effect's strokes, resampled for their width.
class Brush {
 public:
  /// `image` is that of `brush=FILE`, and null for a procedural brush.
  Brush(const StrokeSettings& settings, const CoverageImage* image);

  [[nodiscard]] kernel::BrushTexture get_texture() const { return {texels_.data(), column_count_, row_count_}; }
  /// Sets `StrokeVertex::brush_phase`.
  void map_onto_curve(Curve& curve, std::span<const Anchor> anchors) const;

 private:
  float period_;  ///< In pixels.
  int column_count_;
  int row_count_;
  std::vector<float> texels_;
};

}  // namespace exrink
