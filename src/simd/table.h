#pragma once

#include <cstddef>
#include <cstdint>

#include "base/pixel_type.h"
#include "simd/arguments.h"
#include "simd/blur_arguments.h"
#include "simd/edge_arguments.h"
#include "simd/filter_arguments.h"
#include "simd/fit_arguments.h"
#include "simd/metric_arguments.h"

namespace exrink::kernel {

/// One instruction set's kernels. Results are bit-identical across sets. Pixel kernels may read and write up to one
/// cell past the end of a row; byte kernels stay within bounds.
struct Table {
  const char* name;

  // The byte predictor of EXR's ZIP codecs.
  uint8_t (*sum_bytes)(const uint8_t* bytes, size_t count);
  void (*unpredict)(const Unpredict&);
  void (*predict)(const Predict&);

  // Input conversion.
  void (*convert_to_float)(const void* from, PixelType type, float* to, int count);
  void (*convert_to_half)(const float* from, void* to, int count);
  /// Returns whether a stored value was 0.
  bool (*normalize_depth)(const NormalizeDepth&);
  /// Maps each value to `value * gain + offset`, and one that is not finite to 0.
  void (*normalize_values)(const float* from, float* to, int count, float gain, float offset);
  void (*rank_ids)(const RankIds&);
  /// Returns whether any pixel has an overlapped ID.
  bool (*resolve_labels)(const ResolveLabels&);
  /// Returns the number of columns.
  int (*find_unsampled_surfaces)(const FindUnsampledSurfaces&);
  /// Returns the first index after `x` whose value differs from that at `x`, or `end`.
  int (*find_run_end)(const uint32_t* row, int x, int end);
  void (*compute_mask)(const OcclusionMask&);

  // The engine shaders.
  void (*engine_depth)(const EngineDepth&);
  void (*normalize_vectors)(const UnitNormals&);
  void (*sum_inside)(const Taps&, bool merge);
  void (*sum_outside)(const Taps&, bool merge);
  void (*scharr)(const Taps&, const Scharr&);
  void (*smoothstep)(const Taps&, const Smoothstep&);
  void (*spiral)(const Spiral&);

  // The subpixel method.
  int (*find_outliers)(const Outliers&);
  void (*majority_filter)(const MajorityWindow&);
  /// Returns the number of edgels.
  int (*find_edgels)(const FindEdgels&);
  /// Returns the number of requests that failed.
  int (*fit_parabolas)(const FitParabolas&);
  void (*convolve)(const Convolve&);
  void (*measure_curvature)(const MeasureCurvature&);
  void (*find_mixed_cells)(const FindMixedCells&);
  void (*measure_blur)(const MeasureBlur&);
  void (*measure_edge_density)(const MeasureEdgeDensity&);
  void (*draw_strokes)(const StrokeTarget&, const Stroke* const* strokes, size_t count);
  /// Skips the cells that are marked as solid, and marks those that it makes solid.
  void (*draw_culled_stroke)(const StrokeTarget&, const Stroke&);
  void (*spread_run)(const GlowField&, const GlowRun&);
  void (*gather_glow)(const GatherGlow&);
  void (*finish_glow)(const InkRow&, int width, float strength);
  void (*hatch)(const InkRow&, int width, const Hatch&);

  // Compositing and output conversion.
  /// Sets `touched` for a row whose alpha was written in every column.
  void (*mark_touched)(const InkRow&, int width);
  void (*composite)(const Composite&);
  void (*unpremultiply)(float* const rgba[4], int count);
  /// Clamps to 0 to 1 and applies the sRGB curve.
  void (*encode_srgb)(float* values, int count);
  void (*quantize)(const Quantize&);

  // Golden images.
  RowDifference (*compare_rows)(const CompareRows&);
  /// Returns whether either row has a NaN.
  bool (*accumulate_noise)(const AccumulateNoise&);
  void (*accumulate_shift)(const AccumulateShift&);
  /// Adds `coverage`, times a weight from 0.5 to 1.5 that depends on the Cryptomatte ID, to `sums`.
  void (*add_matte_rank)(const float* ids, const float* coverage, float* sums, int count);
  void (*convert_to_opponents)(const ConvertToOpponents&);
  void (*compute_flip)(const ComputeFlip&);
};

}  // namespace exrink::kernel
