#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "contours/contour_point.h"
#include "selection/selection.h"
#include "strokes/line_maps.h"
#include "strokes/stroke_settings.h"

namespace exrink {

/// The order in which `max-density` spares lines.
enum class LineRank : uint8_t { background, object, inner };

struct Anchor;

/// A point of a contour as one effect draws it.
struct StrokeVertex {
  Point at;
  float width = 0;     ///< 0 where the effect draws nothing.
  float strength = 1;  ///< Multiplies the width of a line that is fading out.
  float opacity = 1;
  float inverse_depth = 0;
  float slope = 0;
  uint32_t owner = 0;
  Rgb color{};
  Point outward;          ///< Along the edgel's pair, away from the owner.
  Point shift;            ///< From the contour to `at`.
  float brush_phase = 0;  ///< The position along the brush, in periods.
  LineRank rank = LineRank::inner;
  bool is_occluding = false;  ///< Its two sides are different surfaces.
  bool is_corner = false;
  bool at_junction = false;
  bool measured = false;           ///< Copied from the edgel.
  const Anchor* anchor = nullptr;  ///< On a curve, if the frame has positions.

  /// Moves the vertex away from its contour.
  void move_by(Point offset) {
    at = at + offset;
    shift = shift + offset;
  }
};

/// Applies an effect's selection, kinds, widths and colors to contour points. Each thread needs its own.
class VertexStyler {
 public:
  /// `strokes` and `lines` are null for the boundary of a fill, which has width 1. `detector` found the contours.
  VertexStyler(const Selection& selection, const StrokeSettings* strokes, const LineStyles* lines,
               EdgeDetector detector = EdgeDetector::geometry);

  /// Returns what `style` reads, for edgels up to `row_count` rows from a band.
  static std::vector<Input> list_inputs(const Selection& selection, int row_count);
  /// Returns how many rows from its band the edgels lie that styling a contour reads.
  static int count_context_rows(const StrokeSettings* strokes);

  /// One vertex for each point.
  void style(std::span<const ContourPoint> points, const LinkWindow& links, std::span<StrokeVertex> vertices);
  /// One point alone, without the smoothing along its contour.
  [[nodiscard]] StrokeVertex style(const ContourPoint& point);

 private:
  void style(const ContourPoint& point, const MapSample& maps, StrokeVertex& vertex);
  [[nodiscard]] bool is_at_background(const Edgel& edgel) const;
  [[nodiscard]] float get_strength(const ContourPoint& point, ChoiceSet kinds) const;
  [[nodiscard]] std::optional<int> find_shown_step(const ContourPoint& point) const;
  [[nodiscard]] ObjectId find_styled_object(const ContourPoint& point, int step) const;

  const StrokeSettings* strokes_;
  const LineStyles* lines_;
  bool has_kinds_;  ///< Otherwise every contour is drawn.
  EdgeDetector detector_;
  const GBuffer& gbuffer_;
  const Selection& selection_;
  StyleCache styles_;
  std::optional<LineMaps> maps_;
  ObjectId line_object_;
  LineStyle line_;  ///< That of `line_object_`.
  bool shows_all_;
  bool has_uniform_style_;
  bool needs_background_;
  bool has_surface_color_ = false;
};

}  // namespace exrink
