#pragma once

// The game-engine shaders, as docs/methods.md defines them.

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

constexpr int kCenterTap = 4;

template <class T>
inline auto load_tap(const T* const rows[3], int tap, int x, int step) {
  return load(rows[tap / 3] + x + (tap % 3 - 1) * step);
}

struct Pixels {
  Ints mask;
  Ints id;
  Floats depth;
};

inline Pixels load_tap_pixels(const Taps& taps, int tap, int x) {
  return {load_tap(taps.mask, tap, x, taps.step), load_tap(taps.id, tap, x, taps.step),
          load_tap(taps.depth, tap, x, taps.step)};
}

inline Pixels select(Mask mask, const Pixels& if_true, const Pixels& if_false) {
  return {select(mask, if_true.mask, if_false.mask), select(mask, if_true.id, if_false.id),
          select(mask, if_true.depth, if_false.depth)};
}

inline Mask is_nearer(const Pixels& q, const Pixels& p) {
  return q.depth < p.depth || (q.depth == p.depth && greater_unsigned(q.id, p.id));
}

inline Mask overlaps(const Pixels& q, const Pixels& p, bool merge) {
  if (merge) return broadcast_mask(false);
  return has_bits(q.mask & p.mask, kCovered) && !equal(q.id, p.id) && is_nearer(q, p);
}

inline void engine_depth(const EngineDepth& a) {
  for (int x = 0; x < a.count; x += kLanes) {
    const Floats value = divide(Floats(a.clip), load(a.depth + x));
    store(a.result + x, a.mask == nullptr ? value : select_or_zero(has_bits(load(a.mask + x), kShown), value));
  }
}

inline void normalize_vectors(const UnitNormals& a) {
  for (int x = 0; x < a.count; x += kLanes) {
    const Floats n[3] = {load(a.normal[0] + x), load(a.normal[1] + x), load(a.normal[2] + x)};
    const Floats length = lane_sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int axis = 0; axis < 3; ++axis)
      store(a.unit[axis] + x, select_or_zero(length > Floats(0.0F), divide(n[axis], length)));
  }
}

/// Marks shown pixels that have a tap which is not covered, or which they overlap.
inline void sum_inside(const Taps& arguments, bool merge) {
  const Taps taps = arguments;
  for (int x = 0; x < taps.width; x += kLanes) {
    const Pixels p = load_tap_pixels(taps, kCenterTap, x);
    const Mask shown = has_bits(p.mask, kShown);
    Mask is_line = broadcast_mask(false);
    for (int tap = any(shown) ? 0 : 9; tap < 9; ++tap) {
      const Pixels q = load_tap_pixels(taps, tap, x);
      is_line = is_line || !has_bits(q.mask, kCovered) || overlaps(p, q, merge);
    }
    store(taps.alpha + x, select_or_zero(is_line && shown, Floats(1.0F)));
    store(taps.owner + x, Ints(kCenterTap));
  }
}

/// Marks pixels that have a shown tap, and are not covered or are overlapped by it. The highest ID owns the line.
inline void sum_outside(const Taps& arguments, bool merge) {
  const Taps taps = arguments;
  for (int x = 0; x < taps.width; x += kLanes) {
    Ints sum(0);
    for (int tap = 0; tap < 9; ++tap) sum = sum | load_tap(taps.mask, tap, x, taps.step);
    Mask is_line = broadcast_mask(false);
    if (any(has_bits(sum, kShown))) {
      const Pixels p = load_tap_pixels(taps, kCenterTap, x);
      Ints max_id(0);
      Ints owner(kCenterTap);
      for (int tap = 0; tap < 9; ++tap) {
        const Pixels q = load_tap_pixels(taps, tap, x);
        const Mask contributes = has_bits(q.mask, kShown) && (!has_bits(p.mask, kCovered) || overlaps(q, p, merge));
        const Mask is_new_owner = contributes && (!is_line || greater_unsigned(q.id, max_id));
        max_id = select(is_new_owner, q.id, max_id);
        owner = select(is_new_owner, Ints(tap), owner);
        is_line = is_line || contributes;
      }
      store(taps.owner + x, owner);
    }
    store(taps.alpha + x, select_or_zero(is_line, Floats(1.0F)));
  }
}

template <class Field>
inline Floats compute_scharr_gradient(Field f) {
  const Floats corner(3.0F);
  const Floats side(10.0F);
  const Floats gx = corner * (f(2) - f(0)) + side * (f(5) - f(3)) + corner * (f(8) - f(6));
  const Floats gy = corner * (f(6) - f(0)) + side * (f(7) - f(1)) + corner * (f(8) - f(2));
  return lane_sqrt(gx * gx + gy * gy);
}

inline void scharr(const Taps& tap_arguments, const Scharr& arguments) {
  const Taps taps = tap_arguments;
  const Scharr a = arguments;
  for (int x = 0; x < taps.width; x += kLanes) {
    Mask is_line = broadcast_mask(false);
    if (a.engine_depth[0] != nullptr) {
      is_line = compute_scharr_gradient([&](int tap) { return load_tap(a.engine_depth, tap, x, taps.step); }) >=
                Floats(a.depth_threshold);
    }
    if (a.normal[0][0] != nullptr) {
      const auto product = [&](int axis, int tap) {
        return load(a.normal[axis][1] + x) * load_tap(a.normal[axis], tap, x, taps.step);
      };
      is_line = is_line || compute_scharr_gradient([&](int tap) {
                             return product(0, tap) + product(1, tap) + product(2, tap);
                           }) >= Floats(a.normal_threshold);
    }
    if (any(is_line)) {
      Pixels nearest = load_tap_pixels(taps, kCenterTap, x);
      Ints owner(kCenterTap);
      for (int tap = 0; tap < 9; ++tap) {
        const Pixels q = load_tap_pixels(taps, tap, x);
        owner = select(is_nearer(q, nearest), Ints(tap), owner);
        nearest = select(is_nearer(q, nearest), q, nearest);
      }
      is_line = is_line && has_bits(nearest.mask, kShown);
      store(taps.owner + x, owner);
    }
    store(taps.alpha + x, select_or_zero(is_line, Floats(1.0F)));
  }
}

inline void smoothstep(const Taps& tap_arguments, const Smoothstep& arguments) {
  const Taps taps = tap_arguments;
  const Smoothstep a = arguments;
  for (int x = 0; x < taps.width; x += kLanes) {
    const Floats dx = load_tap(a.engine_depth, 5, x, taps.step) - load_tap(a.engine_depth, 3, x, taps.step);
    const Floats dy = load_tap(a.engine_depth, 7, x, taps.step) - load_tap(a.engine_depth, 1, x, taps.step);
    const Floats u = saturate(divide(lane_sqrt(dx * dx + dy * dy) - Floats(a.low), Floats(a.high - a.low)));
    store(taps.alpha + x, u * u * (Floats(3.0F) - Floats(2.0F) * u));
    if (!any(u > Floats(0.0F))) continue;
    Pixels nearest = {Ints(0), Ints(0), Floats(kInfinity)};
    Ints owner(kCenterTap);
    for (int tap = 1; tap < 9; tap += 2) {
      const Pixels q = load_tap_pixels(taps, tap, x);
      const Mask is_new_owner = has_bits(q.mask, kShown) && (!has_bits(nearest.mask, kShown) || is_nearer(q, nearest));
      owner = select(is_new_owner, Ints(tap), owner);
      nearest = select(is_new_owner, q, nearest);
    }
    store(taps.owner + x, owner);
  }
}

inline void spiral(const Spiral& arguments) {
  const Spiral a = arguments;
  const bool colored = a.ink.rgb[0] != nullptr;
  for (int x = 0; x < a.width; x += kLanes) {
    if (a.ink.touched[x / kCell] == kEmptyCell) continue;
    const auto load_spiral_pixels = [x](const SpiralTap& tap) {
      return Pixels{load(tap.mask + x), load(tap.id + x), load(tap.depth + x)};
    };
    const Pixels p = load_spiral_pixels(a.center);
    const Mask outside = !has_bits(p.mask, kShown);
    Floats weight(0.0F);
    Floats rgb[3] = {weight, weight, weight};
    for (const SpiralTap* tap = a.taps; tap != a.taps + a.tap_count; ++tap) {
      const Pixels q = load_spiral_pixels(*tap);
      const Mask contributes = has_bits(q.mask, kShown) && (outside || overlaps(q, p, a.merge));
      weight = weight + select_or_zero(contributes, Floats(tap->weight));
      for (int c = 0; colored && c < 3; ++c)
        rgb[c] = rgb[c] + select_or_zero(contributes, Floats(tap->weight) * load(tap->rgb[c] + x));
    }
    store(a.ink.alpha + x, lane_min(Floats(a.strength) * weight, Floats(1.0F)));
    for (int c = 0; colored && c < 3; ++c)
      store(a.ink.rgb[c] + x, select_or_zero(weight > Floats(0.0F), divide(rgb[c], weight)));
  }
}

}  // namespace
}  // namespace exrink::kernel
