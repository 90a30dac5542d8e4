#pragma once

#include <deque>
#include <span>
#include <vector>

#include "image/vector_drawing.h"
#include "strokes/brush.h"
#include "strokes/curves.h"
#include "strokes/styled_contours.h"

namespace exrink {

/// The whole curves of one effect. Each band styles its parts of them while its passes are buffered, so only vertices
/// are kept for the whole frame.
class CurveLayer {
 public:
  /// Adds the stages that build the curves, and unless `as_paths` their strokes. `brush` may be null.
  CurveLayer(Pipeline& pipeline, const StyledContours& contours, const GBuffer& gbuffer, const StrokeSettings& settings,
             const Brush* brush, bool as_paths);
  CurveLayer(const CurveLayer&) = delete;
  CurveLayer& operator=(const CurveLayer&) = delete;

  /// For each band, the strokes that may ink it.
  [[nodiscard]] const BandBuffer<std::vector<const kernel::Stroke*>>& strokes() const { return band_strokes_; }

  /// With `as_paths`, after the pipeline has run: the curves as paths, the farthest object first.
  [[nodiscard]] std::vector<VectorObject> build_paths();

 private:
  /// The parts of one source's contours.
  struct Parts {
    std::vector<std::vector<StrokeVertex>> vertices;
    std::vector<JointId> joints;  ///< Two for each part.
  };
  struct Band {
    std::vector<Parts> sources;
    std::deque<Anchor> anchors;  ///< The vertices point at these.
  };

  void collect_band(int band, Band& output) const;
  void prepare_for_paths(const StyledPart& part) const;
  void append_source_curves(size_t source_index);
  void stroke_curves();

  const Runtime& runtime_;
  const StyledContours& contours_;
  const GBuffer& gbuffer_;
  const StrokeSettings& settings_;
  bool as_paths_;
  std::vector<Band> bands_;  ///< Not a buffer of the pipeline, since the curves take over its vertices.
  std::vector<Curve> curves_;
  std::vector<std::vector<kernel::Stroke>> strokes_;
  BandBuffer<std::vector<const kernel::Stroke*>>& band_strokes_;
};

}  // namespace exrink
