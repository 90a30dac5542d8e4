// Compiled once for each instruction set, which EXRINK_SIMD_NAME and EXRINK_SIMD_TABLE name. Everything but the table
// is local to the translation unit, so the linker cannot mix the sets.

#include "simd/table.h"

#include "simd/blur.h"
#include "simd/compositing.h"
#include "simd/contour_fit.h"
#include "simd/differences.h"
#include "simd/display.h"
#include "simd/edges.h"
#include "simd/filters.h"
#include "simd/flip.h"
#include "simd/glow.h"
#include "simd/halves.h"
#include "simd/labels.h"
#include "simd/majority_filter.h"
#include "simd/noise.h"
#include "simd/normalization.h"
#include "simd/predictor.h"
#include "simd/shaders.h"
#include "simd/strokes.h"

namespace exrink::kernel {

extern const Table EXRINK_SIMD_TABLE = {
    .name = EXRINK_SIMD_NAME,
    .sum_bytes = sum_bytes,
    .unpredict = unpredict,
    .predict = predict,
    .convert_to_float = convert_to_float,
    .convert_to_half = convert_to_half,
    .normalize_depth = normalize_depth,
    .normalize_values = normalize_values,
    .rank_ids = rank_ids,
    .resolve_labels = resolve_labels,
    .find_unsampled_surfaces = find_unsampled_surfaces,
    .find_run_end = find_run_end,
    .compute_mask = compute_mask,
    .engine_depth = engine_depth,
    .normalize_vectors = normalize_vectors,
    .sum_inside = sum_inside,
    .sum_outside = sum_outside,
    .scharr = scharr,
    .smoothstep = smoothstep,
    .spiral = spiral,
    .find_outliers = find_outliers,
    .majority_filter = majority_filter,
    .find_edgels = find_edgels,
    .fit_parabolas = fit_parabolas,
    .convolve = convolve,
    .measure_curvature = measure_curvature,
    .find_mixed_cells = find_mixed_cells,
    .measure_blur = measure_blur,
    .measure_edge_density = measure_edge_density,
    .draw_strokes = draw_strokes,
    .draw_culled_stroke = draw_culled_stroke,
    .spread_run = spread_run,
    .gather_glow = gather_glow,
    .finish_glow = finish_glow,
    .hatch = hatch,
    .mark_touched = mark_touched,
    .composite = composite,
    .unpremultiply = unpremultiply,
    .encode_srgb = encode_srgb,
    .quantize = quantize,
    .compare_rows = compare_rows,
    .accumulate_noise = accumulate_noise,
    .accumulate_shift = accumulate_shift,
    .add_matte_rank = add_matte_rank,
    .convert_to_opponents = convert_to_opponents,
    .compute_flip = compute_flip,
};

}  // namespace exrink::kernel
