#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "blur/ink_blur.h"
#include "effects/resolve_look.h"

namespace exrink {

enum class InkForm {
  pixels,
  pixels_with_surfaces,  ///< Also fills `Ink::surface_row`.
  paths,
};

/// The effects of one frame, in the order in which they are composited.
class EffectStack {
 public:
  /// Adds the stages of each effect, which draws from the G-buffer of the same index.
  EffectStack(Pipeline& pipeline, std::span<const Effect> effects, std::vector<GBuffer> gbuffers, const Camera& camera,
              InkForm form);

  [[nodiscard]] size_t size() const { return entries_.size(); }

  /// Returns what `draw_band` reads.
  [[nodiscard]] std::vector<Input> list_inputs() const;

  /// Draws effect `index` into `ink`, and returns how to composite it; the caller sets `Layer::ink` for each row.
  /// Thread-safe.
  kernel::Layer draw_band(size_t index, int band, Ink& ink);

  /// With `InkForm::paths`, after the pipeline has run.
  [[nodiscard]] std::vector<VectorGroup> build_paths();

  [[nodiscard]] bool has_inked(size_t index) const { return entries_[index].has_inked; }

 private:
  struct Entry {
    std::unique_ptr<Selection> selection;
    std::unique_ptr<Selection> overlapped;
    std::unique_ptr<EffectRenderer> renderer;
    std::unique_ptr<InkBlur> blur;  ///< Draws the renderer's ink. Null for paths.
    std::atomic<bool> has_inked = false;
  };

  NoiseFilterCache noise_filters_;
  BlurMapCache blur_maps_;
  ContourCache contours_;
  std::vector<Entry> entries_;
};

}  // namespace exrink
