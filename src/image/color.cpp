#include "image/color.h"

#include <Imath/ImathMatrix.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace exrink {
namespace {

// Imath multiplies row vectors, so every matrix here is the transpose of the textbook's.
using Imath::M33d;
using Imath::V3d;

M33d diagonal(const V3d& v) { return {v.x, 0, 0, 0, v.y, 0, 0, 0, v.z}; }

V3d get_white(const Chromaticities& c) { return V3d(c[6], c[7], 1.0 - c[6] - c[7]) / c[7]; }

M33d to_xyz(const Chromaticities& c) {
  const M33d primaries(c[0], c[1], 1.0 - c[0] - c[1], c[2], c[3], 1.0 - c[2] - c[3], c[4], c[5], 1.0 - c[4] - c[5]);
  return diagonal(get_white(c) * primaries.inverse()) * primaries;
}

bool spans_colors(const Chromaticities& c) { return c[7] > 0 && std::abs(to_xyz(c).determinant()) > 1e-6; }

}  // namespace

bool are_same_primaries(const Chromaticities& a, const Chromaticities& b) {
  return std::ranges::equal(a, b, [](float x, float y) { return std::abs(x - y) < 5e-4F; });
}

Chromaticities derive_chromaticities(const std::array<Rgb, 3>& primaries, const Chromaticities& reference) {
  std::array<V3d, 4> xyz = {V3d(0), V3d(0), V3d(0), V3d(0)};
  for (size_t i = 0; i < 3; ++i)
    xyz[3] += xyz[i] = V3d(primaries[i][0], primaries[i][1], primaries[i][2]) * to_xyz(reference);
  Chromaticities result{};
  for (size_t i = 0; i < 4; ++i) {
    const V3d xy = xyz[i] / (xyz[i].x + xyz[i].y + xyz[i].z);
    std::tie(result[2 * i], result[2 * i + 1]) = std::pair(static_cast<float>(xy.x), static_cast<float>(xy.y));
  }
  return result;
}

ColorMatrix::ColorMatrix(const Chromaticities& from, const Chromaticities& to) {
  if (are_same_primaries(from, to) || !spans_colors(from) || !spans_colors(to)) return;
  const M33d bradford(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
  const M33d adapt =
      bradford * diagonal((get_white(to) * bradford) / (get_white(from) * bradford)) * bradford.inverse();
  const M33d whole = to_xyz(from) * adapt * to_xyz(to).inverse();
  for (size_t row = 0; row < 3; ++row) {
    for (size_t column = 0; column < 3; ++column) rows_[row][column] = static_cast<float>(whole.x[column][row]);
  }
}

Rgb ColorMatrix::operator()(const Rgb& color) const {
  Rgb result{};
  for (size_t i = 0; i < 3; ++i) result[i] = rows_[i][0] * color[0] + rows_[i][1] * color[1] + rows_[i][2] * color[2];
  return result;
}

void ColorMatrix::apply(const std::array<float*, 3>& rgb, int count) const {
  const ColorMatrix matrix = *this;  // A copy, which the stores below cannot alias.
  for (int x = 0; x < count; ++x) {
    const Rgb converted = matrix({rgb[0][x], rgb[1][x], rgb[2][x]});
    for (size_t c = 0; c < 3; ++c) rgb[c][x] = converted[c];
  }
}

float srgb_to_linear(float encoded) {
  return static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
}

float linear_to_srgb(float linear) {
  return static_cast<float>(linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

Rgb decode_hex_color(uint32_t color) {
  const auto channel = [&](uint32_t shift) {
    return srgb_to_linear(static_cast<float>((color >> shift) & 0xffU) / 255);
  };
  return {channel(16), channel(8), channel(0)};
}

Rgb get_id_color(uint32_t id) {
  // Multiples of two irrational numbers, modulo 1, spread any run of IDs evenly over hue and saturation.
  const auto fraction = [&](uint32_t multiplier) { return static_cast<float>((id * multiplier) >> 8U) / 0x1p24F; };
  const float hue = 6 * fraction(0x9e3779b9U) + 0.5F;
  const float saturation = 0.95F - 0.3F * fraction(0x6a09e667U);
  const auto channel = [&](float phase) {
    const float sector = std::fmod(phase + hue, 6.0F);
    return srgb_to_linear(1 - saturation * std::clamp(std::min(sector, 4 - sector), 0.0F, 1.0F));
  };
  return {channel(5), channel(3), channel(1)};
}

}  // namespace exrink
