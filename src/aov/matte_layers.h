#pragma once

#include <cstdint>

#include "aov/gbuffer.h"
#include "pipeline/pipeline.h"

namespace exrink {

/// An ID plane and its coverage, as the outputs of a stage.
struct LabelPlanes {
  explicit LabelPlanes(Pipeline& pipeline)
      : id(pipeline.create_plane<uint32_t>()), coverage(pipeline.create_plane<float>()) {}

  void pad_row(int y) const {
    id.pad_row(y);
    coverage.pad_row(y);
  }

  PlaneBuffer<uint32_t>& id;
  PlaneBuffer<float>& coverage;
};

/// A wire or a gap narrower than a pixel has the most coverage nowhere, or only here and there, and neither does an
/// object behind a nearly opaque surface. Adds the stage that makes the first the dominant ID along its center line and
/// the second the overlapped ID, and returns `matte` with that stage's outputs.
Matte resolve_labels(Pipeline& pipeline, Matte matte);

/// Without a Cryptomatte, the filtered normals or alpha of `geometry` still show a wire in front of the background.
/// Adds the stage that marks its center line in the inverse depth with `kernel::kUnsampledDepth`, and returns that
/// plane.
Plane<float> mark_unsampled_surfaces(Pipeline& pipeline, const Geometry& geometry);

}  // namespace exrink
