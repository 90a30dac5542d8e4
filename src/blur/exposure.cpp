#include "blur/exposure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include "base/limits.h"
#include "base/ramp.h"

namespace exrink {
namespace {

/// A smaller circle of confusion is drawn as a square.
constexpr float kMinDiscRadius = 2;
constexpr int kMaxDiscStrips = 12;
/// The instants, or points of the lens, that show how much a blurred occluder dims a sharp point.
constexpr int kMinOcclusionSamples = 8;
constexpr std::array<Point, kMinOcclusionSamples> kLensSamples = {{{0.25F, 0},
                                                                   {-0.32F, 0.29F},
                                                                   {0.05F, -0.56F},
                                                                   {0.40F, 0.52F},
                                                                   {-0.74F, -0.13F},
                                                                   {0.70F, -0.45F},
                                                                   {-0.23F, 0.87F},
                                                                   {-0.45F, -0.86F}}};

/// A splat between pixels blurs by itself, which a short displacement must make up for.
Point compensate_interpolation(Point displacement) {
  return displacement * std::min(length(displacement) / 1.4F, 1.0F);
}

void add_box(SplatBuffer& buffer, Point center, Point size, float weight, const float* values) {
  buffer.add({center - size * 0.5F, center + size * 0.5F}, weight / (size.x * size.y), values);
}

}  // namespace

float compute_splat_size(float variance) {
  return variance < 2.0F / 3 ? 1 / (1 - variance) : std::sqrt(12 * variance + 1);
}

Trajectory compute_trajectory(const Camera& camera, const Surface& surface) {
  // The parabola through the previous, the current and the next position.
  const float time = camera.shutter / 2;
  const Point linear = (surface.incoming + surface.outgoing) * (time / 2);
  const Point quadratic = (surface.outgoing - surface.incoming) * (time * std::min(time, 1.0F) / 2);
  Trajectory trajectory{quadratic - linear, quadratic + linear,
                        std::max(camera.defocus / 2 * (1 - camera.focus_distance * surface.inverse_depth), -1e6F),
                        surface.inverse_depth};
  if (const float extent = trajectory.get_extent(); extent > limits::kBlurRadius) {
    const float scale = limits::kBlurRadius / extent;
    trajectory = {trajectory.start * scale, trajectory.end * scale, trajectory.radius * scale, surface.inverse_depth};
  }
  return trajectory;
}

Exposure::Exposure(const Camera& camera, const GBuffer& gbuffer, const SurfaceSampler& surfaces, int band)
    : camera_(camera),
      surfaces_(surfaces),
      depth_model_(gbuffer.surfaces.depth_model != nullptr ? gbuffer.surfaces.depth_model->at(band)
                                                           : kernel::DepthModel{}),
      column_scale_(1 / gbuffer.pixel_aspect_ratio) {}

/// Each candidate's trajectory says where a surface must be now to cover the point then.
bool Exposure::is_occluded(const ExposedPoint& point, const Occluders& occluders, float time, Point lens) const {
  // In pixel widths. The margin keeps a rotating surface from covering its own silhouette.
  constexpr float kMinGap = 4;
  constexpr float kGapPerPixel = 2;
  const float own = point.trajectory.inverse_depth;
  const float footprint = own * (depth_model_.perspective + depth_model_.orthographic * own);
  lens.x *= column_scale_;
  const Point target = point.position + point.trajectory.get_displacement(time, lens);
  const auto is_covered_by = [&](const Trajectory& candidate) {
    if (candidate.inverse_depth <= own) return false;
    const Point origin = target - candidate.get_displacement(time, lens);
    const float distance = length(origin - point.position);
    if (distance < 1.5F ||
        surfaces_.sample_inverse_depth(origin) <= own + footprint * (kMinGap + kGapPerPixel * distance))
      return false;
    const Point arrival =
        origin + compute_trajectory(camera_, surfaces_.sample_surface(origin)).get_displacement(time, lens);
    return length(arrival - target) < 0.5F * distance;
  };
  return std::ranges::any_of(occluders, is_covered_by) ||
         (surfaces_.sample_inverse_depth(target) > own &&
          is_covered_by(compute_trajectory(camera_, surfaces_.sample_surface(target))));
}

bool Exposure::may_be_occluded(const ExposedPoint& point, const Occluders& occluders) const {
  if (occluders[0].inverse_depth <= point.trajectory.inverse_depth) return false;
  const auto is_covered_at = [&](float time) {
    return camera_.defocus > 0
               ? std::ranges::any_of(std::array<Point, 4>{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}},
                                     [&](Point lens) { return is_occluded(point, occluders, time, lens); })
               : is_occluded(point, occluders, time, {});
  };
  return camera_.shutter > 0 ? std::ranges::any_of(std::array{-1.0F, 1.0F, -0.4F, 0.4F}, is_covered_at)
                             : is_covered_at(0);
}

float Exposure::measure_visibility(const Instant& instant) const {
  if (instant.occluders == nullptr) return 1;
  const auto is_visible = [&](Point lens) {
    return !is_occluded(instant.point, *instant.occluders, instant.time, lens);
  };
  if (camera_.defocus == 0) return is_visible({}) ? 1 : 0;
  return static_cast<float>(std::ranges::count_if(kLensSamples, is_visible)) / kMinOcclusionSamples;
}

/// Draws the disc as horizontal strips, each cut where an occluder begins.
void Exposure::splat_disc(const Instant& instant, float radius, SplatBuffer& buffer) const {
  constexpr int kProbeCount = 3;
  constexpr int kBisectionCount = 3;
  // Entry n has the half widths of n strips of the unit disc, scaled so that they have its area.
  static const auto kHalfWidths = [] {
    std::array<std::array<float, kMaxDiscStrips>, kMaxDiscStrips + 1> table{};
    for (size_t count = 1; count < table.size(); ++count) {
      float sum = 0;
      for (size_t i = 0; i < count; ++i) {
        const float height = static_cast<float>(2 * i + 1) / static_cast<float>(count) - 1;
        sum += table[count][i] = std::sqrt(1 - height * height);
      }
      for (float& half_width : table[count])
        half_width *= std::numbers::pi_v<float> / 4 * static_cast<float>(count) / sum;
    }
    return table;
  }();
  const ExposedPoint& point = instant.point;
  const Point center = point.position + point.trajectory.get_displacement(instant.time, {});
  const int strip_count = std::clamp(static_cast<int>(radius) + 1, 3, kMaxDiscStrips);
  const float half_height = 1 / static_cast<float>(strip_count);
  const float density = instant.weight / (std::numbers::pi_v<float> * radius * radius * column_scale_);
  const float sign = point.trajectory.radius < 0 ? -1 : 1;
  for (int strip = 0; strip < strip_count; ++strip) {
    const float middle = static_cast<float>(2 * strip + 1) * half_height - 1;
    const float top = center.y + radius * (middle - half_height);
    const float bottom = center.y + radius * (middle + half_height);
    if (bottom + 0.5F < static_cast<float>(buffer.rows().begin) || top + 0.5F > static_cast<float>(buffer.rows().end))
      continue;
    const auto add_run = [&](float from, float to) {
      buffer.add({{center.x + from * radius * column_scale_, top}, {center.x + to * radius * column_scale_, bottom}},
                 density, instant.values);
    };
    const float half_width = kHalfWidths[strip_count][strip];
    if (instant.occluders == nullptr) {
      add_run(-half_width, half_width);
      continue;
    }
    const auto is_visible = [&](float offset) {
      return !is_occluded(point, *instant.occluders, instant.time, Point{offset, middle} * sign);
    };
    float run_start = -half_width;
    bool was_visible = is_visible(run_start);
    for (int probe = 1; probe <= kProbeCount; ++probe) {
      float step = 2 * half_width / kProbeCount;
      float offset = static_cast<float>(probe) * step - half_width;
      if (is_visible(offset) == was_visible) continue;
      offset -= step /= 2;
      for (int i = 0; i < kBisectionCount; ++i)
        offset += (step /= 2) * (is_visible(offset) == was_visible ? 1.0F : -1.0F);
      if (was_visible) add_run(run_start, offset);
      run_start = offset;
      was_visible = !was_visible;
    }
    if (was_visible) add_run(run_start, half_width);
  }
}

void Exposure::splat_point(const ExposedPoint& point, const Occluders* occluders, const float* values,
                           SplatBuffer& buffer) const {
  const float radius = std::abs(point.trajectory.radius);
  const float variance = (radius * radius + (point.size * point.size - 1) / 3) / 4;
  const bool is_disc = radius >= kMinDiscRadius;
  const float size = radius > 0 ? compute_splat_size(variance) : point.size;
  const int half_count = camera_.shutter > 0 ? 2 : 1;
  for (int half = 0; half < half_count; ++half) {
    const Point path = compensate_interpolation(half == 0 ? point.trajectory.start : point.trajectory.end);
    // Long paths get long steps, which their boxes fill.
    const float extent = std::max(std::abs(path.x), std::abs(path.y));
    const float max_step = std::max({size, std::sqrt(extent) * 0.75F}) * (is_disc ? 0.6F : 1);
    const int count = std::max(static_cast<int>(extent / max_step) + 1,
                               occluders != nullptr && half_count > 1 ? kMinOcclusionSamples / (is_disc ? 4 : 2) : 1);
    const Point step = path * (1 / static_cast<float>(count));

    const Point box{std::max(std::abs(step.x), size), std::max(std::abs(step.y), size)};
    for (int i = 0; i < count; ++i) {
      const float fraction = (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
      const Instant instant{point, occluders, half == 0 ? -fraction : fraction,
                            1 / static_cast<float>(count * half_count), values};
      const Point center = point.position + path * fraction;
      if (is_disc) {
        splat_disc(instant, 2 * std::sqrt(variance), buffer);
      } else if (center.y + box.y / 2 + 0.5F > static_cast<float>(buffer.rows().begin) &&
                 center.y - box.y / 2 + 0.5F < static_cast<float>(buffer.rows().end)) {
        add_box(buffer, center, box, instant.weight * measure_visibility(instant), values);
      }
    }
  }
}

}  // namespace exrink
