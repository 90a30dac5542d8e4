#include "edges/sample_noise_filter.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <type_traits>

#include "simd/table.h"

namespace exrink {
namespace {

using kernel::kCell;

/// The fraction of its depth by which an outlier differs from its neighbors, unless the codec errs by more.
constexpr float kMinOutlierStep = 0.0025F;

/// Whether the normal at (x, y) differs from the mean of its neighbors by more than sampling noise.
bool is_normal_outlier(const std::array<Plane<float>, 3>& normal, int x, int y) {
  if (!normal[0]) return false;
  float squares = 0;
  for (const Plane<float>& axis : normal) {
    const float* row = axis.row(y);
    const float deviation = row[x] - (row[x - 1] + row[x + 1] + axis.row(y - 1)[x] + axis.row(y + 1)[x]) / 4;
    squares += deviation * deviation;
  }
  return squares > 0.25F * 0.25F;
}

/// Whether the pixel's ID has the majority, and it or a neighbor has a certain ID. In wide blur, none has.
bool is_near_certain_pixel(const Plane<float>& coverage, int x, int y) {
  const float* row = coverage.row(y);
  return row[x] > 0.5F && std::max({row[x - 1], row[x], row[x + 1], coverage.row(y - 1)[x], coverage.row(y + 1)[x]}) >
                              kMinCertainCoverage;
}

}  // namespace

template <class T>
void SampleNoiseFilter::add_evidence(Plane<T> plane, const Normals& normals) {
  if (!plane) return;
  evidence_.push_back({plane.buffer(), [plane](int y) { return plane.row(y); }, std::is_integral_v<T>, normals});
}

template <class T>
Plane<T> SampleNoiseFilter::filter_plane(Plane<T> plane, Plane<float> coverage) {
  if (!plane) return plane;
  const RowBuffer*& filtered = filtered_planes_[plane.buffer()];
  if (filtered == nullptr) {
    PlaneBuffer<T>& output = pipeline_.create_plane<T>();
    pipeline_.add_stage(
        {"denoise",
         {{plane, Border::uniform(kernel::kMajorityRadius)}, {coverage, Border::uniform(1)}, &noise_map_},
         {{.buffer = &output, .forwards = plane.buffer()}},
         [this, plane, coverage, &output](int band) { apply_majority_filter(band, plane, coverage, output); }});
    filtered = &output;
  }
  return static_cast<const PlaneBuffer<T>&>(*filtered);
}

GBuffer SampleNoiseFilter::filter_gbuffer(GBuffer gbuffer) {
  Geometry& geometry = gbuffer.geometry;

  for (Plane<float>* plane : {&geometry.inverse_depth, &gbuffer.scene_inverse_depth}) *plane = filter_plane(*plane);

  geometry.object = filter_plane(geometry.object, geometry.object_coverage);
  geometry.material = filter_plane(geometry.material, geometry.material_coverage);
  gbuffer.named.dominant = filter_plane(gbuffer.named.dominant, gbuffer.named.dominant_coverage);
  gbuffer.number = filter_plane(gbuffer.number);
  for (Plane<uint32_t>& plane : gbuffer.other_named) plane = filter_plane(plane);
  return gbuffer;
}

Plane<int32_t> SampleNoiseFilter::filter_mask(Plane<int32_t> mask) { return filter_plane(mask); }

SampleNoiseFilter& NoiseFilterCache::request_filter(const NoiseEvidence& evidence) {
  for (const auto& [other, filter] : filters_) {
    if (other == evidence) return *filter;
  }
  return *filters_.emplace_back(evidence, std::make_unique<SampleNoiseFilter>(pipeline_, evidence)).second;
}

SampleNoiseFilter::SampleNoiseFilter(Pipeline& pipeline, const NoiseEvidence& planes)
    : pipeline_(pipeline),
      noise_map_(pipeline.create_band_buffer<std::vector<uint8_t>>()),
      depth_model_(planes.depth_model) {
  add_evidence(planes.inverse_depth, planes.normals);
  add_evidence(planes.scene_inverse_depth, {});
  add_evidence(planes.mask, planes.normals);
  auto& counts = pipeline_.create_band_buffer<OutlierCounts>();
  // The counted rows end half a band early, so their lower neighbors lie within the band.
  const Border border{.above = kBandRows / 2 + 1, .columns = 1};
  Stage counting{"denoise", {depth_model_}, {{&counts}}, [this, &counts](int band) {
                   count_outliers(band, counts.mutable_at(band));
                 }};
  for (const Evidence& evidence : evidence_) {
    counting.inputs.emplace_back(evidence.buffer, border);
    for (const Plane<float>& axis : evidence.normals) counting.inputs.emplace_back(axis, border);
  }
  pipeline_.add_stage(std::move(counting));
  pipeline_.add_stage({"denoise", {{&counts, {kBandRows, 2 * kBandRows}}}, {{&noise_map_}}, [this, &counts](int band) {
                         std::vector<uint8_t>& cells = noise_map_.mutable_at(band);
                         cells.resize(get_cell_count());
                         for (int cell = 0; cell < std::ssize(cells); ++cell)
                           cells[cell] = is_noisy(counts, band, cell) ? 1 : 0;
                       }});
}

void SampleNoiseFilter::count_outliers(int band, OutlierCounts& counts) const {
  counts.clear();
  const Canvas canvas = pipeline_.canvas();
  const Runtime& runtime = pipeline_.runtime();
  auto* found = runtime.get_scratch<int32_t, struct Outliers>(canvas.width);
  const float margin = std::max(kMinOutlierStep, depth_model_ != nullptr ? depth_model_->at(band).relative_step : 0);
  const int middle = band * kBandRows + kBandRows / 2;
  const int end = band == canvas.get_band_count() - 1 ? canvas.height : middle;
  for (const Evidence& evidence : evidence_) {
    for (int y = std::max(middle - kBandRows, 0); y < end; ++y) {
      const int found_count =
          runtime.kernels().find_outliers({{evidence.get_row(y - 1), evidence.get_row(y), evidence.get_row(y + 1)},
                                           evidence.is_integer,
                                           margin,
                                           canvas.width,
                                           found});
      if (found_count > 0) counts.resize(get_cell_count());
      for (const int32_t outlier : std::span(found, found_count)) {
        OutlierCount& count = counts[outlier / 2 / kCell];
        ++(is_normal_outlier(evidence.normals, outlier / 2, y) ? count.confirmed
           : (outlier & kernel::kPeak) != 0                    ? count.peaks
                                                               : count.pits);
      }
    }
  }
}

/// Noise has both peaks and pits, whereas sparks and wires have only peaks.
bool SampleNoiseFilter::is_noisy(const BandBuffer<OutlierCounts>& counts, int band, int cell) const {
  constexpr int kMinOutliers = 2;
  OutlierCount wide;
  int near = 0;
  for (int row = std::max(band - 1, 0); row <= std::min(band + 2, pipeline_.canvas().get_band_count() - 1); ++row) {
    const OutlierCounts& cells = counts.at(row);
    for (int column = std::max(cell - 2, 0); column <= cell + 2 && column < std::ssize(cells); ++column) {
      const OutlierCount& count = cells[column];
      wide = {wide.peaks + count.peaks, wide.pits + count.pits, wide.confirmed + count.confirmed};
      if (std::abs(column - cell) < 2 && (row == band || row == band + 1)) near += count.peaks + count.pits;
    }
  }
  return near > 0 && std::min(wide.peaks, wide.pits) >= kMinOutliers &&
         wide.peaks + wide.pits > 2 * wide.confirmed + 3 * kMinOutliers;
}

template <class T>
void SampleNoiseFilter::apply_majority_filter(int band, Plane<T> input, Plane<float> coverage,
                                              PlaneBuffer<T>& output) const {
  const std::vector<uint8_t>& cells = noise_map_.at(band);
  const RowRange rows = pipeline_.canvas().get_band_rows(band);
  if (!std::ranges::contains(cells, 1)) return output.forward_rows(*input.buffer(), rows);
  kernel::MajorityWindow arguments{.integers = std::is_integral_v<T>};
  for (int y = rows.begin; y < rows.end; ++y) {
    T* row = output.mutable_row(y);
    std::copy_n(input.row(y), pipeline_.canvas().width, row);
    for (int i = 0; i <= 2 * kernel::kMajorityRadius; ++i)
      arguments.rows[i] = input.row(y + i - kernel::kMajorityRadius);
    for (int cell = 0; cell < std::ssize(cells); ++cell) {
      if (cells[cell] == 0) continue;
      arguments.x = cell * kCell;
      arguments.result = reinterpret_cast<int32_t*>(row + arguments.x);
      pipeline_.runtime().kernels().majority_filter(arguments);
      // Motion along the view makes depth noisy even where the image is sharp.
      for (int x = arguments.x; coverage && x < std::min(arguments.x + kCell, pipeline_.canvas().width); ++x) {
        if (row[x] != input.row(y)[x] && is_near_certain_pixel(coverage, x, y)) row[x] = input.row(y)[x];
      }
    }
    output.pad_row(y);
  }
}

}  // namespace exrink
