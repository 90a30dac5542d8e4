#pragma once

#include <optional>
#include <vector>

#include <algorithm>
#include "aov/pass_planes.h"
#include "blur/exposure.h"
#include "exrink/render.h"
#include "render/effect_passes.h"

namespace exrink {

/// What a `Renderer` draws, on any frame.
struct RenderJob {
  std::vector<Effect> effects;
  RenderOptions options;
};

/// Returns the finder for the passes that `job` reads.
PassFinder make_pass_finder(const RenderJob& job, FrameSources sources);

/// What one frame's headers and encodings determine, before the frame is drawn.
struct FramePlan {
  /// Throws an input Error if the frame lacks a pass that the job needs. With `ink_aovs`, the ink gets its surfaces.
  FramePlan(const RenderJob& job, bool ink_aovs, PassFinder& finder, const PassEncodings& encodings,
            Warnings& warnings);

  std::vector<Effect> effects;  ///< Scaled to the frame.
  std::vector<EffectPasses> passes;
  std::optional<Pass> beauty;
  Camera camera;  ///< Scaled to the frame.
  bool has_ink_aovs;
  PassLookups lookups;
  ColorSpace color_space;  ///< Of the beauty, and so of the ink and the output.
  float pixel_aspect_ratio = 1;
  const PartInfo* main_part = nullptr;  ///< The part of the main file whose metadata the output gets.
  Box display;
  Box frame;   ///< The canvas.
  Box window;  ///< The output's data window.

  /// The part whose color space the output is in.
  [[nodiscard]] const PartInfo& color_part() const { return beauty ? beauty->channels[0].part_info() : *main_part; }

  [[nodiscard]] bool has_motion() const {
    return std::ranges::any_of(passes, [](const EffectPasses& chosen) { return chosen.motion.has_value(); });
  }

  /// Requests the planes of effect `index`.
  [[nodiscard]] GBuffer request_gbuffer(size_t index, PassPlanes& planes) const;
};

}  // namespace exrink
