#include "blur/soft_lines.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>
#include "base/ramp.h"
#include "base/runtime.h"
#include "blur/exposure.h"
#include "simd/table.h"

namespace exrink {
namespace {

using kernel::kCell;

/// How far from a band the edgel of a blurred border is looked for.
constexpr int kEdgelSearchRows = kBandRows;
constexpr int kEdgelSearchColumns = kMaxMeasuredBlur / 2;

/// The two creases of a face that is narrower than the blur have gradients that cancel, but their variance remains.
float estimate_inner_density(float crease_density, float variance, float blur_length, float min_crease) {
  constexpr float kCreaseGain = 1.08F;
  constexpr float kMinVariance = 0.02F;
  const float excess = std::max(variance - kMinVariance, 0.0F);
  const float walls = std::min(0.8F * excess, 6 * std::sqrt(excess) / (blur_length + 3));
  // A lone crease has a density of one line in the blur's length, and that explains its variance.
  const float unexplained = 1 - ramp(crease_density * blur_length, 0.1F, 0.8F);
  // The variance does not give the angle, and a crease below `min_crease` has variance too. So this estimate fades out
  // for a `crease-angle` from 45 to 75 degrees.
  return crease_density * kCreaseGain + walls * unexplained * (1 - ramp(min_crease, 0.77F, 1.22F));
}

}  // namespace

/// Collects the samples of one band.
class SoftLines::BandSampler {
 public:
  BandSampler(const SoftLines& lines, int band)
      : lines_(lines),
        gbuffer_(lines.selection_.gbuffer()),
        rows_(gbuffer_.canvas.get_band_rows(band)),
        blur_(lines.map_.bands->at(band)),
        passes_(lines.map_.passes, rows_),
        styler_(lines.strokes_.create_styler()),
        min_crease_(compute_min_crease(lines.strokes_.edge_source().crease_angle)) {}

  void sample_cell(int x0, std::vector<InkSample>& samples) {
    constexpr float kMinDensity = 0.003F;

    const int x1 = std::min(x0 + kCell, gbuffer_.canvas.width);
    if (!blur_.has_blur(x0, x1)) return;
    std::array<float, kCell> borders{};
    std::array<float, kCell> creases{};
    std::array<float, kCell> variances{};
    for (int y = rows_.begin; y < rows_.end; ++y) {
      if (y % kBlurBlock == 0) styles_.clear();
      // Wider taps keep the sample noise below the gradient of a long blur.
      const LocalBlur middle = blur_.sample_pixel((x0 + x1) / 2, y);
      const int spacing = std::clamp(static_cast<int>(middle.length / 12), 1, kernel::kBlurBorder);
      const kernel::FilteredRows windows = passes_.get_windows(y);
      const float* min_creases = lines_.strokes_.edge_source().min_creases.row(y);
      float measured_crease = 0;
      for (int x = x0; x < x1; ++x) {
        if (const float min_crease = min_creases != nullptr ? min_creases[x] : min_crease_;
            min_crease != measured_crease) {
          measured_crease = min_crease;
          lines_.runtime_.kernels().measure_edge_density({windows, x0, spacing, min_crease, middle.base_variance * 1.5F,
                                                          std::sqrt(middle.base_variance) * 1.6F, borders.data(),
                                                          creases.data(), variances.data()});
        }
        if (!(std::max({borders[x - x0], creases[x - x0], variances[x - x0]}) > kMinDensity)) continue;
        const LocalBlur blur = blur_.sample_pixel(x, y);
        const bool is_border = borders[x - x0] > 0.5F * creases[x - x0] + kMinDensity;
        const float density = std::max(
            borders[x - x0], estimate_inner_density(creases[x - x0], variances[x - x0], blur.length, measured_crease));
        const StrokeVertex& style = find_style(windows, x, y, is_border);
        const float width = style.width * style.strength;
        const float weight = lines_.compute_weight(blur, width) * ramp(density, kMinDensity, 2 * kMinDensity);
        if (weight * width == 0) continue;
        const auto [on, off] = lines_.settings_.dash.value_or(std::array{1.0F, 0.0F});
        // The gradient's taps have spread the line over two pixels already.
        samples.push_back(
            {x, y, compute_splat_size(std::max(width * width - 4, 0.0F) / 12 + blur.length * blur.length * 0.005F),
             std::min(density, 1.0F) * width * weight * style.opacity * on / (on + off), style.color});
      }
    }
  }

 private:
  /// A block's column, its dominant ID, the second ID of a border, and whether it is a border.
  using StyleKey = std::tuple<int, uint32_t, uint32_t, bool>;

  /// Returns the nearest edgel between the objects `first` and `second`, or null.
  [[nodiscard]] const Edgel* find_border_edgel(int x, int y, uint32_t first, uint32_t second) const {
    const RowRange rows = get_intersection(rows_.expanded(kEdgelSearchRows), gbuffer_.canvas.rows());
    const Edgel* nearest = nullptr;
    int min_distance = kEdgelSearchColumns;
    for (int step = 0; step / 2 < min_distance; ++step) {
      const int row = step % 2 == 0 ? y + step / 2 : y - step / 2 - 1;
      if (!rows.contains(row)) continue;
      for (const std::vector<Edgel>& edgels : lines_.strokes_.edges().at_row(row)[row % kBandRows]) {
        for (auto edgel = std::ranges::lower_bound(edgels, x - min_distance, {}, &Edgel::x);
             edgel != edgels.end() && edgel->x < x + min_distance; ++edgel) {
          const int distance = std::max(std::abs(edgel->x - x), std::abs(row - y));
          if (distance < min_distance && edgel->is_between_objects() &&
              (edgel->owner == first || edgel->other == first) &&
              (first == second || edgel->owner == second || edgel->other == second))
            std::tie(nearest, min_distance) = std::pair(&*edgel, distance);
        }
      }
    }
    return nearest;
  }

  /// A border has the style of its sharp line. Any other pixel has that of a line in it.
  const StrokeVertex& find_style(const kernel::FilteredRows& windows, int x, int y, bool is_border) {
    const uint32_t first = windows.ranks.id[0] != nullptr ? windows.ranks.id[0][0][x] : 0;
    const uint32_t second = is_border && windows.ranks.coverage[1][0][x] > 0 ? windows.ranks.id[1][0][x] : first;
    const StyleKey key(x / kBlurBlock, std::min(first, second), std::max(first, second), is_border);
    if (const auto cached = std::ranges::find(styles_, key, &std::pair<StyleKey, StrokeVertex>::first);
        cached != styles_.end())
      return cached->second;
    const Plane<float>& depth = gbuffer_.geometry.inverse_depth;
    const Edgel own{{.x = x,
                     .y = y,
                     .inverse_depth = depth ? depth.row(y)[x] : 0,
                     .flags = static_cast<uint16_t>(is_border ? kernel::kBetweenObjects | kernel::kSilhouette : 0),
                     .other_step = 0}};
    const Edgel* found = is_border ? find_border_edgel(x, y, first, second) : nullptr;
    const Edgel& edgel = found != nullptr ? *found : own;
    const ContourPoint point{
        .edgel = &edgel, .strength = 1, .inverse_depth = edgel.inverse_depth, .is_silhouette = edgel.is_silhouette()};
    return styles_.emplace_back(key, styler_.style(point)).second;
  }

  const SoftLines& lines_;
  const GBuffer& gbuffer_;
  RowRange rows_;
  const BlurBand& blur_;
  FilteredBand passes_;
  VertexStyler styler_;
  float min_crease_;
  std::vector<std::pair<StyleKey, StrokeVertex>> styles_;
};

SoftLines::SoftLines(Pipeline& pipeline, const Selection& selection, const StrokeLayer& strokes, const BlurMap& map)
    : runtime_(pipeline.runtime()),
      selection_(selection),
      strokes_(strokes),
      settings_(*strokes.settings()),
      map_(map),
      samples_(pipeline.create_band_buffer<std::vector<InkSample>>()) {
  std::vector<Input> inputs = VertexStyler::list_inputs(selection, kEdgelSearchRows);
  inputs.append_range(map.passes.list_inputs());
  inputs.emplace_back(strokes.edge_source().min_creases);
  inputs.append_range(std::array<Input, 2>{{map.bands, {&strokes.edges(), {kEdgelSearchRows, kEdgelSearchRows}}}});
  const auto run = [this](int band) {
    std::vector<InkSample>& samples = samples_.mutable_at(band);
    samples.clear();
    if (map_.bands->at(band).nodes.empty()) return;
    BandSampler sampler(*this, band);
    for (int x = 0; x < selection_.gbuffer().canvas.width; x += kCell) sampler.sample_cell(x, samples);
  };
  pipeline.add_stage({"blur", std::move(inputs), {{&samples_}}, run});
}

float SoftLines::compute_weight(LocalBlur blur, float width) const {
  // These lines have no dashes or wobble, and square corners, so they wait for a blur that hides the difference.
  const float pattern_size = std::max(settings_.dash ? (*settings_.dash)[1] : 0, 4 * settings_.wobble);
  const float detail = std::max(width - 2, pattern_size);
  return blur.weight * (detail > 0 ? ramp(blur.length, detail / 2, detail) : 1);
}

}  // namespace exrink
