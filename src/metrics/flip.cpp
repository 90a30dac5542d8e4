#include "metrics/flip.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>
#include <vector>
#include "image/linear_filter.h"
#include "metrics/flip_inputs.h"

namespace exrink {
namespace {

/// A 4K monitor that is as far away as it is wide.
constexpr double kPixelsPerDegree = 3840 * std::numbers::pi / 180;
constexpr int kFlipRadius = 10;
/// Columns that are filtered together, so that their rows stay in the cache.
constexpr int kTileWidth = 256;
constexpr int kTileStride = kTileWidth + 3 * kernel::kCell;

/// The separable filters of FLIP.
struct FlipFilters {
  static constexpr double kFeatureSigma = 0.041 * kPixelsPerDegree;
  static constexpr int kFeatureRadius = 9;

  /// The contrast sensitivity function `exp(-pi^2 x^2 / scale)`, for x in degrees.
  static double evaluate_sensitivity(double scale, int offset) {
    return std::exp(-std::pow(std::numbers::pi * offset / kPixelsPerDegree, 2) / scale);
  }
  static LinearFilter make_sensitivity_filter(double scale, int radius) {
    return LinearFilter(radius, [=](int offset) { return evaluate_sensitivity(scale, offset); }).normalized();
  }
  static double sum_sensitivity(double amplitude, double scale) {
    double sum = 0;
    for (int offset = -kFlipRadius; offset <= kFlipRadius; ++offset) sum += evaluate_sensitivity(scale, offset);
    return amplitude * std::sqrt(std::numbers::pi / scale) * sum * sum;
  }
  static LinearFilter make_feature_filter(double (*get_factor)(double sigmas)) {
    return LinearFilter(kFeatureRadius,
                        [=](int offset) {
                          const double sigmas = offset / kFeatureSigma;
                          return get_factor(sigmas) * std::exp(-sigmas * sigmas / 2);
                        })
        .normalized();
  }

  /// For `kernel::FlipResponses::opponents`. The narrow ones end where their weights are below 1e-6.
  std::array<LinearFilter, 4> opponents = {make_sensitivity_filter(0.0047, 5), make_sensitivity_filter(0.0053, 5),
                                           make_sensitivity_filter(0.04, kFlipRadius),
                                           make_sensitivity_filter(0.025, kFlipRadius)};
  float wide_weight = static_cast<float>(1 / (1 + sum_sensitivity(13.5, 0.025) / sum_sensitivity(34.1, 0.04)));
  LinearFilter smooth = make_gaussian_filter(kFeatureSigma, kFeatureRadius);
  LinearFilter edge = make_feature_filter([](double sigmas) { return sigmas; });
  LinearFilter point = make_feature_filter([](double sigmas) { return sigmas * sigmas - 1; });
};

/// One image's opponent colors in a tile of a band, and their filtered rows.
class FlipTile {
 public:
  void convert_tile(const kernel::Table& kernels, const RgbPlanes& rgb, const Box& tile, float exposure) {
    tile_ = tile;
    const int x = tile.x0 - kFlipRadius;
    for (int y = tile.y0 - kFlipRadius; y < tile.y1 + kFlipRadius; ++y) {
      kernels.convert_to_opponents({{rgb[0].row(y) + x, rgb[1].row(y) + x, rgb[2].row(y) + x},
                                    exposure,
                                    tile.width() + 2 * kFlipRadius,
                                    {get_row(0, y), get_row(1, y), get_row(2, y)}});
    }
  }

  /// The result is valid until the next call.
  kernel::FlipResponses filter_row(const kernel::Table& kernels, const FlipFilters& filters, int y) {
    size_t used_count = 0;
    const auto filter_down = [&](size_t plane, const LinearFilter& filter) {
      filter.filter_columns(
          kernels, [&](int dy) { return get_row(plane, y + dy); }, tile_.width() + 2 * kFlipRadius, columns_.data());
    };
    const auto filter_across = [&](const LinearFilter& filter) {
      filter.filter_row(kernels, columns_.data() + kFlipRadius, tile_.width(), responses_[used_count].data());
      return responses_[used_count++].data();
    };
    kernel::FlipResponses result{};
    for (size_t index = 0; index < 4; ++index) {
      filter_down(std::min<size_t>(index, 2), filters.opponents[index]);
      result.opponents[index] = filter_across(filters.opponents[index]);
    }
    filter_down(0, filters.smooth);
    result.edges[0] = filter_across(filters.edge);
    result.points[0] = filter_across(filters.point);
    filter_down(0, filters.edge);
    result.edges[1] = filter_across(filters.smooth);
    filter_down(0, filters.point);
    result.points[1] = filter_across(filters.smooth);
    return result;
  }

 private:
  using Row = std::array<float, kTileStride>;

  float* get_row(size_t plane, int y) { return opponents_[plane][y - tile_.y0 + kFlipRadius].data(); }

  alignas(64) std::array<std::array<Row, kBandRows + 2 * kFlipRadius>, 3> opponents_{};
  Row columns_{};
  std::array<Row, 8> responses_{};
  Box tile_;
};

Plane<float> add_error_stage(Pipeline& pipeline, const std::array<RgbPlanes, 2>& images, std::vector<float> exposures) {
  PlaneBuffer<float>& errors = pipeline.create_plane<float>();
  const auto run = [&runtime = pipeline.runtime(), canvas = pipeline.canvas(), images, &errors,
                    exposures = std::move(exposures), filters = FlipFilters()](int band) {
    const kernel::Table& kernels = runtime.kernels();
    const RowRange rows = canvas.get_band_rows(band);
    std::array<float, kTileStride> scratch{};
    auto& [golden, test] = runtime.get_thread_local<std::array<FlipTile, 2>>();
    for (int y = rows.begin; y < rows.end; ++y) std::fill_n(errors.mutable_row(y), canvas.width, 0.0F);
    for (int x = 0; x < canvas.width; x += kTileWidth) {
      const Box tile{x, rows.begin, std::min(x + kTileWidth, canvas.width), rows.end};
      for (const float exposure : exposures) {
        golden.convert_tile(kernels, images[0], tile, exposure);
        test.convert_tile(kernels, images[1], tile, exposure);
        for (int y = rows.begin; y < rows.end; ++y) {
          kernels.compute_flip({golden.filter_row(kernels, filters, y), test.filter_row(kernels, filters, y),
                                filters.wide_weight, tile.width(), scratch.data(), errors.mutable_row(y) + x});
        }
      }
    }
  };
  std::vector<Input> inputs;
  for (const Plane<float>& plane : images | std::views::join)
    inputs.emplace_back(plane, Border{kFlipRadius, kFlipRadius, kFlipRadius + kernel::kCell});
  pipeline.add_stage({"flip", std::move(inputs), {{&errors}}, run});
  return errors;
}

}  // namespace

FlipResult measure_flip(const Pairing& pairing, const std::stop_token& stop, const FlipRowVisitor& visit_row) {
  const FlipChannels channels(pairing);
  const Box& frame = channels.frame;
  const std::vector<float> exposures = channels.is_hdr ? choose_exposures(channels, stop) : std::vector{0.0F};
  Pipeline pipeline(pairing.golden->runtime(), frame);
  ChannelStore store(pipeline, frame);
  const std::array images = {add_linear_rgb(pipeline, store, channels.images[0]),
                             add_linear_rgb(pipeline, store, channels.images[1])};
  store.add_stages();
  const Plane<float> errors = add_error_stage(pipeline, images, exposures);
  FlipResult result{.layer = channels.layer,
                    .exposure_count = channels.is_hdr ? static_cast<int>(exposures.size()) : 0};
  const auto run = [&, canvas = pipeline.canvas()](int band) {
    for (int y = canvas.get_band_rows(band).begin; y < canvas.get_band_rows(band).end; ++y) {
      const std::span row(errors.row(y), canvas.width);
      result.mean += std::ranges::fold_left(row, 0.0, std::plus()) / static_cast<double>(frame.area());
      if (const auto max = std::ranges::max_element(row); *max > result.max)
        std::tie(result.max, result.max_x, result.max_y) =
            std::tuple(*max, frame.x0 + static_cast<int>(max - row.begin()), frame.y0 + y);
      if (visit_row) visit_row(frame.y0 + y, row);
    }
  };
  pipeline.add_stage({"measure", {errors}, {}, run, StageOrder::serial});
  pipeline.run(stop);
  return result;
}

}  // namespace exrink
