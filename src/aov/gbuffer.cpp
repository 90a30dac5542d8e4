#include "aov/gbuffer.h"

namespace exrink {

std::vector<Input> Geometry::list_inputs(Border border) const {
  std::vector<Input> inputs = {{inverse_depth, border},
                               depth_model,
                               {alpha, border},
                               {object, border},
                               {object_coverage, border},
                               {material, border},
                               {material_coverage, border}};
  for (const Plane<float>& axis : normal) inputs.emplace_back(axis, border);
  inputs.append_range(std::array<Input, 6>{{{overlap.id, border},
                                            {overlap.is_in_band, border},
                                            {overlap.ranks.id[0], border},
                                            {overlap.ranks.id[1], border},
                                            {overlap.ranks.coverage[0], border},
                                            {overlap.ranks.coverage[1], border}}});
  return inputs;
}

GBuffer GBuffer::select_overlapped_objects() const {
  GBuffer result = *this;
  result.geometry = {.object = geometry.overlap.id, .overlap = geometry.overlap, .is_overlapped = true};
  result.named.dominant = named.overlap.id;
  result.other_named = {};
  return result;
}

}  // namespace exrink
