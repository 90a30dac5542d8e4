#pragma once

#include "simd/halves.h"
#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

inline void mark_touched(const InkRow& ink, int width) {
  for (int cell = 0; cell < count_cells(width); ++cell) {
    Mask inked = broadcast_mask(false);
    for (int x = cell * kCell; x < (cell + 1) * kCell && x < width; x += kLanes)
      inked = inked || load(ink.alpha + x) > Floats(0.0F);
    ink.touched[cell] = any(inked) ? kInkedCell : kEmptyCell;
  }
}

inline void blend_layer(const Layer& layer, int x, Floats rgba[4]) {
  const Floats alpha = load(layer.ink.alpha + x) * Floats(layer.opacity);
  const Floats transmittance = Floats(1.0F) - alpha;
  Floats max_ink(0.0F);
  for (int c = 0; c < (layer.mix == Mix::over ? 4 : 3); ++c) {
    const Floats ink =
        c == 3 ? alpha : alpha * (layer.ink.rgb[0] == nullptr ? Floats(layer.rgb[c]) : load(layer.ink.rgb[c] + x));
    // Opaque ink must replace an infinite pixel too, and infinity times 0 would be NaN.
    const Floats mixed = layer.mix == Mix::over
                             ? ink + select_or_zero(transmittance > Floats(0.0F), transmittance * rgba[c])
                         : layer.mix == Mix::multiply ? rgba[c] * (transmittance + ink)
                                                      : rgba[c] + ink;
    rgba[c] = select(alpha > Floats(0.0F), mixed, rgba[c]);
    max_ink = lane_max(max_ink, ink);
  }
  if (layer.mix == Mix::add_with_alpha)
    rgba[3] = select(alpha > Floats(0.0F), lane_min(rgba[3] + max_ink, Floats(1.0F)), rgba[3]);
}

inline void composite(const Composite& arguments) {
  const Composite a = arguments;
  const Layer* const end = a.layers + a.layer_count;
  for (int cell = 0; cell < count_cells(a.width); ++cell) {
    const Layer* first = a.layers;
    while (first != end && first->ink.touched[cell] == kEmptyCell) ++first;
    if (first == end) continue;
    for (int x = cell * kCell; x < (cell + 1) * kCell && x < a.width; x += kLanes) {
      Floats rgba[4];
      for (int c = 0; c < 4; ++c) rgba[c] = load_pixels(a.rgba[c], a.type, x);
      for (const Layer* layer = first; layer != end; ++layer) {
        if (layer->ink.touched[cell] != kEmptyCell) blend_layer(*layer, x, rgba);
      }
      for (int c = 0; c < 4; ++c) store_pixels(a.rgba[c], a.type, x, rgba[c]);
    }
  }
}

}  // namespace
}  // namespace exrink::kernel
