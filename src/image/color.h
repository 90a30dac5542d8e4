#pragma once

#include <array>
#include <cstdint>

namespace exrink {

/// Linear light.
using Rgb = std::array<float, 3>;

/// The CIE x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;

inline constexpr Chromaticities kRec709 = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};

inline constexpr Chromaticities kAces2065 = {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F};

/// Whether `a` and `b` are equal but for the rounding that files have.
bool are_same_primaries(const Chromaticities& a, const Chromaticities& b);

/// Returns the chromaticities of the space whose red, green and blue are `primaries` in the space `reference`.
Chromaticities derive_chromaticities(const std::array<Rgb, 3>& primaries, const Chromaticities& reference);

/// Converts linear colors from one set of primaries to another, adapting the white by Bradford's method.
class ColorMatrix {
 public:
  ColorMatrix() = default;
  /// Primaries that are nearly equal, or that span no colors, give the identity.
  ColorMatrix(const Chromaticities& from, const Chromaticities& to);

  [[nodiscard]] Rgb operator()(const Rgb& color) const;
  /// Converts planes of red, green and blue in place.
  void apply(const std::array<float*, 3>& rgb, int count) const;
  [[nodiscard]] bool is_identity() const { return rows_ == ColorMatrix().rows_; }

 private:
  std::array<Rgb, 3> rows_ = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

/// The linear Rec. 709 value of an sRGB color 0xRRGGBB.
Rgb decode_hex_color(uint32_t color);

/// A bright Rec. 709 color that depends on the ID alone; neighboring IDs get hues far apart.
Rgb get_id_color(uint32_t id);

}  // namespace exrink
