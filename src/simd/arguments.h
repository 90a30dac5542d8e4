#pragma once

#include <cstddef>
#include <cstdint>

#include "base/pixel_type.h"

/// Kernel arguments. Plain data only: an inline function here could be compiled with AVX and then linked into code for
/// an older CPU.
namespace exrink::kernel {

/// The width in pixels of a cell: the unit in which a row of ink is stored or skipped.
inline constexpr int kCell = 16;

/// Bits of a mask plane. `kCovered`: the pixel is selected. `kShown`: its visibility also matches the `show` key.
inline constexpr int32_t kCovered = 1;
inline constexpr int32_t kShown = 2;

/// ZIP stores a chunk's even bytes, then its odd bytes, each as the difference from the one before, plus 128.
struct Unpredict {
  const uint8_t* even;
  const uint8_t* odd;
  size_t pairs;
  uint8_t* previous;  ///< The even and the odd byte before this range; updated.
  uint8_t* bytes;
};

struct Predict {
  const uint8_t* bytes;
  size_t pairs;       ///< At least 1.
  uint8_t* previous;  ///< As for Unpredict.
  uint8_t* even;
  uint8_t* odd;
};

struct NormalizeDepth {
  const float* stored;
  int count;
  float far;             ///< Distances of `far` or more are background.
  bool inverse;          ///< The stored values are 1 / distance.
  float* depth;          ///< The distance, infinite for background; may be null.
  float* inverse_depth;  ///< 1 / distance, 0 for background; may be null.
};

struct OcclusionMask {
  const uint32_t* selected;  ///< Nonzero where the pixel's ID is selected; null if all IDs are.
  const float* depth;        ///< The depth of the effect's source; null if unused.
  const float* scene_depth;  ///< Null if every covered pixel is shown.
  bool needs_surface;        ///< Background is never covered.
  bool show_hidden;
  float bias;
  int count;
  int32_t* mask;
};

/// Writes `clip / depth`, or 0 where there is a mask and it is not shown.
struct EngineDepth {
  const float* depth;
  const int32_t* mask;
  float clip;
  int count;
  float* result;
};

struct UnitNormals {
  const float* normal[3];
  float* unit[3];
  int count;
};

/// The rows `step` above, at and `step` below the one being drawn, padded by `step`.
struct Taps {
  const int32_t* mask[3];
  const uint32_t* id[3];
  const float* depth[3];
  int step;
  int width;
  float* alpha;
  int32_t* owner;  ///< The row-major index of the 3 x 3 tap that provides the color.
};

struct Scharr {
  const float* engine_depth[3];  ///< Null without a depth line.
  const float* normal[3][3];     ///< By axis, then row; null without a normal line.
  float depth_threshold;
  float normal_threshold;
};

struct Smoothstep {
  const float* engine_depth[3];
  float low;
  float high;
};

enum : uint8_t { kEmptyCell = 0, kInkedCell = 1, kSolidCell = 2 };

/// One row of an effect's ink, not premultiplied. The values of an empty cell are undefined.
struct InkRow {
  float* alpha;
  float* rgb[3];  ///< Null if the effect has one color.
  uint8_t* touched;
  /// If not null, a stroke stores the column and the row of the point of its contour that a pixel's ink belongs to.
  float* source[2] = {};
};

/// Rows shifted by a tap's offset.
struct SpiralTap {
  const int32_t* mask;
  const uint32_t* id;
  const float* depth;
  const float* rgb[3];
  float weight;  ///< The tap's fraction of the total weight.
};

struct Spiral {
  SpiralTap center;
  const SpiralTap* taps;
  size_t tap_count;
  bool merge;
  float strength;
  int width;
  InkRow ink;  ///< Only the cells that are marked as touched are drawn.
};

/// An outlier is `2 * x`, plus this bit if it is greater than its neighbors.
inline constexpr int32_t kPeak = 1;

/// Lists the pixels of the middle row that are greater, or less, than all four neighbors by the fraction `margin`.
struct Outliers {
  const void* rows[3];
  bool integers;  ///< Else floats.
  float margin;
  int width;
  int32_t* outliers;
};

inline constexpr int kMajorityRadius = 5;

/// Computes the majority value in the window around each pixel of one cell of the middle row.
struct MajorityWindow {
  const void* rows[2 * kMajorityRadius + 1];
  bool integers;  ///< Labels; else inverse depth.
  int x;
  int32_t* result;  ///< The values' bits.
};

/// Where a stroke lies with respect to its line.
enum class Profile {
  centered,
  outside,         ///< Outside the owner, slightly overlapping its anti-aliased edge.
  inside,          ///< The reverse.
  boundary,        ///< The fraction of each pixel that the line separates from its center.
  inner_boundary,  ///< `outside`, restricted to the owner's pixels.
};

struct StrokeRow {
  InkRow ink;
  const int32_t* mask;  ///< Null for a centered stroke without occluders.
  const uint32_t* id;
  const float* occluder;  ///< The inverse depth of occluding surfaces; null if there are none.
};

/// Multiplies the coverage of strokes. For interpolation, it has two more columns, which repeat the first, and one more
/// row.
struct BrushTexture {
  const float* texels = nullptr;  ///< Null for solid strokes.
  int column_count = 0;
  int row_count = 0;
};

struct StrokeTarget {
  const StrokeRow* rows;
  int first_row;
  int end_row;
  int width;
  float pixel_aspect_ratio;
  Profile profile;
  int32_t object_bit;    ///< The mask bit of pixels that may be the owner's.
  int32_t occluder_bit;  ///< The mask bit that an occluder must have, or 0.
  bool merge;            ///< Every pixel with `object_bit` counts as the owner's.
  BrushTexture brush;
};

/// A straight segment of a line. The center of pixel (x, y) is at (x * pixel aspect ratio, y).
struct Stroke {
  float x[2];
  float y[2];
  float radius[2];  ///< From the line to the stroke's boundary.
  float butt[2];    ///< The distance past each end at which the stroke has a butt cap.
  float inverse_depth;
  float slope;  ///< The maximum change in inverse depth per pixel on the line's own surfaces.
  uint32_t owner;
  float rgb[3];
  float opacity = 1;
  float shift[2] = {};        ///< From the contour to the stroke.
  uint8_t rank = 0;           ///< Its `LineRank`.
  float brush_phase[2] = {};  ///< The position along the brush at each end, in periods.
};

/// One object's coverage of the discs centered on a grid of nodes. Nodes are `spacing` pixels apart, from column 0.
struct GlowField {
  float* fraction;
  float* inverse_depth;  ///< `fraction`, weighted by the object's inverse depth.
  int stride;
  int rows;
  int nodes;
  int first_row;
  int spacing;
  const float* half_chords;  ///< The disc's half chords, indexed by row distance up to `radius`.
  int radius;
  float weight;  ///< The reciprocal of the disc's area.
};

struct GlowRun {
  int y;
  float begin;
  float end;
  float inverse_depth;
};

/// Adds one object's glow to a row: its coverage to the alpha, and its color times that coverage to the color planes.
struct GatherGlow {
  const float* fraction[2];  ///< The node rows above and below, with a value for every pixel.
  const float* weighted_inverse_depth[2];
  float blend;  ///< From the upper node row, 0, to the lower, 1.
  const int32_t* mask;
  const uint32_t* id;
  const float* inverse_depth;  ///< Null without depth: then the higher ID is the nearer.
  InkRow boundary;
  bool merge;
  float full_fraction;  ///< The coverage at which the glow saturates.
  uint32_t emitter_id;
  float rgb[3];
  int first_cell;
  int end_cell;
  InkRow ink;
};

/// Stripes with a 50% duty cycle. Column x is at `start + x * per_pixel` pixels along the stripe normal.
struct Hatch {
  float start;
  float per_pixel;
  float period;
};

/// `add_with_alpha` also raises the alpha, for formats whose straight alpha cannot store emission.
enum class Mix { over, add, add_with_alpha, multiply };

struct Layer {
  InkRow ink;
  float rgb[3];  ///< The color, if the ink has no planes for it.
  float opacity;
  Mix mix;
};

/// Composites layers onto a row of premultiplied half or float pixels. A pixel without ink is unchanged, bit for bit.
struct Composite {
  const Layer* layers;
  size_t layer_count;
  void* rgba[4];
  PixelType type;
  int width;
};

/// Interleaves rows of 0 to 1 as unsigned integers in the machine's byte order.
struct Quantize {
  const float* rgba[4];
  int channels;  ///< 3 or 4.
  int bytes;     ///< 1 or 2 a value.
  bool premultiply;
  int count;
  void* pixels;
};

/// Compares two rows. A NaN matches a NaN; a NaN or an infinity differs from any other value at every tolerance.
struct CompareRows {
  const float* golden;
  const float* test;
  int count;
  float tolerance;  ///< Relative to the golden value, where that is over 1.
  int32_t* marks;   ///< Set to 1 where the values differ, and otherwise kept.
};

/// Each column index is that of the first occurrence, and is undefined if there is none.
struct RowDifference {
  int differing;
  int begin;  ///< With `end`, the column range that contains all differing values.
  int end;
  int non_finite;  ///< Differing values that are NaN or infinite. They are excluded from the errors.
  int non_finite_at;
  double largest_error;  ///< Includes errors within the tolerance, as does `squared_errors`.
  int largest_at;
  double worst_error;  ///< The largest error beyond the tolerance.
  int worst_at;
  double squared_errors;
};

}  // namespace exrink::kernel
