// Blur in filtered passes. A pixel that mixes two faces has a normal shorter than 1, which gives the variance of its
// samples. The blurred line of an edge is the gradient of either face's coverage.

#pragma once

#include "simd/blur_arguments.h"
#include "simd/labels.h"
#include "simd/lanes.h"
#include "simd/vectors.h"

namespace exrink::kernel {
namespace {

inline Vectors load_normal(const FilteredRows& rows, int x, int y) {
  return {load(rows.normal[0][y] + x), load(rows.normal[1][y] + x), load(rows.normal[2][y] + x)};
}

/// The factors after the first make the background, whose normal is 0, count as a face.
inline Floats compute_variance(const Vectors& normal) {
  const Floats size = lane_min(square(normal), 1.0F);
  return (1.0F - size) * size * (2.0F - size);
}

inline Mask is_mixed_pixel(const FilteredRows& rows, int x, int y) {
  constexpr float kMinVariance = 0.03F;
  Mask is_mixed = broadcast_mask(false);
  if (rows.ranks.id[0] != nullptr) is_mixed = load(rows.ranks.coverage[0][y] + x) < 1 - kMinVariance;
  if (rows.normal[0] == nullptr) return is_mixed;
  return is_mixed || lane_abs(square(load_normal(rows, x, y)) - 0.5F) < 0.5F - kMinVariance;
}

inline void find_mixed_cells(const FindMixedCells& arguments) {
  const FindMixedCells a = arguments;
  for (int y = 0; y <= a.row_count; y += 4) {
    for (int x = 0; x < a.width; x += kLanes) {
      // Each square has its top or its bottom in a row that is tested first.
      Mask is_found = is_mixed_pixel(a.rows, x - 1, y);
      if (!any(is_found)) continue;
      is_found = is_found && is_mixed_pixel(a.rows, x + 1, y) && get_column_indices(x) < static_cast<float>(a.width);
      const auto is_mixed_row = [&](int row) {
        return is_mixed_pixel(a.rows, x - 1, row) && is_mixed_pixel(a.rows, x + 1, row);
      };
      if (any(is_found) && any(is_found && (is_mixed_row(y - 2) || is_mixed_row(y + 2)))) a.cells[x / kCell] = 1;
    }
  }
}

inline void add_normal_sums(const FilteredRows& rows, int x, int row_count, BlurSums<Floats>& sums) {
  Vectors center = load_normal(rows, x, 0);
  Vectors up = center - load_normal(rows, x, -1);
  for (int y = 0; y < row_count; ++y) {
    const Vectors below = load_normal(rows, x, y + 1);
    const Vectors down = below - center;
    const Vectors right = load_normal(rows, x + 1, y) - center;
    const Floats variance = compute_variance(center);
    sums.normal_variance = sums.normal_variance + variance;
    if (rows.ranks.id[0] == nullptr) sums.level = sums.level + center.x * 0.4F + center.y * 0.55F + center.z * 0.73F;
    sums.min_normal_variance = lane_min(sums.min_normal_variance, select(square(center) > 0.01F, variance, 1.0F));
    sums.first_differences = sums.first_differences + square(right) + square(down);
    sums.second_differences =
        sums.second_differences + square(right + load_normal(rows, x - 1, y) - center) + square(down - up);
    center = below;
    up = down;
  }
}

inline void add_coverage_sums(const FilteredRows& rows, int x, int row_count, BlurSums<Floats>& sums) {
  for (int y = 0; y < row_count; ++y) {
    const Ints id = load(rows.ranks.id[0][y] + x);
    const Floats center = load(rows.ranks.coverage[0][y] + x);
    const auto get_difference = [&](int dx, int dy) {
      const Floats coverage = load(rows.ranks.coverage[0][y + dy] + x + dx);
      return select(equal(load(rows.ranks.id[0][y + dy] + x + dx), id), coverage, 1.0F - coverage) - center;
    };
    const Floats right = get_difference(1, 0);
    const Floats down = get_difference(0, 1);
    const Floats across = right + get_difference(-1, 0);
    const Floats along = down + get_difference(0, -1);
    sums.level = sums.level + select(greater(id, load(rows.ranks.id[1][y] + x)), 1.0F - center, center);
    sums.coverage_variance = sums.coverage_variance + center * (1.0F - center);
    sums.first_differences = sums.first_differences + right * right + down * down;
    sums.second_differences = sums.second_differences + across * across + along * along;
  }
}

inline void measure_blur(const MeasureBlur& arguments) {
  const MeasureBlur a = arguments;
  for (int x = a.first_column; x < a.end_column; x += kLanes) {
    const Floats zero(0.0F);
    BlurSums<Floats> sums{zero, Floats(1.0F), zero, zero, zero, zero};
    if (a.rows.normal[0] != nullptr) add_normal_sums(a.rows, x, a.row_count, sums);
    if (a.rows.ranks.id[0] != nullptr) add_coverage_sums(a.rows, x, a.row_count, sums);
    store(a.result.normal_variance + x, sums.normal_variance);
    store(a.result.min_normal_variance + x, sums.min_normal_variance);
    store(a.result.level + x, sums.level);
    store(a.result.coverage_variance + x, sums.coverage_variance);
    store(a.result.first_differences + x, sums.first_differences);
    store(a.result.second_differences + x, sums.second_differences);
  }
}

template <class T>
struct Gradient {
  T x;
  T y;
};

/// Applies the Scharr operator to `read(dx, dy)`, with taps that are `spacing` apart.
template <class Read>
inline auto compute_gradient(int spacing, Read read) {
  const Floats middle(0.3125F / static_cast<float>(spacing));
  const Floats corner(0.09375F / static_cast<float>(spacing));
  const auto falling = (read(spacing, spacing) - read(-spacing, -spacing)) * corner;
  const auto rising = (read(spacing, -spacing) - read(-spacing, spacing)) * corner;
  return Gradient{(read(spacing, 0) - read(-spacing, 0)) * middle + falling + rising,
                  (read(0, spacing) - read(0, -spacing)) * middle + falling - rising};
}

/// Every border bounds two IDs, so this is half the sum of all coverage gradients.
inline Floats measure_border_density(const MeasureEdgeDensity& arguments, int x) {
  const auto& ranks = arguments.rows.ranks;
  const auto first = compute_gradient(arguments.spacing, CoverageReader{ranks, x, load(ranks.id[0][0] + x)});
  const auto second = compute_gradient(arguments.spacing, [&](int dx, int dy) {
    const Mask is_present = load(ranks.coverage[1][0] + x) > 0.0F;
    return select_or_zero(is_present, CoverageReader{ranks, x, load(ranks.id[1][0] + x)}(dx, dy));
  });
  const auto get_length = [](Floats dx, Floats dy) { return lane_sqrt(dx * dx + dy * dy); };
  return (get_length(first.x, first.y) + get_length(second.x, second.y) +
          get_length(first.x + second.x, first.y + second.y)) *
         0.5F;
}

/// The mixed normal moves along the chord between its two faces, so that chord's length is the crease's turn.
inline Floats measure_crease_density(const MeasureEdgeDensity& arguments, int x) {
  const auto gradient =
      compute_gradient(arguments.spacing, [&](int dx, int dy) { return load_normal(arguments.rows, x + dx, dy); });
  const Vectors normal = load_normal(arguments.rows, x, 0);
  const Floats energy = square(gradient.x) + square(gradient.y);
  const Floats radial_x = dot(normal, gradient.x);
  const Floats radial_y = dot(normal, gradient.y);
  const Floats radial_square = divide(radial_x * radial_x + radial_y * radial_y, energy + 1e-12F);
  Floats turn = lane_sqrt(radial_square + lane_max(1.0F - square(normal), 0.0F)) * 2.0F;
  if (arguments.rows.ranks.id[0] == nullptr) {
    // Next to the background the normal only shrinks, along half of a diameter.
    const Floats cosine_square = divide(radial_square, square(normal) + 1e-12F);
    turn = divide(turn, cosine_square * cosine_square * cosine_square * cosine_square + 1.0F);
  }
  const Floats weight = saturate(((turn - arguments.roughness) * (1 / arguments.min_crease) - 0.8F) * 1.8F);
  return divide(lane_sqrt(energy) * weight, turn + 1e-6F);
}

inline void measure_edge_density(const MeasureEdgeDensity& arguments) {
  const FilteredRows& rows = arguments.rows;
  const bool has_ranks = rows.ranks.id[0] != nullptr;
  const bool has_normals = rows.normal[0] != nullptr;
  for (int i = 0; i < kCell; i += kLanes) {
    const int x = arguments.x + i;
    Floats variance(0.0F);
    // Only a Cryptomatte tells a thin face from a transparent surface.
    if (has_ranks && has_normals) {
      variance = lane_max(compute_variance(load_normal(rows, x, 0)) - arguments.base_variance, 0.0F) *
                 saturate((load(rows.ranks.coverage[0][0] + x) - 0.9F) * 10.0F);
    }
    store(arguments.variances + i, variance);
    store(arguments.borders + i, has_ranks ? measure_border_density(arguments, x) : Floats(0.0F));
    store(arguments.creases + i, has_normals ? measure_crease_density(arguments, x) : Floats(0.0F));
  }
}

}  // namespace

}  // namespace exrink::kernel
