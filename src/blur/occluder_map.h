#pragma once

#include <vector>
#include "blur/exposure.h"
#include "pipeline/pipeline.h"

namespace exrink {

/// Finds the surfaces that may pass in front of each cell during the exposure.
class OccluderMap {
 public:
  /// Adds the stage that summarizes the surfaces of each cell.
  OccluderMap(Pipeline& pipeline, const GBuffer& gbuffer, const Camera& camera);

  /// What `collect_occluders` reads.
  [[nodiscard]] Input get_input() const;

  /// Sets one entry of `occluders` for each cell of `band`.
  void collect_occluders(int band, std::vector<Occluders>& occluders) const;

 private:
  struct Band {
    std::vector<Occluders> cells;
    float extent = 0;  ///< The greatest of their trajectories.
  };

  int band_count_;
  BandBuffer<Band>& bands_;
};

}  // namespace exrink
