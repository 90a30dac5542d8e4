#include "aov/depth_boundary.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <vector>

#include "aov/encodings.h"
#include "image/float_rows.h"

namespace exrink {
namespace {

/// The widest boundary, in pixels: that of a filter with negative lobes, across a diagonal edge.
constexpr int kMaxBoundaryWidth = 6;
/// How far from a pixel the search for its surface reads.
constexpr int kMargin = kMaxBoundaryWidth + 1;

/// The depth of the surface behind a pixel's boundary, if the background lies `-step` from it; else its own depth.
float find_interior_depth(const float* pixel, ptrdiff_t step) {
  int boundary = 1;
  while (boundary <= kMaxBoundaryWidth && pixel[-boundary * step] != 0) ++boundary;
  if (boundary > kMaxBoundaryWidth) return *pixel;
  const auto at = [&](int inward) { return pixel[(inward - boundary) * step]; };
  float farthest = 0;
  for (int inward = 1; inward <= kMargin; ++inward) {
    if (std::abs(at(inward)) > std::abs(farthest) && std::abs(at(inward)) < 1e9F) farthest = at(inward);
  }
  for (int inward = 1; inward <= kMargin; ++inward) {
    const bool levels_off = at(inward) / farthest > 0.1F && at(inward + 1) / at(inward) < 1.08F;
    if (levels_off) return inward < boundary ? *pixel : at(inward);
  }
  return *pixel;
}

/// Marks the pixels of a row that have a 0 within a boundary's width, along the row or across it.
void mark_near_zero(const float* row, ptrdiff_t stride, std::vector<int>& marks) {
  std::ranges::fill(marks, 0);
  for (int distance = 1; distance <= kMaxBoundaryWidth; ++distance) {
    for (const float* tap : {row - distance, row + distance, row - distance * stride, row + distance * stride}) {
      for (size_t x = 0; x < marks.size(); ++x) marks[x] |= tap[x] == 0 ? 1 : 0;
    }
  }
}

void repair_rows(const Pipeline& pipeline, RowRange rows, const ChannelRows& stored, Plane<float> inverse_depth,
                 PlaneBuffer<float>& repaired) {
  const Box& frame = pipeline.frame();
  const int width = frame.width();
  const ptrdiff_t stride = width + kRowSlack;
  auto* copy = pipeline.runtime().get_scratch<float, struct PaddedDepth>((rows.size() + 2 * kMargin) * stride);
  const auto get_stored_row = [&](int y) { return copy + (y - rows.begin + kMargin) * stride + kMargin; };
  for (int y = rows.begin - kMargin; y < rows.end + kMargin; ++y) {
    float* row = get_stored_row(y);
    read_floats(pipeline.runtime().kernels(), stored, frame, frame.y0 + std::clamp(y, 0, frame.height() - 1), row);
    std::fill_n(row - kMargin, kMargin, row[0]);
    std::fill_n(row + width, kMargin, row[width - 1]);
  }

  std::vector<int> marks(static_cast<size_t>(width));
  for (int y = rows.begin; y < rows.end; ++y) {
    const float* row = get_stored_row(y);
    float* result = repaired.mutable_row(y);
    std::copy_n(inverse_depth.row(y), width, result);
    mark_near_zero(row, stride, marks);
    for (int x = 0; x < width; ++x) {
      if (marks[x] == 0 || result[x] == 0) continue;
      float depth = row[x];
      for (const ptrdiff_t step : {ptrdiff_t{1}, ptrdiff_t{-1}, stride, -stride}) {
        const float interior = find_interior_depth(row + x, step);
        if (std::abs(interior) > std::abs(depth)) depth = interior;
      }
      result[x] = row[x] / depth >= 0.5F ? 1 / std::abs(depth) : 0;
    }
    repaired.pad_row(y);
  }
}

/// Samples the depth only once a 0 has been seen, which in most frames is never.
struct LazyEncoding {
  std::once_flag once;
  bool is_filtered = false;
};

}  // namespace

Plane<float> repair_depth_boundary(Pipeline& pipeline, const ChannelRef& channel, const ChannelRows& stored,
                                   Plane<float> inverse_depth, const BandBuffer<uint8_t>& has_zero) {
  PlaneBuffer<float>& repaired = pipeline.create_plane<float>();
  const auto run = [=, &pipeline, &stored, &has_zero, &repaired,
                    encoding = std::make_shared<LazyEncoding>()](int band) {
    const Canvas canvas = pipeline.canvas();
    const RowRange rows = canvas.get_band_rows(band);
    if (has_zero.at(std::max(band - 1, 0)) + has_zero.at(band) +
            has_zero.at(std::min(band + 1, canvas.get_band_count() - 1)) >
        0) {
      std::call_once(encoding->once, [&] { encoding->is_filtered = is_depth_filtered_to_zero(channel); });
      if (encoding->is_filtered) return repair_rows(pipeline, rows, stored, inverse_depth, repaired);
    }
    repaired.forward_rows(*inverse_depth.buffer(), rows);
  };
  const Border border{kMargin, kMargin};
  pipeline.add_stage({"repair",
                      {{&stored, border}, {&has_zero, border}, inverse_depth},
                      {{.buffer = &repaired, .forwards = inverse_depth.buffer()}},
                      run});
  return repaired;
}

}  // namespace exrink
