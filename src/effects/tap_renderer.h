#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "effects/effect_renderer.h"

namespace exrink {

/// Returns the distance in whole pixels at which a shader samples, for a nominal `distance`.
int round_tap_distance(double distance);

inline constexpr std::string_view kThresholdHint =
    "Its thresholds depend on the scene's units; change clip, or use method=subpixel";

/// The base of the engine shaders that sample a 3 x 3 grid of taps, `traits.border` pixels apart.
class TapRenderer : public EffectRenderer {
 public:
  [[nodiscard]] std::vector<Input> list_inputs() const final;
  void draw_band(int band, Ink& ink) const final;

 protected:
  explicit TapRenderer(const EffectSetup& setup) : EffectRenderer(setup) {}

  /// Runs the shader on row `y`.
  virtual void shade_row(int y, const kernel::Taps& taps) const = 0;

  /// Adds a plane of `clip / depth`, which is 0 where `mask`, if present, is not shown.
  Plane<float> add_engine_depth(Pipeline& pipeline, float clip, Plane<int32_t> mask);

  /// Declares that `shade_row` samples `plane`.
  void add_input(Plane<float> plane) { planes_.push_back(plane); }

  /// Stores the three rows of `plane` that the taps of row `y` lie in.
  template <class T>
  void get_tap_rows(Plane<T> plane, int y, std::span<const T*, 3> rows) const {
    for (int i = 0; i < 3; ++i) rows[i] = plane.row(y + (i - 1) * step_);
  }

 private:
  void color_row(int y, const kernel::InkRow& row, const int32_t* owners, StyleCache& style) const;

  int step_ = selection_.settings().traits.border;
  std::vector<Plane<float>> planes_ = {selection_.depths()};
};

}  // namespace exrink
