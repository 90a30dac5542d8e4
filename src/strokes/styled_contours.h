#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "contours/contour_set.h"
#include "strokes/stroke_vertex.h"

namespace exrink {

/// Edges to stroke, and the selection that styles them.
struct StrokeSource {
  const Selection* selection;
  EdgeSource edges;
};

/// The part of a contour in one band, with one vertex for each point.
struct StyledPart {
  size_t source_index;
  std::span<const ContourPoint> points;
  std::span<StrokeVertex> vertices;
  std::array<JointId, 2> joints;
};

/// The contours of one effect's sources, as it draws them.
class StyledContours {
 public:
  /// `settings` is null for the boundary of a fill.
  StyledContours(const Runtime& runtime, ContourCache& cache, std::span<const StrokeSource> sources,
                 const StrokeSettings* settings);

  /// Returns what `for_each_part` reads.
  [[nodiscard]] std::vector<Input> list_inputs() const;
  void for_each_part(int band, const std::function<void(const StyledPart&)>& visit) const;

  [[nodiscard]] size_t source_count() const { return sources_.size(); }
  /// These three are of the first source. Each thread needs its own styler.
  [[nodiscard]] const EdgeMap& edges() const { return *contours_[0].edges; }
  [[nodiscard]] const EdgeSource& edge_source() const { return sources_[0].edges; }
  [[nodiscard]] VertexStyler create_styler() const { return {*sources_[0].selection, settings_, lines_.get()}; }

 private:
  const Runtime& runtime_;
  std::vector<StrokeSource> sources_;
  std::vector<Contours> contours_;
  const StrokeSettings* settings_;
  std::unique_ptr<const LineStyles> lines_;  ///< Null without `settings_`.
};

}  // namespace exrink
