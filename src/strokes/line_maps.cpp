#include "strokes/line_maps.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>
#include "base/ramp.h"

namespace exrink {

std::pair<int, int> find_inner_pixel(const Selection& selection, const Edgel& edgel, int step) {
  const Canvas canvas = selection.gbuffer().canvas;
  const auto get_pixel = [&](int index) {
    return std::pair(std::clamp(edgel.x_at(index), 0, canvas.width - 1),
                     std::clamp(edgel.y_at(index), 0, canvas.height - 1));
  };
  const auto get_label = [&](int index) {
    return selection.labels().row(get_pixel(index).second)[get_pixel(index).first];
  };
  const int inner = step + (step > 0 ? 1 : -1);
  return get_pixel(get_label(inner) == get_label(step) ? inner : step);
}

Rgb sample_color(const GBuffer& gbuffer, const RgbaRows& rgba, std::pair<int, int> pixel) {
  const auto get_value = [&](size_t c) {
    const float stored = rgba[c]->get_value(gbuffer.frame.x0 + pixel.first, gbuffer.frame.y0 + pixel.second);
    return stored > 0 && stored < 65504 ? stored : 0;
  };
  const float alpha = get_value(3);
  const float gain = alpha > 0.01F ? 1 / alpha : 1;
  return {get_value(0) * gain, get_value(1) * gain, get_value(2) * gain};
}

MapSample LineMaps::sample_edgel(const Edgel& edgel, int owner_step) const {
  MapSample sample;
  for (int step = -1; step <= 2 && styles_.has_suppression(); ++step) {
    if (styles_.is_suppressed(selection_.get_object(edgel.x_at(step), edgel.y_at(step)))) sample.visibility = 0;
  }
  const auto [x, y] = find_inner_pixel(selection_, edgel, owner_step);
  if (const NumberPair& range = settings_.width_map_range; range && gbuffer_.width_map)
    sample.width = (gbuffer_.width_map.row(y)[x] - (*range)[0]) / ((*range)[1] - (*range)[0]);
  sample.width = ramp(sample.width, 0, 1);
  if (settings_.light && gbuffer_.geometry.normal[0]) {  // An overlapped object has no normals.
    float cosine = 0;
    float square = 1e-12F;
    for (const auto& [plane, axis] : std::views::zip(gbuffer_.geometry.normal, *settings_.light)) {
      cosine += plane.row(y)[x] * axis;
      square += plane.row(y)[x] * plane.row(y)[x];
    }
    sample.width *= std::lerp(1.0F, settings_.light_width, ramp(cosine / std::sqrt(square), 0, 0.7F));
  }
  if (gbuffer_.color_map[0] != nullptr) sample.color = sample_color(gbuffer_, gbuffer_.color_map, {x, y});
  return sample;
}

/// Appends the samples that follow `end`, away from its neighbor `inner`.
void LineMaps::append_context(const LinkWindow& links, const Edgel& end, const Edgel* inner) {
  Port exit = links.get_port(end, 0);
  if (const Port entry = links.follow_link(exit); entry && &links.get_edgel(entry) == inner) exit = exit.get_opposite();
  for (int count = 0; count < kSmoothingRadius; ++count) {
    const Port entry = links.follow_link(exit);
    if (!entry) return;
    const Edgel& edgel = links.get_edgel(entry);
    raw_.push_back({sample_edgel(edgel, edgel.owner_step), edgel.owner});
    exit = entry.get_opposite();
  }
}

std::span<const MapSample> LineMaps::sample_contour(std::span<const ContourPoint> points, const LinkWindow& links) {
  raw_.clear();
  smoothed_.clear();
  if (points.empty()) return {};
  const bool has_neighbors = points.size() > 1;
  if (has_neighbors && points[0].edgel != points[1].edgel) append_context(links, *points[0].edgel, points[1].edgel);
  std::ranges::reverse(raw_);
  const auto first = std::ssize(raw_);
  for (const ContourPoint& point : points)
    raw_.push_back({sample_edgel(*point.edgel, point.owner_step()),
                    point.changes_owner ? point.edgel->other : point.edgel->owner});
  if (has_neighbors && points.back().edgel != points.end()[-2].edgel)
    append_context(links, *points.back().edgel, points.end()[-2].edgel);

  for (auto center = first; center < first + std::ssize(points); ++center) {
    MapSample sum{0, 0};
    float total_weight = 0;
    float own_weight = 0;
    for (auto i = std::max(center - kSmoothingRadius, 0L);
         i < std::min(center + kSmoothingRadius + 1, std::ssize(raw_)); ++i) {
      const auto& [sample, owner] = raw_[i];
      const auto weight = static_cast<float>(kSmoothingRadius + 1 - std::abs(i - center));
      total_weight += weight;
      sum.visibility += sample.visibility * weight;
      if (owner != raw_[center].owner) continue;
      own_weight += weight;
      sum.width += sample.width * weight;
      for (size_t c = 0; c < 3; ++c) sum.color[c] += sample.color[c] * weight;
    }
    // A line narrows to nothing before it reaches a suppressed object, and a short piece between two is left out.
    smoothed_.push_back({ramp(sum.visibility / total_weight, 0.55F, 0.9F),
                         sum.width / own_weight,
                         {sum.color[0] / own_weight, sum.color[1] / own_weight, sum.color[2] / own_weight}});
  }
  return smoothed_;
}

}  // namespace exrink
