#include "strokes/brush.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <span>
#include "base/ramp.h"
#include "strokes/dashes.h"

namespace exrink {
namespace {

constexpr float kMinBrushPeriod = 2;
constexpr float kMaxBrushPeriod = 4096;

float choose_period(float width, const CoverageImage* image) {
  const float period =
      image != nullptr ? width * static_cast<float>(image->width) / static_cast<float>(image->height) : 24 + 14 * width;
  return std::clamp(period, kMinBrushPeriod, kMaxBrushPeriod);
}

/// Smooth noise from -1 to 1 that repeats along a stroke. It is unchanged by a half turn, so it does not matter in
/// which direction a curve runs.
struct BrushNoise {
  float period;
  uint32_t seed;

  /// `at` is in pixels, along the stroke and from its center line. `wavelength` has the same axes.
  [[nodiscard]] float sample(Point at, Point wavelength) const {
    const auto cell_count = std::max<int64_t>(std::lround(period / wavelength.x), 1);
    const Point position{at.x / period * static_cast<float>(cell_count), at.y / wavelength.y};
    const Point corner{std::floor(position.x), std::floor(position.y)};
    const auto sample_node = [&](int dx, int dy) {
      const int64_t column = (static_cast<int64_t>(corner.x) + dx) % cell_count;
      const int64_t row = static_cast<int64_t>(corner.y) + dy;
      const auto node = std::max(std::array{row, column, cell_count},
                                 std::array{-row, (cell_count - column) % cell_count, cell_count});
      return static_cast<float>(hash_lattice_point(node, seed)) * 0x1p-31F - 1;
    };
    const auto ease = [](float t) { return t * t * (3 - 2 * t); };
    const auto sample_row = [&](int dy) {
      return std::lerp(sample_node(0, dy), sample_node(1, dy), ease(position.x - corner.x));
    };
    return std::lerp(sample_row(0), sample_row(1), ease(position.y - corner.y));
  }
};

/// Graphite on paper: a fine grain, which shows more towards the sides.
float compute_pencil_coverage(const BrushNoise& noise, Point at, float width) {
  const float side = 2 * std::abs(at.y) / width;
  const float grain = noise.sample(at, {1.4F, 0.8F});
  const float pressure = noise.sample(at, {14, 6});
  return ramp(0.82F - 0.35F * side * side + (0.17F + 0.25F * side) * grain + 0.08F * pressure, 0, 1);
}

/// A brush with little ink: the streaks of its bristles, which break up towards the sides.
float compute_dry_coverage(const BrushNoise& noise, Point at, float width) {
  const float side = 2 * std::abs(at.y) / width;
  const float streaks = noise.sample(at, {8 + 3 * width, 1 + 0.02F * width});
  const float grain = noise.sample(at, {2.5F, 1.5F});
  const float load = noise.sample(at, {noise.period / 4, 2 * width});
  return ramp(0.4F - 0.6F * side * side + 0.8F * streaks + 0.22F * grain + 0.15F * load, -0.1F, 0.2F);
}

/// Returns the mean of `image` over a box, whose corners are fractions of its size.
float average_box(const CoverageImage& image, Point from, Point to) {
  const auto width = static_cast<float>(image.width);
  const auto height = static_cast<float>(image.height);
  const auto get_overlap = [](int index, float begin, float end) {
    return std::min(static_cast<float>(index + 1), end) - std::max(static_cast<float>(index), begin);
  };
  double sum = 0;
  for (auto y = static_cast<int>(from.y * height); static_cast<float>(y) < to.y * height; ++y) {
    for (auto x = static_cast<int>(std::floor(from.x * width)); static_cast<float>(x) < to.x * width; ++x) {
      sum += image.values[static_cast<size_t>(y) * image.width + (x + image.width) % image.width] *
             get_overlap(x, from.x * width, to.x * width) * get_overlap(y, from.y * height, to.y * height);
    }
  }
  return std::min(static_cast<float>(sum) / ((to.x - from.x) * width * (to.y - from.y) * height), 1.0F);
}

}  // namespace

Brush::Brush(const StrokeSettings& settings, const CoverageImage* image)
    : period_(choose_period(settings.width, image)),
      column_count_(static_cast<int>(std::ceil(period_))),
      row_count_(std::min(static_cast<int>(std::ceil(settings.width)), 256)) {
  const BrushNoise noise{period_, settings.seed};
  const Point size{1 / static_cast<float>(column_count_), 1 / static_cast<float>(row_count_)};
  for (int row = 0; row <= row_count_; ++row) {
    for (int column = 0; column < column_count_ + 2; ++column) {
      const Point center{static_cast<float>(column % column_count_) * size.x,
                         (static_cast<float>(std::min(row, row_count_ - 1)) + 0.5F) * size.y};
      const Point at{center.x * period_, (center.y - 0.5F) * settings.width};
      texels_.push_back(image != nullptr
                            ? average_box(*image, {center.x - size.x / 2, std::max(center.y - size.y / 2, 0.0F)},
                                          {center.x + size.x / 2, std::min(center.y + size.y / 2, 1.0F)})
                        : settings.brush.text == "pencil" ? compute_pencil_coverage(noise, at, settings.width)
                                                          : compute_dry_coverage(noise, at, settings.width));
    }
  }
}

void Brush::map_onto_curve(Curve& curve, std::span<const Anchor> anchors) const {
  for (auto [vertex, phase] : std::views::zip(curve.vertices, fit_pattern(curve, anchors, period_, 0)))
    vertex.brush_phase = static_cast<float>(phase);
}

}  // namespace exrink
