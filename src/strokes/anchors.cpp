#include "strokes/anchors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

namespace exrink {
namespace {

/// How many rows from its edgel the position of a vertex is read at most.
constexpr int kMaxAnchorRows = 8;

Position interpolate_position(const GBuffer& gbuffer, Point point) {
  constexpr float kMaxCoordinate = 1e9F;
  const float column =
      std::clamp(point.x / gbuffer.pixel_aspect_ratio, 0.0F, static_cast<float>(gbuffer.canvas.width - 1));
  const float row = std::clamp(point.y, 0.0F, static_cast<float>(gbuffer.canvas.height - 1));
  const int x = gbuffer.frame.x0 + static_cast<int>(column);
  const int y = gbuffer.frame.y0 + static_cast<int>(row);
  Position position;
  for (auto [value, channel] : std::views::zip(position, gbuffer.anchor)) {
    const auto read_row = [&](int line) {
      const float left = channel->get_value(x, line);
      return left + (channel->get_value(x + 1, line) - left) * (column - std::floor(column));
    };
    const float upper = read_row(y);
    value = upper + (read_row(y + 1) - upper) * (row - std::floor(row));
    if (!(std::abs(value) < kMaxCoordinate)) value = 0;
  }
  return position;
}

}  // namespace

std::vector<Input> list_anchor_inputs(const GBuffer& gbuffer) {
  const Border border = Border::uniform(kMaxLinkRows + kMaxAnchorRows + 2);
  return {{gbuffer.anchor[0], border}, {gbuffer.anchor[1], border}, {gbuffer.anchor[2], border}};
}

Anchor sample_anchor(const GBuffer& gbuffer, const ContourPoint& point, const StrokeVertex& vertex) {
  // Beyond the pixel filter, which mixes the positions of both sides of a silhouette.
  constexpr float kInset = 2.5F;
  Point inward = perpendicular(normalize({point.tangent.x * gbuffer.pixel_aspect_ratio, point.tangent.y}));
  if (dot(inward, vertex.outward) > 0) inward = inward * -1;
  Point position = vertex.at + inward * (vertex.is_occluding ? kInset : 0);
  position.y = std::clamp(position.y, static_cast<float>(point.edgel->y - kMaxAnchorRows),
                          static_cast<float>(point.edgel->y + kMaxAnchorRows));
  Anchor anchor{interpolate_position(gbuffer, position), interpolate_position(gbuffer, position + inward)};
  for (size_t axis = 0; axis < 3; ++axis) anchor.lateral_change[axis] -= anchor.position[axis];
  return anchor;
}

uint32_t hash_lattice_point(std::array<int64_t, 3> point, uint32_t seed) {
  uint32_t bits = static_cast<uint32_t>(point[0]) * 0x9e3779b1U ^ static_cast<uint32_t>(point[1]) * 0x85ebca77U ^
                  static_cast<uint32_t>(point[2]) * 0x27d4eb2fU ^ (seed + 1) * 0xc2b2ae3dU;
  bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
  bits = (bits ^ bits >> 13U) * 0x297a2d39U;
  return bits ^ bits >> 16U;
}

AnchorScales::AnchorScales(const GBuffer& gbuffer, std::span<const Curve> curves) {
  constexpr size_t kStride = 4;
  if (gbuffer.anchor[0] == nullptr) return;
  if (gbuffer.geometry.depth_model != nullptr) depth_model_ = gbuffer.geometry.depth_model->at(0);
  for (const Curve& curve : curves) {
    Scale& scale = scales_[curve.vertices[0].owner];
    Position previous = curve.vertices[0].anchor->position;
    for (size_t i = kStride; i < curve.vertices.size(); i += kStride) {
      const Position next = curve.vertices[i].anchor->position;
      const float speed = std::hypot(next[0] - previous[0], next[1] - previous[1], next[2] - previous[2]) /
                          length(curve.vertices[i].at - curve.vertices[i - kStride].at);
      previous = next;
      if (!std::isnormal(speed)) continue;
      scale.position_levels += std::log2(speed);
      ++scale.position_count;
      if (const std::optional<float> level = find_depth_level(curve.vertices[i])) {
        scale.depth_levels += *level;
        ++scale.depth_count;
      }
    }
  }
}

std::optional<float> AnchorScales::find_depth_level(const StrokeVertex& vertex) const {
  if (vertex.inverse_depth <= kernel::kUnsampledDepth) return std::nullopt;
  const float size = depth_model_.perspective / vertex.inverse_depth + depth_model_.orthographic;
  return std::isnormal(size) ? std::optional(std::log2(size)) : std::nullopt;
}

std::vector<Anchor> AnchorScales::list_anchors(const Curve& curve) const {
  const auto found = scales_.find(curve.vertices[0].owner);
  if (found == scales_.end() || found->second.position_count == 0) return {};
  const Scale& scale = found->second;
  std::vector<Anchor> anchors;
  anchors.reserve(curve.vertices.size());
  for (size_t i = 0; i < curve.vertices.size(); ++i) {
    const std::optional<float> level = scale.depth_count > 0 ? find_depth_level(curve.vertices[i]) : std::nullopt;
    anchors.emplace_back(*curve.vertices[i].anchor).pixel_level = static_cast<float>(
        scale.position_levels / scale.position_count + (level ? *level - scale.depth_levels / scale.depth_count : 0));
  }
  return anchors;
}

}  // namespace exrink
