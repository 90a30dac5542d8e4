#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <memory>
#include "image/channel_rows.h"
#include "image/color.h"
#include "image/coverage_image.h"
#include "look/selector.h"
#include "pipeline/band_buffer.h"
#include "pipeline/stage.h"
#include "simd/edge_arguments.h"

namespace exrink {

/// The two IDs with the most coverage in each pixel, and their coverage.
using RankPlanes = kernel::TopRanks<Plane<uint32_t>, Plane<float>>;

/// Where two objects share an area, because the nearer one is transparent.
struct Overlap {
  Plane<uint32_t> id;  ///< The one that is not dominant; 0 elsewhere.
  const BandBuffer<uint8_t>* is_in_band = nullptr;
  RankPlanes ranks;

  explicit operator bool() const { return is_in_band != nullptr; }
  bool operator==(const Overlap& other) const { return is_in_band == other.is_in_band; }
};

/// The planes of a Cryptomatte.
struct Matte {
  std::vector<const ChannelRows*> ranks;  ///< ID, coverage, ID, coverage..., each of floats.
  RankPlanes top;
  /// The ID that represents each pixel: the first of `top`, unless the labels have been resolved.
  Plane<uint32_t> dominant;
  Plane<float> dominant_coverage;
  Overlap overlap;  ///< Present if the labels have been resolved.

  uint32_t background_id = 0;  ///< An ID that the renderer gives to pixels without an object.

  /// Whether the bits of a rank are an object's: not 0, `background_id`, FLT_MAX or NaN.
  [[nodiscard]] bool is_object(uint32_t id) const {
    return id != 0 && id != background_id && (id & 0x7fffffffU) < 0x7f7fffffU;
  }

  explicit operator bool() const { return !ranks.empty(); }
};

/// The planes in which subpixel edges are found. Any of them may be absent.
struct Geometry {
  Plane<float> inverse_depth;                                   ///< 0 for background.
  const BandBuffer<kernel::DepthModel>* depth_model = nullptr;  ///< The same in every band.
  std::array<Plane<float>, 3> normal;
  Plane<float> alpha;
  Plane<uint32_t> object;        ///< The source of object borders.
  Plane<float> object_coverage;  ///< Present if `object` is a Cryptomatte's, or supersampled.
  Plane<uint32_t> material;
  Plane<float> material_coverage;
  Overlap overlap;             ///< Of the objects.
  bool is_overlapped = false;  ///< `object` has the overlapped IDs.

  bool operator==(const Geometry&) const = default;

  /// Returns every buffer, as stage inputs with `border`.
  [[nodiscard]] std::vector<Input> list_inputs(Border border) const;
};

/// Pixels per frame, x right and y down: X and Y since the previous frame, then X and Y up to the next.
using MotionPlanes = std::array<Plane<float>, 4>;

/// What a shutter, a defocus and the ink's AOVs read. All absent if the job has none of those.
struct SurfacePlanes {
  Plane<float> inverse_depth;
  const BandBuffer<kernel::DepthModel>* depth_model = nullptr;
  MotionPlanes motion;
};

/// How many Cryptomattes the names of one effect may lie in: objects, materials and assets.
inline constexpr size_t kMaxNamedMattes = 3;

/// The objects that a name matches.
struct NameMatches {
  size_t matte = 0;  ///< 0 for `GBuffer::named`, and then those of `GBuffer::other_named`.
  int breadth = 0;   ///< Of that Cryptomatte's names: 0 for materials, 1 for objects and 2 for the rest.
  std::vector<uint32_t> ids;
};

/// The normalized passes that one effect draws from. A plane that it does not need, or that the frame lacks, is absent.
struct GBuffer {
  Canvas canvas;
  Box frame;    ///< The canvas, in file coordinates.
  Box display;  ///< The display window, in file coordinates.
  float pixel_aspect_ratio = 1;
  bool is_custom = false;

  Plane<float> depth;  ///< Infinite for background.
  /// Present only if the effect shows just the visible or just the hidden parts of custom passes.
  Plane<float> scene_depth;
  Plane<float> scene_inverse_depth;
  Geometry geometry;

  RankPlanes object_ranks;  ///< Present if `geometry.object` is a Cryptomatte's.
  SurfacePlanes surfaces;
  std::array<const ChannelRows*, 3> anchor{};  ///< Rest or world positions, for dashes and wobble.
  Plane<uint32_t> number;                      ///< The ID pass, which numbers in selectors match.
  Matte named;                                 ///< The Cryptomatte, which names in selectors match.

  std::array<Plane<uint32_t>, kMaxNamedMattes - 1> other_named;  ///< The dominant IDs of further Cryptomattes.
  Plane<float> opacity_mask;
  Plane<float> width_map;
  RgbaRows color_map{};
  std::vector<Plane<float>> edge_pass;
  std::shared_ptr<const CoverageImage> brush_image;
  RgbaRows beauty{};
  ColorMatrix from_srgb;  ///< To the frame's primaries.

  std::function<NameMatches(const NamePattern&)> find_names;
  /// Returns the name of a value of `geometry.object`.
  std::function<std::string(uint32_t id)> get_object_name;

  /// Returns the passes of the overlapped objects, which have IDs only. Requires `geometry.overlap`.
  [[nodiscard]] GBuffer select_overlapped_objects() const;

  /// The plane that tells objects apart.
  [[nodiscard]] Plane<uint32_t> labels() const { return named ? named.dominant : number; }
};

}  // namespace exrink
