#pragma once

#include <cstdint>

/// The arguments of the edge detector's kernels. Plain data only, as in arguments.h.
namespace exrink::kernel {

/// How a depth pass relates to the geometry that it samples. `w` is the inverse depth.
struct DepthModel {
  /// The width of a pixel on a surface, as a difference in `w`, is `w * (perspective + orthographic * w)`.
  float perspective = 0;
  float orthographic = 0;
  /// The error of a difference in `w` is at most `inverse_step + w * (relative_step + depth_step * w)`.
  float inverse_step = 0;
  float relative_step = 0;
  float depth_step = 0;
  /// The further error from samples off the pixel's center, as a fraction of the surface's slope.
  float jitter = 0;
  bool is_filtered = false;  ///< A pixel filter has spread each step over several pixels.
};

/// The bits of `Edgel::flags`.
enum EdgelFlag : uint16_t {
  kDownPair = 1,    ///< The second pixel is the lower neighbor, not the right one.
  kMeasured = 2,    ///< A pass gave `offset`. Otherwise the edge may lie anywhere between the two pixels.
  kSilhouette = 4,  ///< The surfaces do not touch here.
  kBetweenObjects = 8,
  kBetweenMaterials = 16,
  kSeam = 32,         ///< Both sides are objects, and either could own the line.
  kThin = 64,         ///< One side is narrower than a pixel, so its depth may not have been sampled.
  kInNoise = 128,     ///< The edge lies in sample noise, so its position is rough.
  kOverlapped = 256,  ///< It bounds an object that shares its pixels with another, which has more coverage.
  kFaint = 512,       ///< Its only evidence is a step that noise in the depth could cause.
  kConcave = 1024,    ///< Of a curvature line: it lies in a valley, and not on a ridge.

};

/// The error of noisy depth, as a fraction of it.
inline constexpr float kDepthNoise = 0.005F;

/// The range of `Edgel::strength`.
inline constexpr float kNoEvidence = -2;
inline constexpr float kMaxEvidence = 6;

/// An edge element: where an edge passes between the pixel (x, y) and its right or lower neighbor.
struct Edgel {
  int x = 0;
  int y = 0;
  float offset = 0.5F;  ///< From the first pixel's center towards the second's.
  uint32_t owner = 0;
  uint32_t other = 0;  ///< The object on the other side.
  /// The evidence that depth or normals give for the edge: 0 where a line starts to fade in, and 1 at full strength.
  float strength = 0;
  float owner_weight = 0;  ///< From 0 to 1: how clearly depth shows that the owner is the nearer side.
  float inverse_depth = 0;
  float slope = 0;    ///< The greatest change of inverse depth per pixel on either side.
  float opacity = 1;  ///< Less than 1 behind a transparent surface.
  uint16_t flags = 0;
  /// Steps along the pair, from its first pixel, to a pixel of the owner and to one of the other side: -1 to 2.
  int8_t owner_step = 0;
  int8_t other_step = 1;
};

/// The detector reads this many pixels beyond a pair.
inline constexpr int kEdgeBorder = 8;

/// Points at the current row's entry in an array of row pointers, which extends `kEdgeBorder` entries to either side.
template <class T>
using RowWindow = const T* const*;

/// The ID of each pixel, and the fraction of the pixel that it covers.
struct LabelRows {
  RowWindow<uint32_t> id;     ///< Null if the frame has none.
  RowWindow<float> coverage;  ///< Null if that is unknown.
};

/// Finds the edgels of the pairs that the pixels of row `y` make with their right or their lower neighbors.
struct FindEdgels {
  RowWindow<float> inverse_depth;  ///< Null if the frame lacks the pass, as are the next two.
  RowWindow<float> normal[3];
  RowWindow<float> alpha;
  LabelRows objects;
  LabelRows materials;
  bool is_id_complete;  ///< Every surface has an object ID other than 0.
  /// If not null, only the borders of the pixels with `mask_bit` are edges and, unless `merge`, those between objects
  /// within them.
  RowWindow<int32_t> mask;
  int32_t mask_bit;
  bool merge;

  DepthModel depth;
  float min_step;    ///< The depth step that gives a line, in pixel widths.
  float min_crease;  ///< The distance between two unit normals that gives a line.
  /// If not null, these replace the previous two. A pair has the lower threshold of its pixels.
  RowWindow<float> min_steps;
  RowWindow<float> min_creases;
  int y;
  int first_column;  ///< A multiple of `kCell`.
  int end_column;
  bool down;
  Edgel* edgels;  ///< Has room for one in each column.
};

/// Marks a pixel that a surface crosses between the depth samples. It is the inverse depth of no real surface.
inline constexpr float kUnsampledDepth = 1e-20F;

/// The two IDs with the most coverage in each pixel of a row.
template <class Id, class Coverage>
struct TopRanks {
  Id id[2];
  Coverage coverage[2];
};

/// Finds the Cryptomatte IDs with the highest coverage. Uncovered area counts as background, ID 0.
struct RankIds {
  const float* const* ranks;  ///< ID, coverage, ID, coverage...
  int rank_count;
  int count;
  uint32_t background_id;  ///< Also background, as are IDs whose float is FLT_MAX, infinite or NaN.
  TopRanks<uint32_t*, float*> result;
};

/// The rows that the next two kernels read on either side.
inline constexpr int kLabelBorder = 3;

/// Chooses the IDs that represent the pixels of a row.
struct ResolveLabels {
  TopRanks<RowWindow<uint32_t>, RowWindow<float>> ranks;
  int count;
  /// The first rank, but the second along the center line of a feature that is narrower than a pixel.
  uint32_t* id;
  float* coverage;
  uint32_t* overlapped_id;  ///< The other of two objects that share an area because one is transparent; otherwise 0.
};

/// Lists the background pixels of a row that lie on the center line of a surface narrower than a pixel.
struct FindUnsampledSurfaces {
  const float* inverse_depth;
  RowWindow<float> normal[3];  ///< Its length is the coverage. Null if `alpha` is.
  RowWindow<float> alpha;
  int count;
  int32_t* columns;
};

}  // namespace exrink::kernel
