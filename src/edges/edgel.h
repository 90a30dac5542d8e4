#pragma once

#include <array>
#include <vector>

#include "image/point.h"
#include "simd/edge_arguments.h"

namespace exrink {

/// `kernel::Edgel`, with the functions that a kernel's argument must not have.
struct Edgel : kernel::Edgel {
  [[nodiscard]] bool is_down() const { return (flags & kernel::kDownPair) != 0; }
  [[nodiscard]] bool is_measured() const { return (flags & kernel::kMeasured) != 0; }
  [[nodiscard]] bool is_silhouette() const { return (flags & kernel::kSilhouette) != 0; }
  [[nodiscard]] bool is_between_objects() const { return (flags & kernel::kBetweenObjects) != 0; }
  [[nodiscard]] bool is_between_materials() const { return (flags & kernel::kBetweenMaterials) != 0; }
  [[nodiscard]] bool is_seam() const { return (flags & kernel::kSeam) != 0; }
  [[nodiscard]] bool is_thin() const { return (flags & kernel::kThin) != 0; }
  [[nodiscard]] bool is_overlapped() const { return (flags & kernel::kOverlapped) != 0; }
  [[nodiscard]] bool is_faint() const { return (flags & kernel::kFaint) != 0; }
  [[nodiscard]] bool is_concave() const { return (flags & kernel::kConcave) != 0; }
  [[nodiscard]] bool is_in_noise() const { return (flags & kernel::kInNoise) != 0; }

  // These are arithmetic, since a branch on the direction is unpredictable along a contour.
  [[nodiscard]] Point axis() const { return {static_cast<float>(!is_down()), static_cast<float>(is_down())}; }
  [[nodiscard]] Point position() const { return Point{static_cast<float>(x), static_cast<float>(y)} + axis() * offset; }
  [[nodiscard]] int x_at(int step) const { return x + step * static_cast<int>(!is_down()); }
  [[nodiscard]] int y_at(int step) const { return y + step * static_cast<int>(is_down()); }
};

/// The edgels of one row, sorted by x and indexed by `Edgel::is_down`.
using EdgelRow = std::array<std::vector<Edgel>, 2>;

}  // namespace exrink
