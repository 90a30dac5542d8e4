#include "strokes/rasterizer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>

#include "simd/table.h"
#include "strokes/ink.h"

namespace exrink {
namespace {

using Strokes = std::vector<const kernel::Stroke*>;

/// From this radius on, strokes may overlap so deeply that finding the hidden ones pays.
constexpr float kMinCullingRadius = 12;

void sort_by_depth(const Runtime& runtime, Strokes& strokes) {
  if (std::ranges::is_sorted(strokes, {}, &kernel::Stroke::inverse_depth)) return;
  // Sorting keys avoids a cache miss for each comparison.
  auto& keyed = runtime.get_thread_local<std::vector<std::pair<float, const kernel::Stroke*>>>();
  keyed.clear();
  for (const kernel::Stroke* stroke : strokes) keyed.emplace_back(stroke->inverse_depth, stroke);
  std::ranges::stable_sort(keyed, {}, &std::pair<float, const kernel::Stroke*>::first);
  strokes.assign_range(keyed | std::views::values);
}

/// A tile is one column of cells of a band.
struct SolidTile {
  size_t stroke;  ///< This stroke and those after it cover the tile fully, so the earlier ones do not show.
  int tile;
};

std::span<const kernel::StrokeRow> get_rows(const kernel::StrokeTarget& target) {
  return {target.rows, static_cast<size_t>(target.end_row - target.first_row)};
}

/// The kernel skips solid cells, so marking a tile solid excludes it.
void mark_tile(const kernel::StrokeTarget& target, int tile, uint8_t state) {
  for (const kernel::StrokeRow& row : get_rows(target)) row.ink.touched[tile] = state;
}

/// Returns those of the ascending `tiles` that `stroke` may touch.
auto find_tiles_in_range(const kernel::StrokeTarget& target, const kernel::Stroke& stroke, std::vector<int>& tiles) {
  const float radius = std::max(stroke.radius[0], stroke.radius[1]) + 1 + target.pixel_aspect_ratio;
  const float gap = std::max({std::min(stroke.y[0], stroke.y[1]) - static_cast<float>(target.end_row - 1),
                              static_cast<float>(target.first_row) - std::max(stroke.y[0], stroke.y[1]), 0.0F});
  if (gap >= radius) return std::ranges::subrange(tiles.end(), tiles.end());
  // The half chord of the stroke's discs in the nearest row.
  const float half_chord = std::sqrt(radius * radius - gap * gap);
  const auto get_tile = [&](float x) { return static_cast<int>(x / (target.pixel_aspect_ratio * kernel::kCell)); };
  const auto first = std::ranges::lower_bound(tiles, get_tile(std::min(stroke.x[0], stroke.x[1]) - half_chord));
  return std::ranges::subrange(
      first, std::ranges::upper_bound(first, tiles.end(), get_tile(std::max(stroke.x[0], stroke.x[1]) + half_chord)));
}

/// Draws the coverage of `strokes` from the last to the first, and sets those that reach only solid tiles to null.
/// Returns the solid tiles in descending order of their strokes.
std::vector<SolidTile> draw_front_to_back(const kernel::Table& kernels, const kernel::StrokeTarget& target,
                                          Strokes& strokes) {
  const auto rows = get_rows(target);
  auto open_tiles = std::views::iota(0, ceil_div(target.width, kernel::kCell)) | std::ranges::to<std::vector>();
  std::vector<SolidTile> solid_tiles;

  for (size_t index = strokes.size(); index-- > 0;) {
    const kernel::Stroke& stroke = *strokes[index];
    const auto [first, end] = find_tiles_in_range(target, stroke, open_tiles);
    if (first == end) {
      strokes[index] = nullptr;
      continue;
    }
    kernels.draw_culled_stroke(target, stroke);
    const auto close_if_solid = [&](int tile) {
      const bool is_solid = std::ranges::all_of(
          rows, [&](const kernel::StrokeRow& row) { return row.ink.touched[tile] == kernel::kSolidCell; });
      if (is_solid) solid_tiles.push_back({index, tile});
      return is_solid;
    };
    open_tiles.erase(std::remove_if(first, end, close_if_solid), end);
  }
  return solid_tiles;
}

/// Gives the pixels of drawing every stroke in order, but starts each tile at its first visible stroke.
void draw_visible_strokes(const Runtime& runtime, const kernel::StrokeTarget& target, Strokes& strokes) {
  const auto rows = get_rows(target);
  Ink& coverage = runtime.get_thread_local<Ink, SolidTile>();
  coverage.reset({target.first_row, target.end_row}, target.width, false);
  std::vector<kernel::StrokeRow> coverage_rows(rows.begin(), rows.end());
  for (auto [index, row] : std::views::enumerate(coverage_rows))
    row.ink = coverage.row(target.first_row + static_cast<int>(index));
  kernel::StrokeTarget coverage_target = target;
  coverage_target.rows = coverage_rows.data();
  std::vector<SolidTile> pending = draw_front_to_back(runtime.kernels(), coverage_target, strokes);

  for (const SolidTile& solid : pending) mark_tile(target, solid.tile, kernel::kSolidCell);
  for (size_t index = 0; index < strokes.size(); ++index) {
    for (; !pending.empty() && pending.back().stroke == index; pending.pop_back())
      mark_tile(target, pending.back().tile, kernel::kEmptyCell);
    if (strokes[index] != nullptr) runtime.kernels().draw_culled_stroke(target, *strokes[index]);
  }
}

/// Whether every pixel of a tile that an inside stroke could fill is full.
bool is_filled(const kernel::StrokeTarget& target, int tile) {
  return std::ranges::all_of(get_rows(target), [&](const kernel::StrokeRow& row) {
    return std::ranges::all_of(
        std::views::iota(tile * kernel::kCell, std::min((tile + 1) * kernel::kCell, target.width)), [&](int x) {
          return (row.mask[x] & target.object_bit) == 0 ||
                 (row.ink.touched[tile] != kernel::kEmptyCell && row.ink.alpha[x] >= 1);
        });
  });
}

/// An inside stroke inks only its owner, so a small radius fills a small object already. This draws with a growing
/// limit on the radius, each time only in the tiles that the previous limit did not fill.
void draw_with_growing_radius(const kernel::Table& kernels, const kernel::StrokeTarget& target,
                              const Strokes& strokes) {
  auto open_tiles = std::views::iota(0, ceil_div(target.width, kernel::kCell)) | std::ranges::to<std::vector>();
  for (float limit = 4; !open_tiles.empty(); limit *= 3) {
    bool is_limited = false;
    for (const kernel::Stroke* original : strokes) {
      kernel::Stroke stroke = *original;
      for (float& radius : stroke.radius) {
        is_limited = is_limited || radius > limit;
        radius = std::min(radius, limit);
      }
      if (!find_tiles_in_range(target, stroke, open_tiles).empty()) kernels.draw_culled_stroke(target, stroke);
    }
    if (!is_limited) return;
    std::erase_if(open_tiles, [&](int tile) {
      const bool is_done = is_filled(target, tile);
      if (is_done)
        std::ranges::for_each(get_rows(target), [&](const kernel::StrokeRow& row) {
          open_cells(row.ink, tile * kernel::kCell, tile * kernel::kCell + 1);
        });
      mark_tile(target, tile, is_done ? kernel::kSolidCell : kernel::kEmptyCell);
      return is_done;
    });
  }
}

}  // namespace

void rasterize_strokes(const Runtime& runtime, const kernel::StrokeTarget& target, Strokes& strokes) {
  const bool is_ordered = target.rows[0].ink.rgb[0] != nullptr || target.rows[0].ink.source[0] != nullptr;
  if (is_ordered) sort_by_depth(runtime, strokes);
  // Culling draws the visible strokes twice, so it needs several layers of them.
  float total_width = 0;
  for (const kernel::Stroke* stroke : strokes)
    total_width += stroke->radius[0] < kMinCullingRadius ? 0 : 2 * stroke->radius[0];
  if (total_width < 8 * static_cast<float>(target.width)) {
    runtime.kernels().draw_strokes(target, strokes.data(), strokes.size());
  } else if (target.profile == kernel::Profile::inside) {
    draw_with_growing_radius(runtime.kernels(), target, strokes);
  } else if (is_ordered) {
    draw_visible_strokes(runtime, target, strokes);
  } else {
    draw_front_to_back(runtime.kernels(), target, strokes);
  }
}

}  // namespace exrink
