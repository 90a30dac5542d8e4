#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "image/point.h"
#include "simd/dispatch.h"
#include "strokes/ink.h"

namespace exrink::test {
namespace {

constexpr int kWidth = 45;

/// Returns the alpha of one band, row by row.
std::vector<float> draw_stroke(const kernel::Table& kernels, const kernel::Stroke& stroke, bool is_culled) {
  Ink ink;
  ink.reset({0, kBandRows}, kWidth, false);
  std::array<kernel::StrokeRow, kBandRows> rows{};
  for (int y = 0; y < kBandRows; ++y) rows[y].ink = ink.row(y);
  const kernel::StrokeTarget target{rows.data(), 0, kBandRows, kWidth, 1, kernel::Profile::centered};
  const kernel::Stroke* const pointer = &stroke;
  is_culled ? kernels.draw_culled_stroke(target, stroke) : kernels.draw_strokes(target, &pointer, 1);
  std::vector<float> alpha(size_t{kWidth} * kBandRows);
  for (int y = 0; y < kBandRows; ++y)
    ink.for_each_inked_pixel(y, [&](int x) { alpha[y * kWidth + x] = rows[y].ink.alpha[x]; });
  return alpha;
}

/// Returns the fraction of 16 by 16 points of a pixel that lie within `radius` of a segment.
float sample_coverage(Point pixel, Point from, Point to, float radius) {
  int count = 0;
  for (int row = 0; row < 16; ++row) {
    for (int column = 0; column < 16; ++column) {
      const Point offset =
          pixel + Point{static_cast<float>(column) - 7.5F, static_cast<float>(row) - 7.5F} * (1.0F / 16) - from;
      const float fraction = std::clamp(dot(offset, to - from) / dot(to - from, to - from), 0.0F, 1.0F);
      count += length(offset - (to - from) * fraction) < radius ? 1 : 0;
    }
  }
  return static_cast<float>(count) / 256;
}

TEST_CASE("both stroke kernels cover a capsule, with the same bits on every instruction set") {
  std::mt19937 random(2);
  const auto get_random = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
  for (int trial = 0; trial < 30; ++trial) {
    CAPTURE(trial);
    const float size = trial % 2 == 0 ? 2 : 14;
    const Point from{get_random(-3, kWidth + 3), get_random(-3, kBandRows + 3)};
    const Point to = from + Point{get_random(-size, size), get_random(-size, size)};
    const float radius = get_random(0.8F, size);
    const kernel::Stroke stroke{{from.x, to.x}, {from.y, to.y}, {radius, radius}, {1e6F, 1e6F}};
    const std::vector<float> alpha = draw_stroke(find_kernels("scalar"), stroke, true);
    float max_error = 0;
    for (int y = 0; y < kBandRows; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const float expected = sample_coverage({static_cast<float>(x), static_cast<float>(y)}, from, to, radius);
        max_error = std::max(max_error, std::abs(alpha[y * kWidth + x] - expected));
      }
    }
    CHECK(max_error < 0.12);
    for (const std::string& name : list_available_simd()) {
      for (const bool is_culled : {false, true}) CHECK(draw_stroke(find_kernels(name), stroke, is_culled) == alpha);
    }
  }
}

}  // namespace
}  // namespace exrink::test
