#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <utility>
#include <vector>

#include "effects/effect_renderer.h"
#include "effects/glow_settings.h"
#include "selection/shown_runs.h"

namespace exrink {
namespace {

using kernel::kCell;

/// The tolerance keeps a tap that lies exactly between two pixels from depending on rounding errors.
int round_offset(double value) { return static_cast<int>(std::floor(value + 0.5 + 1e-9)); }

struct SpiralSettings final : GlowSettings {
  int steps = declare<int>({.name = "steps", .range = {1, 256}, .default_value = "16", .help = "Rings of taps"});
  int spokes = declare<int>({.name = "spokes", .range = {1, 256}, .default_value = "16", .help = "Taps on each ring"});
  // clang-format off
  double twist = declare<double>({.name = "twist", .range = {-1000, 1000}, .default_value = "0.618",
                                  .help = "The rotation from ring to ring, in spokes"});
  double power = declare<double>({.name = "power", .range = {-16, 16}, .default_value = "1",
                                  .help = "A ring's weight is its radius to this power"});
  // clang-format on

  explicit SpiralSettings(EffectArguments arguments) : GlowSettings(std::move(arguments)) {
    traits.border = round_offset(radius);
  }
};

struct Offset {
  int dx;
  int dy;
  float weight;
};

/// The spiral's taps, those that round to one pixel merged, with weights that add up to 1.
std::vector<Offset> compute_offsets(const SpiralSettings& settings) {
  if (settings.radius == 0) return {};

  std::map<std::pair<int, int>, double> weights;
  double total = 0;
  for (int ring = 1; ring <= settings.steps; ++ring) {
    const double radius = settings.radius * ring / settings.steps;
    const double weight = std::pow(ring, settings.power);
    for (int spoke = 1; spoke <= settings.spokes; ++spoke) {
      const double angle = 2 * std::numbers::pi * (spoke + (ring - 1) * settings.twist) / settings.spokes;
      weights[{round_offset(radius * std::sin(angle)), round_offset(radius * std::cos(angle))}] += weight;
      total += weight;
    }
  }
  std::vector<Offset> offsets;
  offsets.reserve(weights.size());
  for (const auto& [position, weight] : weights)
    offsets.push_back({position.second, position.first, static_cast<float>(weight / total)});
  return offsets;
}

class SpiralRenderer final : public EffectRenderer {
 public:
  SpiralRenderer(const EffectSetup& setup, const SpiralSettings& settings)
      : EffectRenderer(setup),
        settings_(settings),
        offsets_(compute_offsets(settings)),
        runs_(setup.pipeline, selection_) {
    for (size_t c = 0; c < 3 && !selection_.styles().get_uniform_color(); ++c) {
      PlaneBuffer<float>& plane = setup.pipeline.create_plane<float>();
      setup.pipeline.add_stage({"runs", {runs_.buffer()}, {{&plane}}, [this, &plane, c](int band) {
                                  const RowRange rows = gbuffer_.canvas.get_band_rows(band);
                                  runs_.for_each(rows, [&](const ShownRun& run) {
                                    std::fill_n(plane.mutable_row(run.y) + run.x0, run.x1 - run.x0, run.color[c]);
                                  });
                                  for (int y = rows.begin; y < rows.end; ++y) plane.pad_row(y);
                                }});
      colors_[c] = plane;
    }
  }

  [[nodiscard]] std::vector<Input> list_inputs() const override {
    const Border border = Border::uniform(settings_.traits.border);
    return {{runs_.buffer(), border},      {selection_.mask(), border}, {selection_.labels(), border},
            {selection_.depths(), border}, {colors_[0], border},        {colors_[1], border},
            {colors_[2], border}};
  }

  void draw_band(int /*band*/, Ink& ink) const override {
    const std::vector<uint8_t> cells = find_cells_to_draw(ink);
    if (std::ranges::count(cells, kernel::kInkedCell) == 0) return;
    std::vector<kernel::SpiralTap> taps(offsets_.size());
    for (int y = ink.rows().begin; y < ink.rows().end; ++y) {
      std::ranges::transform(offsets_, taps.begin(), [&](const Offset& offset) { return get_tap_rows(y, offset); });
      std::ranges::copy(cells, ink.row(y).touched);
      kernels_.spiral({get_tap_rows(y, {0, 0, 0}), taps.data(), taps.size(), settings_.merge, settings_.strength,
                       ink.width(), ink.row(y)});
    }
  }

 private:
  [[nodiscard]] kernel::SpiralTap get_tap_rows(int y, const Offset& offset) const {
    y += offset.dy;
    kernel::SpiralTap tap{selection_.mask().row(y) + offset.dx,
                          selection_.labels().row(y) + offset.dx,
                          selection_.depths().row(y) + offset.dx,
                          {},
                          offset.weight};
    for (size_t c = 0; c < 3 && colors_[c]; ++c) tap.rgb[c] = colors_[c].row(y) + offset.dx;
    return tap;
  }

  /// A column of cells needs work only if it has a run within border that it is not itself made of.
  [[nodiscard]] std::vector<uint8_t> find_cells_to_draw(const Ink& ink) const {
    const auto group = [&](const ShownRun& run) { return settings_.merge ? 0 : run.label; };
    std::vector<uint32_t> filled_by(static_cast<size_t>(ink.cells()));
    std::vector<int> filled_rows(filled_by.size());
    runs_.for_each(ink.rows(), [&](const ShownRun& run) {
      for (int cell = ceil_div(run.x0, kCell); cell < run.x1 / kCell; ++cell) {
        filled_rows[cell] = filled_by[cell] == group(run) ? filled_rows[cell] + 1 : 1;
        filled_by[cell] = group(run);
      }
    });
    std::vector<uint8_t> cells(filled_by.size(), kernel::kEmptyCell);
    const int border = settings_.traits.border;
    runs_.for_each({ink.rows().begin - border, ink.rows().end + border}, [&](const ShownRun& run) {
      for (int cell = std::max(run.x0 - border, 0) / kCell; cell * kCell < std::min(run.x1 + border, ink.width());
           ++cell) {
        if (filled_rows[cell] < ink.rows().size() || filled_by[cell] != group(run)) cells[cell] = kernel::kInkedCell;
      }
    });
    return cells;
  }

  const SpiralSettings& settings_;
  std::vector<Offset> offsets_;
  ShownRuns runs_;
  std::array<Plane<float>, 3> colors_;  ///< Defined only where the mask is shown.
};

}  // namespace

EffectDefinition define_glow_spiral() { return define_effect<SpiralSettings, SpiralRenderer>("glow", "spiral"); }

}  // namespace exrink
