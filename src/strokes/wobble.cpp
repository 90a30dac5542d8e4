#include "strokes/wobble.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <span>
#include <tuple>
#include <vector>

namespace exrink {
namespace {

/// Smooth noise of length at most 1, on a lattice of spacing 1. It keeps the corners of the last cell, in which the
/// next vertex usually lies too.
class LatticeNoise {
 public:
  Point sample(std::array<double, 3> position, uint32_t seed) {
    constexpr double kMaxCoordinate = 1e15;
    std::array<int64_t, 3> cell{};
    std::array<float, 3> blend{};
    for (size_t axis = 0; axis < 3; ++axis) {
      const double value = std::clamp(position[axis], -kMaxCoordinate, kMaxCoordinate);
      cell[axis] = static_cast<int64_t>(value);
      cell[axis] -= static_cast<double>(cell[axis]) > value ? 1 : 0;
      const auto fraction = static_cast<float>(value - static_cast<double>(cell[axis]));
      blend[axis] = fraction * fraction * (3 - 2 * fraction);
    }
    if (cell != cell_ || seed != seed_) std::tie(cell_, seed_, layer_count_) = std::tuple(cell, seed, 0);
    const auto sample_layer = [&](size_t z) {
      if (layer_count_ == z) load_next_layer();
      const std::array<Point, 4>& corners = layers_[z];
      return interpolate(interpolate(corners[0], corners[1], blend[0]), interpolate(corners[2], corners[3], blend[0]),
                         blend[1]);
    };
    const Point first = sample_layer(0);
    return blend[2] == 0 ? first : interpolate(first, sample_layer(1), blend[2]);
  }

 private:
  void load_next_layer() {
    const int64_t z = cell_[2] + static_cast<int64_t>(layer_count_);
    for (auto [index, corner] : std::views::enumerate(layers_[layer_count_++])) {
      const uint32_t bits = hash_lattice_point({cell_[0] + index % 2, cell_[1] + index / 2, z}, seed_);
      corner = normalize({static_cast<float>(bits & 0xffffU) - 32767.5F, static_cast<float>(bits >> 16U) - 32767.5F});
    }
  }

  std::array<int64_t, 3> cell_{};
  uint32_t seed_ = 0;
  size_t layer_count_ = 0;  ///< The valid elements of `layers_`.
  std::array<std::array<Point, 4>, 2> layers_;
};

/// Blends the two octaves whose wavelengths on the screen are nearest to `wavelength`.
Point sample_anchored_noise(std::array<LatticeNoise, 2>& lattices, const Anchor& anchor, float wavelength_level,
                            uint32_t seed) {
  constexpr float kGain = 1.15F;  // Interpolating along a third axis lowers the amplitude.
  const float level = anchor.pixel_level + wavelength_level;
  const auto octave = static_cast<int>(std::floor(level));
  const float blend = level - static_cast<float>(octave);
  const auto sample_octave = [&](int index) {
    const double frequency = std::ldexp(1.0, -index);
    return lattices[static_cast<size_t>(index) % 2].sample(
        {anchor.position[0] * frequency, anchor.position[1] * frequency, anchor.position[2] * frequency},
        hash_lattice_point({index, 0, 0}, seed));
  };
  const Point noise =
      interpolate(sample_octave(octave), sample_octave(octave + 1), blend) * (kGain / length({blend, 1 - blend}));
  return noise * (1 / std::max(length(noise), 1.0F));
}

}  // namespace

void apply_wobble(Curve& curve, std::span<const Anchor> anchors, const StrokeSettings& settings, Point display_origin) {
  const float wavelength = 16 + 12 * settings.wobble;  // This avoids self-intersections.
  const float wavelength_level = std::log2(wavelength);
  std::array<LatticeNoise, 2> lattices;
  std::vector<Point> offsets;
  offsets.reserve(curve.vertices.size());
  for (size_t i = 0; i < curve.vertices.size(); ++i) {
    const Point point = (curve.vertices[i].at + display_origin) * (1 / wavelength);
    offsets.push_back(anchors.empty() ? lattices[0].sample({point.x, point.y, 0}, settings.seed)
                                      : sample_anchored_noise(lattices, anchors[i], wavelength_level, settings.seed));
  }
  // Positions jump where a contour passes from one part of an object to another, and run fast at grazing angles.
  if (!anchors.empty()) {
    curve.sweep([&](size_t from, size_t to, float distance) {
      offsets[to] = interpolate(offsets[from], offsets[to], distance / (distance + wavelength / 12));
    });
  }
  for (auto [vertex, offset] : std::views::zip(curve.vertices, offsets)) vertex.move_by(offset * settings.wobble);
}

}  // namespace exrink
