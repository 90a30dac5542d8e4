#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "aov/gbuffer.h"
#include "pipeline/pipeline.h"
#include "simd/arguments.h"

namespace exrink {

/// For each cell of a band, whether it lies in an area of sample noise.
using NoiseMap = BandBuffer<std::vector<uint8_t>>;

/// The planes whose outliers indicate noise. IDs have no order, so their outliers cannot be told from small objects.
struct NoiseEvidence {
  Plane<float> inverse_depth;
  Plane<float> scene_inverse_depth;
  Plane<int32_t> mask;
  std::array<Plane<float>, 3> normals;  ///< They confirm real outliers in `inverse_depth` and `mask`.

  const BandBuffer<kernel::DepthModel>* depth_model = nullptr;

  bool operator==(const NoiseEvidence&) const = default;
};

/// A Cryptomatte's ID with this much coverage is no sample noise.
inline constexpr float kMinCertainCoverage = 0.85F;

/// A path tracer takes depth and IDs from one sample per pixel. Under depth of field or motion blur they are therefore
/// noisy where the beauty is soft, and every grain would get a line. This finds such areas and replaces their pixels by
/// the majority of their neighbors. A sharp frame passes through unchanged, without a copy.
class SampleNoiseFilter {
 public:
  /// Adds the stages that find noise in `planes`.
  SampleNoiseFilter(Pipeline& pipeline, const NoiseEvidence& planes);
  SampleNoiseFilter(const SampleNoiseFilter&) = delete;
  SampleNoiseFilter& operator=(const SampleNoiseFilter&) = delete;

  /// Returns `gbuffer` with filtered depth and IDs.
  GBuffer filter_gbuffer(GBuffer gbuffer);
  Plane<int32_t> filter_mask(Plane<int32_t> mask);

  [[nodiscard]] const NoiseMap& noise_map() const { return noise_map_; }

 private:
  using Normals = std::array<Plane<float>, 3>;

  /// A plane whose outliers indicate noise.
  struct Evidence {
    const RowBuffer* buffer;
    std::function<const void*(int y)> get_row;
    bool is_integer;
    Normals normals;
  };

  /// Pixels that differ from all four neighbors.
  struct OutlierCount {
    int peaks = 0;
    int pits = 0;
    int confirmed = 0;  ///< Those that the filtered normals show too, such as leaves and hairs.
  };
  /// By cell, for the rows from half a band above a band's top; empty if there is no outlier.
  using OutlierCounts = std::vector<OutlierCount>;

  template <class T>
  void add_evidence(Plane<T> plane, const Normals& normals);
  template <class T>
  Plane<T> filter_plane(Plane<T> plane, Plane<float> coverage = {});
  template <class T>
  void apply_majority_filter(int band, Plane<T> input, Plane<float> coverage, PlaneBuffer<T>& output) const;
  void count_outliers(int band, OutlierCounts& counts) const;
  [[nodiscard]] bool is_noisy(const BandBuffer<OutlierCounts>& counts, int band, int cell) const;
  [[nodiscard]] int get_cell_count() const { return ceil_div(pipeline_.canvas().width, kernel::kCell); }

  Pipeline& pipeline_;
  NoiseMap& noise_map_;
  const BandBuffer<kernel::DepthModel>* depth_model_;
  std::vector<Evidence> evidence_;
  std::map<const RowBuffer*, const RowBuffer*> filtered_planes_;
};

/// One filter for each distinct evidence, so that effects share a filter only where it would be the same.
class NoiseFilterCache {
 public:
  explicit NoiseFilterCache(Pipeline& pipeline) : pipeline_(pipeline) {}

  SampleNoiseFilter& request_filter(const NoiseEvidence& evidence);

 private:
  Pipeline& pipeline_;
  std::vector<std::pair<NoiseEvidence, std::unique_ptr<SampleNoiseFilter>>> filters_;
};

}  // namespace exrink
