// The arguments of the kernels that find blur in the passes. Plain data only, as in arguments.h.

#pragma once

#include "simd/edge_arguments.h"

namespace exrink::kernel {

/// These kernels read this many pixels around their rows.
inline constexpr int kBlurBorder = 6;

/// The passes that a renderer averages over a pixel, the shutter and the lens. Either may be null.
struct FilteredRows {
  RowWindow<float> normal[3];
  TopRanks<RowWindow<uint32_t>, RowWindow<float>> ranks;
};

/// Sums of the normal and the coverage over some pixels.
template <class T>
struct BlurSums {
  T normal_variance;      ///< Among the samples of each pixel.
  T min_normal_variance;  ///< Of one pixel that is not background.
  T level;  ///< The coverage of the lower of the two top IDs or, without those, one component of the normal.
  T coverage_variance;
  T first_differences;  ///< Squared, between neighboring pixels.
  T second_differences;
};

/// Marks the cells in which some pixel, and those two columns and two rows from it, all mix faces. A sharp edge is
/// narrower than that.
struct FindMixedCells {
  FilteredRows rows;
  int row_count;
  int width;
  uint8_t* cells;
};

/// Computes the sums of each column from `first_column`, a multiple of `kCell`, over `row_count` rows.
struct MeasureBlur {
  FilteredRows rows;
  int row_count;
  int first_column;
  int end_column;
  BlurSums<float*> result;
};

/// Computes the length of edges per pixel of area, for the `kCell` pixels of a row from `x` on.
struct MeasureEdgeDensity {
  FilteredRows rows;
  int x;
  int spacing;          ///< Of the taps: 1 to `kBlurBorder`.
  float min_crease;     ///< The distance between two unit normals that gives a line.
  float base_variance;  ///< Of the normals within a pixel away from any edge.
  float roughness;      ///< The turn that this variance causes.
  float* borders;
  float* creases;
  float* variances;  ///< Of the normals within each pixel that one object covers, less `base_variance`.
};

}  // namespace exrink::kernel
