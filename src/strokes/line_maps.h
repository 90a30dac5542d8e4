#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>
#include "contours/contour_point.h"
#include "contours/links.h"
#include "selection/selection.h"
#include "strokes/line_styles.h"

namespace exrink {

/// What passes give a line at one edgel.
struct MapSample {
  float visibility = 1;  ///< 0 on or around a suppressed object.
  float width = 1;       ///< A factor.
  Rgb color{};           ///< Of `color-map`.
};

/// Samples `suppress`, `width-map`, `light` and `color-map` on the owner's side of lines.
class LineMaps {
 public:
  /// The links on either side of a point that its samples are averaged over.
  static constexpr int kSmoothingRadius = 8;
  /// From an edgel's first pixel to the farthest that is sampled.
  static constexpr int kMaxStep = 3;

  LineMaps(const Selection& selection, const StrokeSettings& settings, const LineStyles& styles)
      : selection_(selection), gbuffer_(selection.gbuffer()), settings_(settings), styles_(styles) {}

  [[nodiscard]] static bool is_needed(const StrokeSettings& settings) {
    return !settings.suppress.empty() || settings.width_map.is_set() || settings.light || settings.color_map.is_set();
  }

  [[nodiscard]] MapSample sample_edgel(const Edgel& edgel, int owner_step) const;

  /// Returns one sample for each point, smoothed along the contour. `links` continue it beyond the points, so that the
  /// contours of two bands agree where they meet.
  std::span<const MapSample> sample_contour(std::span<const ContourPoint> points, const LinkWindow& links);

 private:
  struct OwnedSample {
    MapSample sample;
    uint32_t owner;
  };

  void append_context(const LinkWindow& links, const Edgel& end, const Edgel* inner);

  const Selection& selection_;
  const GBuffer& gbuffer_;
  const StrokeSettings& settings_;
  const LineStyles& styles_;
  std::vector<OwnedSample> raw_;
  std::vector<MapSample> smoothed_;
};

/// Returns the pixel that best shows the surface at `step` of `edgel`. The pixel at an edge is a mix, so that is the
/// next one in if it is the same object.
std::pair<int, int> find_inner_pixel(const Selection& selection, const Edgel& edgel, int step);

/// Returns the color of `rgba` at a pixel of the canvas, not premultiplied.
Rgb sample_color(const GBuffer& gbuffer, const RgbaRows& rgba, std::pair<int, int> pixel);

}  // namespace exrink
