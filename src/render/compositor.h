#pragma once

#include <vector>

#include "effects/effect_stack.h"
#include "image/image_sink.h"

namespace exrink {

struct CompositeFormat {
  PixelType type = PixelType::half;  ///< half or float32.
  bool has_ink_layers = false;
  bool has_straight_alpha = false;  ///< The file cannot hold light without alpha, so additive ink raises the alpha.
  size_t aov_count = 0;             ///< 0, 1 for the ink's depth, or 3 for its motion too.
};

struct CompositeImages {
  std::vector<RgbaRows> layers;  ///< The composite and then, with `has_ink_layers`, each effect's ink alone.
  std::vector<const ChannelRows*> aovs;
};

/// Adds the stage that draws `effects` over `beauty`, whose channels are null for a transparent background.
CompositeImages add_compositor(Pipeline& pipeline, EffectStack& effects, const RgbaRows& beauty, bool lines_only,
                               CompositeFormat format);

/// Adds the stages that encode the inputs of `sink` and write them.
void add_sink(Pipeline& pipeline, ImageSink& sink);

}  // namespace exrink
