#pragma once

#include <array>
#include <cstdint>
#include <vector>
#include "aov/gbuffer.h"
#include "pipeline/row_table.h"
#include "simd/blur_arguments.h"

namespace exrink {

/// The passes of an effect in which blur shows: the normals, or else the beauty's alpha, and the Cryptomatte.
struct FilteredPasses {
  std::array<Plane<float>, 3> normal;
  RankPlanes ranks;

  explicit operator bool() const { return normal[0] || ranks.id[0]; }

  /// Returns the inputs of a stage that reads `FilteredBand`.
  [[nodiscard]] std::vector<Input> list_inputs() const {
    const Border border = Border::uniform(kernel::kBlurBorder);
    return {{normal[0], border},   {normal[1], border},         {normal[2], border},        {ranks.id[0], border},
            {ranks.id[1], border}, {ranks.coverage[0], border}, {ranks.coverage[1], border}};
  }
};

/// The rows of those passes around one band.
class FilteredBand {
 public:
  FilteredBand(const FilteredPasses& passes, RowRange rows)
      : normal_{{{passes.normal[0], rows}, {passes.normal[1], rows}, {passes.normal[2], rows}}},
        ids_{{{passes.ranks.id[0], rows}, {passes.ranks.id[1], rows}}},
        coverages_{{{passes.ranks.coverage[0], rows}, {passes.ranks.coverage[1], rows}}} {}

  [[nodiscard]] kernel::FilteredRows get_windows(int y) const {
    return {
        {normal_[0].get_window(y), normal_[1].get_window(y), normal_[2].get_window(y)},
        {{ids_[0].get_window(y), ids_[1].get_window(y)}, {coverages_[0].get_window(y), coverages_[1].get_window(y)}}};
  }

 private:
  std::array<RowTable<float, kernel::kBlurBorder>, 3> normal_;
  std::array<RowTable<uint32_t, kernel::kBlurBorder>, 2> ids_;
  std::array<RowTable<float, kernel::kBlurBorder>, 2> coverages_;
};

}  // namespace exrink
