#include "strokes/density_grid.h"

#include <algorithm>
#include <cmath>
#include "base/ramp.h"

namespace exrink {

int DensityGrid::choose_spacing(const StrokeSettings& settings) {
  // One line alone then covers at most an eighth.
  return std::max(static_cast<int>(8 * settings.compute_max_width()), 12);
}

DensityGrid::DensityGrid(const StrokeSettings& settings, RowRange rows, float width)
    : max_density_(settings.max_density),
      spacing_(choose_spacing(settings)),
      first_row_(floor_div(rows.begin, spacing_)),
      row_count_(ceil_div(rows.end, spacing_) - first_row_ + 1),
      column_count_(static_cast<int>(width) / spacing_ + 2),
      nodes_(static_cast<size_t>(row_count_) * column_count_) {}

template <class Visit>
void DensityGrid::for_each_node(Point position, Visit visit) const {
  const Point scaled = position * (1 / static_cast<float>(spacing_));
  const Point corner{std::floor(scaled.x), std::floor(scaled.y)};
  for (const Point offset : {Point{0, 0}, Point{1, 0}, Point{0, 1}, Point{1, 1}}) {
    const Point node = corner + offset;
    const int row = static_cast<int>(node.y) - first_row_;
    if (row < 0 || row >= row_count_) continue;
    visit(static_cast<size_t>(row) * column_count_ + std::clamp(static_cast<int>(node.x), 0, column_count_ - 1),
          (1 - std::abs(node.x - scaled.x)) * (1 - std::abs(node.y - scaled.y)));
  }
}

void DensityGrid::add_stroke(const kernel::Stroke& stroke, float width_per_radius) {
  const Point start{stroke.x[0], stroke.y[0]};
  const Point end{stroke.x[1], stroke.y[1]};
  const float density = length(end - start) * (stroke.radius[0] + stroke.radius[1]) / 2 * width_per_radius /
                        static_cast<float>(spacing_ * spacing_);
  for (const float fraction : {0.25F, 0.75F})
    for_each_node(interpolate(start, end, fraction),
                  [&](size_t node, float weight) { nodes_[node][stroke.rank] += density * weight / 2; });
}

float DensityGrid::compute_factor(Point position, size_t rank) const {
  float available = max_density_;
  float own = 0;
  for_each_node(position, [&](size_t node, float weight) {
    for (size_t lower = 0; lower < rank; ++lower) available -= nodes_[node][lower] * weight;
    own += nodes_[node][rank] * weight;
  });
  return ramp(available, 0, own + 1e-6F);
}

}  // namespace exrink
