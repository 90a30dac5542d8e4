#include "edges/curvature_edges.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <vector>
#include "base/ramp.h"
#include "edges/curvature_map.h"
#include "edges/surface_owner.h"

namespace exrink {
namespace {

// Distances across a line, in units of the smoothing's sigma. With these, a bend has either a peak or two steps.
constexpr float kPeakFlank = 3;
constexpr float kStepFlank = 2;
constexpr float kPlateauLength = 7;

// The curvature times sigma, in radians, from which a peak and a step fade in.
constexpr float kMinPeak = 0.03F;
constexpr float kMinStep = 0.006F;

int compute_detector_border(float sigma) { return static_cast<int>(std::ceil(kPlateauLength * sigma)) + 3; }

/// The first and second derivatives of the curvature in one pixel.
struct Derivatives {
  Point gradient;
  float xx = 0;
  float xy = 0;
  float yy = 0;

  /// Returns the second derivative along the gradient, times the squared length of that.
  [[nodiscard]] float compute_inflection() const {
    return gradient.x * gradient.x * xx + 2 * gradient.x * gradient.y * xy + gradient.y * gradient.y * yy;
  }
};

/// Finds the edgels of one band.
class CurvatureDetector {
 public:
  CurvatureDetector(const EdgeSource& source, const CurvatureMap& map, RowRange rows)
      : geometry_(source.gbuffer->geometry),
        width_(source.gbuffer->canvas.width),
        height_(source.gbuffer->canvas.height),
        sigma_(source.curvature_scale),
        spacing_(static_cast<int>(std::lround(sigma_))),
        gain_(sigma_ * source.curvature_sensitivity),
        support_(map.support),
        first_row_(rows.begin - compute_detector_border(sigma_)) {
    for (int y = first_row_; y < rows.end + compute_detector_border(sigma_); ++y) rows_.push_back(map.curvature.row(y));
  }

  void detect_row(int y, EdgelRow& edgels) {
    mark_candidates(y);
    for (int x = 0; x < width_; ++x) {
      if (is_candidate_[x] == 0) continue;
      const Derivatives own = differentiate(x, y);
      if (x + 1 < width_) examine_pair({{.x = x, .y = y}}, own, differentiate(x + 1, y), edgels[0]);
      if (y + 1 < height_)
        examine_pair({{.x = x, .y = y, .flags = kernel::kDownPair}}, own, differentiate(x, y + 1), edgels[1]);
    }
  }

 private:
  /// What a test found between two pixels.
  struct Finding {
    float evidence = kernel::kNoEvidence;
    float offset = 0;
    Point across;
    Point bend;  ///< The middle of the curved part.
  };

  [[nodiscard]] const float* get_row(int y) const { return rows_[y - first_row_]; }

  /// Marks the pixels whose curvature differs enough from that around them. The compiler vectorizes this loop.
  void mark_candidates(int y) {
    const int distance = 2 * spacing_;
    const float* row = get_row(y);
    const float* above = get_row(y - distance);
    const float* below = get_row(y + distance);
    const float* support = support_.row(y);
    const float min_change = 0.2F * kMinStep / gain_;
    is_candidate_.resize(width_);
    int32_t* marks = is_candidate_.data();
    for (int x = 0, count = width_; x < count; ++x) {
      const float change = std::abs(row[x - distance] - row[x]) + std::abs(row[x + distance] - row[x]) +
                           std::abs(above[x] - row[x]) + std::abs(below[x] - row[x]);
      marks[x] = static_cast<int>(change > min_change + 0.12F * row[x]) & static_cast<int>(support[x] > 0.3F);
    }
  }

  [[nodiscard]] Derivatives differentiate(int x, int y) const {
    const int step = spacing_;
    const float* above = get_row(y - step) + x;
    const float* row = get_row(y) + x;
    const float* below = get_row(y + step) + x;
    return {{row[step] - row[-step], *below - *above},
            row[step] + row[-step] - 2 * *row,
            (below[step] - below[-step] - above[step] + above[-step]) / 4,
            *below + *above - 2 * *row};
  }

  [[nodiscard]] float sample_curvature(Point point) const {
    const Point corner{std::floor(point.x), std::floor(point.y)};
    const auto sample_row = [&](int dy) {
      const float* row = get_row(static_cast<int>(corner.y) + dy) + static_cast<int>(corner.x);
      return row[0] + (row[1] - row[0]) * (point.x - corner.x);
    };
    return sample_row(0) + (sample_row(1) - sample_row(0)) * (point.y - corner.y);
  }

  /// Returns evidence below 1 if the curvature at `point` was extrapolated from too few pixels.
  [[nodiscard]] float rate_support(Point point, float min_support) const {
    return (support_.row(static_cast<int>(std::floor(point.y + 0.5F)))[static_cast<int>(std::floor(point.x + 0.5F))] /
                min_support -
            1) *
           3;
  }

  static Point locate_offset(const Edgel& pair, float offset) {
    return pair.position() + pair.axis() * (offset - 0.5F);
  }

  [[nodiscard]] Finding find_peak(const Edgel& pair, const Derivatives& first, const Derivatives& second) const {
    const Point shear{(first.xx + second.xx - first.yy - second.yy) / 2, first.xy + second.xy};
    if (first.xx + second.xx + first.yy + second.yy >= 0 || get_row(pair.y)[pair.x] * gain_ < 0.6F * kMinPeak)
      return {};
    // The eigenvector of the Hessian's lower eigenvalue.
    const Point direction =
        shear.x < 0 ? Point{length(shear) - shear.x, -shear.y} : Point{-shear.y, length(shear) + shear.x};
    const float before = dot(first.gradient, direction);
    const float after = dot(second.gradient, direction);
    if ((before < 0) == (after < 0)) return {};
    const float offset = before / (before - after);
    const Point center = locate_offset(pair, offset);
    const Point across = normalize(direction);
    const Point flank = across * (kPeakFlank * sigma_);
    const float peak = sample_curvature(center);
    const float prominence = 1 - std::max(sample_curvature(center - flank), sample_curvature(center + flank)) / peak;
    return {std::min({(peak * gain_ / kMinPeak - 1) * 2, (prominence - 0.13F) * 10, rate_support(center, 0.4F),
                      rate_support(center - flank, 0.2F), rate_support(center + flank, 0.2F)}),
            offset, across, center};
  }

  [[nodiscard]] Finding find_step(const Edgel& pair, const Derivatives& first, const Derivatives& second) const {
    const float before = first.compute_inflection();
    const float after = second.compute_inflection();
    if ((before < 0) == (after < 0)) return {};
    const float offset = before / (before - after);
    const Point center = locate_offset(pair, offset);
    const Point across = normalize(first.gradient + second.gradient);
    const auto locate = [&](float distance) { return center + across * (distance * sigma_); };
    const float high = sample_curvature(locate(kStepFlank));
    const float low = sample_curvature(locate(-kStepFlank));
    const float height = high - low;
    if (height * gain_ < kMinStep / 2) return {};
    // A smoothed step has 72% of its height in its middle half, and an even gradient 50%.
    const float sharpness = (sample_curvature(locate(1)) - sample_curvature(locate(-1))) / height;
    // Beside an inflection, the curvature has a notch, whose other wall lies on the low side.
    const float unevenness = std::max({std::abs(sample_curvature(locate(kPlateauLength)) - high),
                                       std::abs(sample_curvature(locate(kPlateauLength * 0.65F)) - high),
                                       sample_curvature(locate(-2 * kStepFlank)) - low}) /
                             height;
    return {std::min({(height * gain_ / kMinStep - 1) * 2, (height / high - 0.3F) * 10, (sharpness - 0.57F) * 25,
                      (0.4F - unevenness) * 8, rate_support(center, 0.3F), rate_support(locate(-kStepFlank), 0.2F),
                      rate_support(locate(kStepFlank * 2), 0.2F)}),
            offset, across, locate(kPeakFlank)};
  }

  /// Inverse depth is linear on a plane, so its second difference gives the sign of the curvature.
  [[nodiscard]] bool is_concave(const Finding& finding) const {
    const auto round = [](float value) { return static_cast<int>(std::floor(value + 0.5F)); };
    const Point flank = finding.across * (kPeakFlank * sigma_);
    const auto get_depth = [&](int side) {
      return geometry_.inverse_depth.row(round(finding.bend.y) +
                                         side * round(flank.y))[round(finding.bend.x) + side * round(flank.x)];
    };
    return get_depth(-1) + get_depth(1) > 2 * get_depth(0);
  }

  void examine_pair(Edgel pair, const Derivatives& first, const Derivatives& second, std::vector<Edgel>& edgels) const {
    constexpr float kMinEvidence = -0.5F;
    const Finding finding =
        std::ranges::max(find_peak(pair, first, second), find_step(pair, first, second), {}, &Finding::evidence);
    if (!(finding.evidence > kMinEvidence)) return;
    pair.strength = std::min(finding.evidence, 2.0F);
    pair.offset = finding.offset;
    pair.flags = static_cast<uint16_t>(pair.flags | kernel::kMeasured | (is_concave(finding) ? kernel::kConcave : 0));
    assign_nearer_owner(geometry_, edgels.emplace_back(pair));
  }

  const Geometry& geometry_;
  int width_;
  int height_;
  float sigma_;
  int spacing_;  ///< Of the finite differences, in pixels.
  float gain_;   ///< Converts a curvature to the unit of the thresholds.
  Plane<float> support_;
  int first_row_;
  std::vector<const float*> rows_;  ///< Of the curvature, from `first_row_`.
  std::vector<int32_t> is_candidate_;
};

}  // namespace

const EdgeMap& detect_curvature_edges(Pipeline& pipeline, const EdgeSource& source) {
  const Geometry& geometry = source.gbuffer->geometry;
  const CurvatureMap map = add_curvature_map(pipeline, *source.gbuffer, source.curvature_scale);
  auto& edges = pipeline.create_band_buffer<std::array<EdgelRow, kBandRows>>();
  const auto run = [source, map, &edges](int band) {
    const RowRange rows = source.gbuffer->canvas.get_band_rows(band);
    auto& output = edges.mutable_at(band);
    for (std::vector<Edgel>& edgels : output | std::views::join) edgels.clear();
    CurvatureDetector detector(source, map, rows);
    for (int y = rows.begin; y < rows.end; ++y) detector.detect_row(y, output[y - rows.begin]);
  };
  const Border border = Border::uniform(compute_detector_border(source.curvature_scale));
  pipeline.add_stage(
      {"detect",
       {{map.curvature, border}, {map.support, border}, {geometry.inverse_depth, border}, {geometry.object, border}},
       {{&edges}},
       run});
  return edges;
}

}  // namespace exrink
