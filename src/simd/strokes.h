#pragma once

#include "simd/lanes.h"

namespace exrink::kernel {
namespace {

constexpr float kHalfDiagonal = 0.7072F;

inline float scalar_min(float a, float b) { return a < b ? a : b; }
inline float scalar_max(float a, float b) { return a > b ? a : b; }

/// The exact fraction of a pixel on one side of a straight line. With a linear ramp, the coverage of a thin diagonal
/// line would vary by 15% with its position.
class HalfPlane {
 public:
  /// `width` and `height` are those of a pixel, projected onto the line's normal.
  HalfPlane(float width, float height)
      : major_(scalar_max(width, height)),
        minor_(scalar_max(scalar_min(width, height), 1e-4F)),
        inverse_major_(1 / major_),
        corner_scale_(0.5F / (major_ * minor_)) {}

  /// `inset` is the signed distance from the line to the pixel's center, positive inside.
  Floats operator()(Floats inset) const {
    const Floats cut = lane_max(Floats(0.5F * (major_ + minor_)) - lane_abs(inset), Floats(0.0F));
    const Floats area = select(cut < Floats(minor_), cut * cut * Floats(corner_scale_),
                               (cut - Floats(0.5F * minor_)) * Floats(inverse_major_));
    return select(inset > Floats(0.0F), Floats(1.0F) - area, area);
  }

 private:
  float major_;
  float minor_;
  float inverse_major_;
  float corner_scale_;
};

struct ColumnRange {
  int left;
  int right;  ///< Inclusive.
};

/// Rasterizes one stroke. A pixel keeps the maximum coverage of all strokes, and takes the color of the last.
class StrokeRasterizer {
 public:
  StrokeRasterizer(const StrokeTarget& target, const Stroke& stroke)
      : target_(target),
        stroke_(stroke),
        dx_(stroke.x[1] - stroke.x[0]),
        dy_(stroke.y[1] - stroke.y[0]),
        length_(scalar_max(__builtin_sqrtf(dx_ * dx_ + dy_ * dy_), kMinLength)),
        unit_x_(length_ > kMinLength ? dx_ / length_ : 1),
        unit_y_(length_ > kMinLength ? dy_ / length_ : 0),
        radius_slope_((stroke.radius[1] - stroke.radius[0]) / length_),
        half_diagonal_(kHalfDiagonal * scalar_max(target.pixel_aspect_ratio, 1)),
        extent_(scalar_max(stroke.radius[0], stroke.radius[1]) + half_diagonal_),
        is_thin_(scalar_min(stroke.radius[0], stroke.radius[1]) <
                 (target.profile == Profile::centered ? 1 : 2) * half_diagonal_),
        half_plane_area_(__builtin_fabsf(unit_y_) * target.pixel_aspect_ratio, __builtin_fabsf(unit_x_)) {}

  /// Skips the solid cells, and marks those that become solid.
  void rasterize_cells() const {
    for_each_row([&](const StrokeRow& row, int y, int left, int right) {
      for (int cell = left / kCell; cell * kCell <= right; ++cell) {
        if (row.ink.touched[cell] != kSolidCell) rasterize_cell(row, cell, y, left, right);
      }
    });
  }

  /// Gives the pixels of `rasterize_cells` if solid cells need not be skipped. For a narrow stroke, one unaligned
  /// vector in each row usually suffices.
  void rasterize() const {
    constexpr float kMaxNarrowExtent = 6;
    if (extent_ > kMaxNarrowExtent || target_.rows[0].ink.source[0] != nullptr) return rasterize_cells();
    for_each_row([&](const StrokeRow& row, int y, int left, int right) {
      for (int cell = left / kCell; cell * kCell <= right; ++cell) initialize_cell(row.ink, cell);
      // The lanes beyond `right` may lie in an empty cell, whose values nothing reads.
      for (int x = left; x <= right; x += kLanes) blend_pixels(row, x, y);
    });
  }

 private:
  static constexpr float kMinLength = 1e-4F;

  /// Calls `visit(row, y, left, right)` for each row, in which the stroke covers at most the columns `left` to `right`.
  template <class Visit>
  void for_each_row(Visit visit) const {
    constexpr float kMaxBoxWidth = 7;
    const float top = scalar_min(stroke_.y[0], stroke_.y[1]);
    const float bottom = scalar_max(stroke_.y[0], stroke_.y[1]);
    const auto to_columns = [&](float first_x, float second_x, float margin) {
      const float columns_per_unit = 1 / target_.pixel_aspect_ratio;
      const auto last = static_cast<float>(target_.width - 1);
      const float left = (scalar_min(first_x, second_x) - margin) * columns_per_unit + 1;
      const float right = (scalar_max(first_x, second_x) + margin) * columns_per_unit;
      return ColumnRange{static_cast<int>(scalar_min(scalar_max(left, 0), last + 1)),
                         static_cast<int>(scalar_min(scalar_max(right + 1, 0), last + 1)) - 1};
    };
    ColumnRange columns = to_columns(stroke_.x[0], stroke_.x[1], extent_);
    const bool is_small = __builtin_fabsf(dx_) + 2 * extent_ < kMaxBoxWidth;
    const int first = static_cast<int>(scalar_max(top - extent_ + 1, static_cast<float>(target_.first_row)));
    for (int y = first; y < target_.end_row && static_cast<float>(y) < bottom + extent_; ++y) {
      if (!is_small) {
        // Only the part of the segment within `extent_` of this row can cover it, and only with a chord of its discs.
        const float inverse_dy = __builtin_fabsf(dy_) > kMinLength ? 1 / dy_ : 1 / kMinLength;
        const auto get_x = [&](float offset) {
          return stroke_.x[0] +
                 dx_ * scalar_min(scalar_max((static_cast<float>(y) + offset - stroke_.y[0]) * inverse_dy, 0), 1);
        };
        const float gap = scalar_max(scalar_max(top - static_cast<float>(y), static_cast<float>(y) - bottom), 0);
        columns =
            to_columns(get_x(-extent_), get_x(extent_), __builtin_sqrtf(scalar_max(extent_ * extent_ - gap * gap, 0)));
      }
      if (columns.left <= columns.right) visit(target_.rows[y - target_.first_row], y, columns.left, columns.right);
    }
  }

  [[nodiscard]] Floats evaluate_profile(Floats distance, Floats radius, Mask on_owner) const {
    if (target_.profile == Profile::centered) {
      return is_thin_ ? half_plane_area_(radius - distance) - half_plane_area_(-radius - distance)
                      : half_plane_area_(radius - distance);
    }
    if (target_.profile == Profile::boundary) return half_plane_area_(-distance);
    if (target_.profile == Profile::inner_boundary)
      return select_or_zero(on_owner, Floats(2.0F) * half_plane_area_(-distance));
    // Ink that only abutted an anti-aliased edge would leave a quarter of the background visible. So the fraction of a
    // pixel beyond the line is doubled, except for strokes under a pixel wide, which that would widen.
    const Mask beyond = target_.profile == Profile::outside ? on_owner : !on_owner;
    const Floats area = half_plane_area_(select(beyond, -distance, radius - distance));
    const Floats overlapped = select(beyond, area * (Floats(1.0F) + saturate(radius + radius - Floats(1.0F))), area);
    return is_thin_ ? lane_min(overlapped, Floats(2.0F) * half_plane_area_(Floats(0.5F) * radius) - Floats(1.0F))
                    : overlapped;
  }

  /// The position of a vector of pixels, along and across the stroke.
  struct Coordinates {
    Floats along;
    Floats across;
  };

  [[nodiscard]] Coordinates project_pixels(int x, int y) const {
    const Floats px = get_column_indices(x) * Floats(target_.pixel_aspect_ratio) - Floats(stroke_.x[0]);
    const float py = static_cast<float>(y) - stroke_.y[0];
    return {px * Floats(unit_x_) + Floats(py * unit_y_), px * Floats(unit_y_) - Floats(py * unit_x_)};
  }

  void store_source(const InkRow& ink, int x, int y, Mask lanes) const {
    const Floats along = lane_clamp(project_pixels(x, y).along, 0.0F, length_);
    const Floats column = (along * unit_x_ + (stroke_.x[0] - stroke_.shift[0])) * (1 / target_.pixel_aspect_ratio);
    store(ink.source[0] + x, select(lanes, column, load(ink.source[0] + x)));
    store(ink.source[1] + x,
          select(lanes, along * unit_y_ + (stroke_.y[0] - stroke_.shift[1]), load(ink.source[1] + x)));
  }

  /// Interpolates the brush, which repeats along the stroke and spans its width.
  [[nodiscard]] Floats sample_brush(Coordinates at, Floats radius) const {
    const BrushTexture& brush = target_.brush;
    const Floats phase = at.along * ((stroke_.brush_phase[1] - stroke_.brush_phase[0]) / length_) +
                         (stroke_.brush_phase[0] - __builtin_floorf(stroke_.brush_phase[0]));
    const Floats bounded = lane_clamp(phase, -1000.0F, 1000.0F);
    const Floats fraction = bounded - to_floats(to_ints(bounded));
    const Floats column =
        select(fraction < Floats(0.0F), fraction + 1.0F, fraction) * static_cast<float>(brush.column_count);
    const auto row_count = static_cast<float>(brush.row_count);
    const Floats row =
        lane_clamp((Floats(0.5F) - divide(at.across, radius + radius + 1e-3F)) * row_count - 0.5F, 0.0F, row_count - 1);
    const int stride = brush.column_count + 2;
    const Lanes<int32_t> indices(
        to_ints(to_floats(to_ints(row)) * static_cast<float>(stride) + to_floats(to_ints(column))));
    const auto interpolate_row = [&](int offset) {
      float texels[2][kLanes];
      for (int lane = 0; lane < kLanes; ++lane) {
        texels[0][lane] = brush.texels[indices.values[lane] + offset];
        texels[1][lane] = brush.texels[indices.values[lane] + offset + 1];
      }
      return load(texels[0]) + (load(texels[1]) - load(texels[0])) * (column - to_floats(to_ints(column)));
    };
    const Floats upper = interpolate_row(0);
    return upper + (interpolate_row(stride) - upper) * (row - to_floats(to_ints(row)));
  }

  [[nodiscard]] Mask is_on_owner(const StrokeRow& row, int x) const {
    if (row.mask == nullptr || target_.object_bit == 0) return broadcast_mask(false);
    const Mask is_object = has_bits(load(row.mask + x), target_.object_bit);
    return target_.merge ? is_object : is_object && equal(load(row.id + x), broadcast_id(stroke_.owner));
  }

  /// Whether an occluder hides the stroke from pixels that are at most `distance` from it.
  [[nodiscard]] Mask is_hidden(const StrokeRow& row, int x, Floats distance, Mask on_owner) const {
    const Mask nearer = load(row.occluder + x) >
                        Floats(1.02F * stroke_.inverse_depth) + Floats(stroke_.slope) * (distance + Floats(2.0F));
    return nearer && !on_owner && has_bits(load(row.mask + x), target_.occluder_bit);
  }

  [[nodiscard]] Floats compute_coverage(const StrokeRow& row, int x, int y) const {
    const auto [along, across] = project_pixels(x, y);
    const Floats nearest = lane_min(lane_max(along, Floats(0.0F)), Floats(length_));
    const Floats distance = lane_sqrt(across * across + (along - nearest) * (along - nearest));
    const Floats radius = Floats(stroke_.radius[0]) + nearest * Floats(radius_slope_);

    const Mask on_owner = is_on_owner(row, x);
    Floats result = evaluate_profile(distance, radius, on_owner);
    if (scalar_min(stroke_.butt[0], stroke_.butt[1]) < extent_) {
      result = result *
               half_plane_area_(lane_min(along + Floats(stroke_.butt[0]), Floats(length_ + stroke_.butt[1]) - along));
    }
    if (target_.brush.texels != nullptr && any(result > Floats(0.0F)))
      result = result * sample_brush({along, across}, radius);
    return row.occluder == nullptr ? result : select_or_zero(!is_hidden(row, x, distance, on_owner), result);
  }

  /// Returns the pixels' new alpha.
  Floats blend_pixels(const StrokeRow& row, int x, int y) const {  // NOLINT(modernize-use-nodiscard)
    const Floats added = compute_coverage(row, x, y) * Floats(stroke_.opacity);
    const Floats alpha = lane_max(added, load(row.ink.alpha + x));
    store(row.ink.alpha + x, alpha);
    if (row.ink.source[0] != nullptr) store_source(row.ink, x, y, added >= alpha);
    if (row.ink.rgb[0] == nullptr) return alpha;
    const Floats fraction = select_or_zero(added > Floats(0.0F), divide(added, alpha));
    for (int c = 0; c < 3; ++c) {
      store(row.ink.rgb[c] + x,
            load(row.ink.rgb[c] + x) * (Floats(1.0F) - fraction) + Floats(stroke_.rgb[c]) * fraction);
    }
    return alpha;
  }

  /// Returns the pixels at which the coverage is 0 wherever exactly the stroke lies, without computing it.
  [[nodiscard]] Mask is_masked(const StrokeRow& row, int x, int y) const {
    const Mask on_owner = is_on_owner(row, x);
    const Mask hidden = row.occluder != nullptr ? is_hidden(row, x, extent_, on_owner) : broadcast_mask(false);
    if (target_.profile != Profile::outside && target_.profile != Profile::inside) return hidden;
    const auto [along, across] = project_pixels(x, y);
    const Mask is_far = lane_max(lane_abs(across), lane_max(-along, along - length_)) > half_diagonal_;
    return hidden || (is_far && (target_.profile == Profile::outside ? on_owner : !on_owner));
  }

  /// The stroke covers nothing outside the columns `left` to `right`.
  void rasterize_cell(const StrokeRow& row, int cell, int y, int left, int right) const {
    initialize_cell(row.ink, cell);
    const bool is_unordered = row.ink.rgb[0] == nullptr && row.ink.source[0] == nullptr;
    bool solid = is_unordered;
    for (int x = cell * kCell; x < (cell + 1) * kCell; x += kLanes) {
      Floats alpha = load(row.ink.alpha + x);
      const auto may_change = [&] {
        if (x + kLanes < left || x > right + 1) return false;
        const Mask is_open = alpha < (is_unordered ? stroke_.opacity : kInfinity);
        return any(row.mask != nullptr ? is_open && !is_masked(row, x, y) : is_open);
      };
      if (row.ink.source[0] != nullptr || may_change()) alpha = blend_pixels(row, x, y);
      solid = solid && !any(alpha < Floats(1.0F));
    }
    if (solid) row.ink.touched[cell] = kSolidCell;
  }

  StrokeTarget target_;
  Stroke stroke_;
  float dx_;
  float dy_;
  float length_;
  float unit_x_;
  float unit_y_;
  float radius_slope_;
  float half_diagonal_;
  float extent_;
  bool is_thin_;
  HalfPlane half_plane_area_;
};

[[gnu::flatten]] inline void draw_culled_stroke(const StrokeTarget& target, const Stroke& stroke) {
  StrokeRasterizer(target, stroke).rasterize_cells();
}

[[gnu::flatten]] inline void draw_strokes(const StrokeTarget& target, const Stroke* const* strokes, size_t count) {
  constexpr size_t kPrefetchDistance = 4;
  const StrokeTarget copy = target;
  for (size_t i = 0; i < count; ++i) {
    if (i + kPrefetchDistance < count) __builtin_prefetch(strokes[i + kPrefetchDistance]);
    StrokeRasterizer(copy, *strokes[i]).rasterize();
  }
}

inline void hatch(const InkRow& ink, int width, const Hatch& stripes) {
  const Floats period(stripes.period);
  for (int x = 0; x < width; x += kLanes) {
    if (ink.touched[x / kCell] == kEmptyCell) continue;
    const Floats phase =
        lane_abs(divide(Floats(stripes.start) + get_column_indices(x) * Floats(stripes.per_pixel), period));
    const Floats center_distance = lane_abs(phase - to_floats(to_ints(phase)) - Floats(0.5F)) * period;
    store(ink.alpha + x, load(ink.alpha + x) * saturate(center_distance - Floats(0.25F) * period + Floats(0.5F)));
  }
}

}  // namespace
}  // namespace exrink::kernel
