#pragma once

// Each lane holds a pair of neighboring pixels, at the steps 0 and 1 of a horizontal or vertical line. Interval `i` of
// that line lies between the steps `i` and `i + 1`, so the pair's own is interval 0.

#include "simd/edge_arguments.h"
#include "simd/vectors.h"

namespace exrink::kernel {
namespace {

/// Loads the pixels around one vector of pairs. A pass that the frame lacks reads as 0.
template <bool kDown>
class PairReader {
 public:
  PairReader(const FindEdgels& arguments, int x) : arguments_(arguments), x_(x) {}

  [[nodiscard]] const FindEdgels& arguments() const { return arguments_; }
  [[nodiscard]] bool has_depth() const { return arguments_.inverse_depth != nullptr; }
  [[nodiscard]] bool has_normals() const { return arguments_.normal[0] != nullptr; }

  template <class T>
  [[nodiscard]] auto read(RowWindow<T> rows, int step, int lateral_offset = 0) const {
    return kDown ? load(rows[step] + x_ + lateral_offset) : load(rows[lateral_offset] + x_ + step);
  }
  [[nodiscard]] Floats read_depth(int step, int lateral_offset = 0) const {
    return has_depth() ? read(arguments_.inverse_depth, step, lateral_offset) : Floats(0.0F);
  }
  [[nodiscard]] Floats read_min_step() const { return read_threshold(arguments_.min_steps, arguments_.min_step); }
  [[nodiscard]] Floats read_min_crease() const { return read_threshold(arguments_.min_creases, arguments_.min_crease); }
  /// Requires `has_normals`.
  [[nodiscard]] Vectors read_normal(int step, int lateral_offset = 0) const {
    const auto& axes = arguments_.normal;
    return {read(axes[0], step, lateral_offset), read(axes[1], step, lateral_offset),
            read(axes[2], step, lateral_offset)};
  }
  [[nodiscard]] Ints read_object(int step) const {
    return arguments_.objects.id != nullptr ? read(arguments_.objects.id, step) : Ints(0);
  }
  [[nodiscard]] Floats read_object_coverage(int step) const {
    return arguments_.objects.coverage != nullptr ? read(arguments_.objects.coverage, step) : Floats(1.0F);
  }
  [[nodiscard]] Mask is_border(const LabelRows& labels, int interval) const {
    if (labels.id == nullptr) return broadcast_mask(false);
    return !equal(read(labels.id, interval), read(labels.id, interval + 1));
  }
  [[nodiscard]] Mask is_object_border(int interval) const { return is_border(arguments_.objects, interval); }

  /// Requires `FindEdgels::mask`.
  [[nodiscard]] Mask has_mask_bit(int step) const { return has_bits(read(arguments_.mask, step), arguments_.mask_bit); }

  /// Whether the pixel is on a surface whose depth is unknown.
  [[nodiscard]] Mask is_unsampled(int step) const { return read_depth(step) == Floats(kUnsampledDepth); }
  [[nodiscard]] Mask is_background_border(int interval) const {
    return logical_xor(is_background(interval), is_background(interval + 1));
  }
  [[nodiscard]] Mask is_background(int step) const {
    if (has_depth()) return read_depth(step) == Floats(0.0F);
    if (!has_normals()) return equal(read_object(step), Ints(0));
    // Opposite normals cancel too, but only where they mix.
    const Floats before = square(read_normal(step - 2));
    const Floats own = square(read_normal(step));
    const Floats after = square(read_normal(step + 2));
    return own < 0.25F && lane_min(own, lane_min(before, after)) < 1e-3F;
  }

 private:
  [[nodiscard]] Floats read_threshold(RowWindow<float> rows, float uniform) const {
    return rows != nullptr ? lane_min(read(rows, 0), read(rows, 1)) : Floats(uniform);
  }

  const FindEdgels& arguments_;
  int x_;
};

/// Returns the width of a pixel at the inverse depth `w`, as a difference in inverse depth.
inline Floats compute_footprint(const DepthModel& model, Floats w) {
  return w * (w * model.orthographic + model.perspective);
}

/// Returns the error that storage adds to a difference of inverse depths near `w`.
inline Floats compute_quantization(const DepthModel& model, Floats w) {
  return w * (w * model.depth_step + model.relative_step) + model.inverse_step;
}

/// Returns the value nearer to 0, or 0 if their signs differ.
inline Floats minmod(Floats a, Floats b) { return lane_clamp(0.0F, lane_min(a, b), lane_max(a, b)); }

/// Returns the signed distance from the range between `a` and `b` to `value`.
inline Floats measure_excess(Floats value, Floats a, Floats b) {
  return value - lane_clamp(value, lane_min(a, b), lane_max(a, b));
}

}  // namespace
}  // namespace exrink::kernel
