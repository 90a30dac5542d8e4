#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "strokes/curve_layer.h"
#include "strokes/ink.h"

namespace exrink {

/// The strokes of one effect, stored by band, and their rasterization.
class StrokeLayer {
 public:
  /// Adds the stages that stroke the contours of `sources` with the keys of `settings`. The first source has the
  /// effect's own selection. With `as_curves`, whole curves are built even if `settings` does not need them.
  StrokeLayer(Pipeline& pipeline, ContourCache& contours, std::span<const StrokeSource> sources,
              const StrokeSettings& settings, bool as_curves);

  /// Adds the stages that anti-alias the boundary of the shown pixels, with one of the boundary profiles.
  StrokeLayer(Pipeline& pipeline, ContourCache& contours, const Selection& selection, kernel::Profile profile);

  StrokeLayer(const StrokeLayer&) = delete;
  StrokeLayer& operator=(const StrokeLayer&) = delete;

  /// Returns what `draw_band` reads.
  [[nodiscard]] std::vector<Input> list_inputs() const;
  void draw_band(int band, Ink& ink) const;

  /// The edges of the first source, and a styler for them. Each thread needs its own styler.
  [[nodiscard]] const EdgeMap& edges() const { return contours_.edges(); }
  [[nodiscard]] const EdgeSource& edge_source() const { return contours_.edge_source(); }
  [[nodiscard]] VertexStyler create_styler() const { return contours_.create_styler(); }
  /// Null for a boundary.
  [[nodiscard]] const StrokeSettings* settings() const { return settings_; }

  /// With `as_curves`, after the pipeline has run: the curves as paths, the farthest object first.
  [[nodiscard]] std::vector<VectorObject> build_paths() const { return curves_->build_paths(); }

 private:
  using StrokeBuffer = BandBuffer<std::vector<kernel::Stroke>>;

  [[nodiscard]] const StrokeBuffer& add_band_stage(Pipeline& pipeline) const;
  [[nodiscard]] const StrokeBuffer& add_density_stage(Pipeline& pipeline, const StrokeBuffer& dense) const;
  /// Whether the rasterizer reads the mask and the IDs.
  [[nodiscard]] bool is_masked() const { return profile_ != kernel::Profile::centered || find_occluder(); }
  [[nodiscard]] kernel::StrokeTarget make_target() const;
  [[nodiscard]] std::vector<const kernel::Stroke*>& collect_strokes(int band, const Ink& ink) const;
  [[nodiscard]] Plane<float> find_occluder() const;

  const Runtime& runtime_;
  const Selection& selection_;
  const GBuffer& gbuffer_ = selection_.gbuffer();
  const StrokeSettings* settings_;  ///< Null for a boundary.
  kernel::Profile profile_;
  std::optional<Brush> brush_;
  StyledContours contours_;
  std::unique_ptr<CurveLayer> curves_;     ///< Null unless whole curves are needed.
  const StrokeBuffer* strokes_ = nullptr;  ///< Null if they are.
  int border_ = 0;                         ///< How many rows from the band that stores it a stroke may ink.
};

/// Returns the source of the borders of the mask `bit`, `kernel::kCovered` or `kernel::kShown`, and of its objects.
EdgeSource make_mask_source(const Selection& selection, int32_t bit);

}  // namespace exrink
