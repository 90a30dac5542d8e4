// `glow` with method=subpixel: the mean of the mask over a disc. It is exact at the nodes of a grid, and interpolated
// between them. The grid grows with the radius, so the cost does not.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <unordered_map>
#include <utility>
#include <vector>

#include "effects/effect_renderer.h"
#include "effects/glow_settings.h"
#include "selection/shown_runs.h"
#include "strokes/stroke_layer.h"

namespace exrink {
namespace {

using kernel::kCell;

struct DiscSettings final : GlowSettings {
  explicit DiscSettings(EffectArguments arguments) : GlowSettings(std::move(arguments)) {
    traits.border = static_cast<int>(std::ceil(radius));
    traits.is_subpixel = true;
    blur = declare<BlurMode>(keys::kBlur);
  }
};

/// Half the mean width of a disc within each row of pixels, from its middle row outwards.
std::vector<float> compute_half_chords(double radius, double pixel_aspect_ratio) {
  const auto area_up_to = [&](double y) {
    y = std::clamp(y, -radius, radius);
    return y * std::sqrt(radius * radius - y * y) + radius * radius * std::asin(y / radius);
  };
  std::vector<float> chords;
  for (int row = 0; row - 0.5 < radius && radius > 0; ++row)
    chords.push_back(static_cast<float>((area_up_to(row + 0.5) - area_up_to(row - 0.5)) / 2 / pixel_aspect_ratio));
  return chords;
}

/// The widest spacing of nodes that keeps the interpolation within about 1/255. Strength magnifies its error.
int choose_node_spacing(const GlowSettings& settings, float pixel_aspect_ratio) {
  const double nodes_in_radius = 12 * std::cbrt(std::max(1.0, settings.strength * settings.strength / 4.0));
  int spacing = 1;
  while (spacing < kBandRows && 2 * spacing * nodes_in_radius <= settings.radius / std::max(pixel_aspect_ratio, 1.0F))
    spacing *= 2;
  return spacing;
}

class GlowRenderer final : public EffectRenderer {
 public:
  GlowRenderer(const EffectSetup& setup, const GlowSettings& settings)
      : EffectRenderer(setup),
        settings_(settings),
        runs_(setup.pipeline, selection_),
        boundary_(setup.pipeline, setup.contours, selection_, kernel::Profile::inner_boundary),
        half_chords_(compute_half_chords(settings.radius, gbuffer_.pixel_aspect_ratio)),
        border_(static_cast<int>(half_chords_.size()) - 1),
        column_border_(static_cast<int>(std::ceil(static_cast<float>(border_ + 1) / gbuffer_.pixel_aspect_ratio)) - 1),
        spacing_(choose_node_spacing(settings, gbuffer_.pixel_aspect_ratio)) {}

  [[nodiscard]] const StrokeLayer* find_strokes() const override { return &boundary_; }

  [[nodiscard]] std::vector<Input> list_inputs() const override {
    std::vector<Input> inputs = boundary_.list_inputs();
    inputs.append_range(std::array<Input, 3>{
        {{runs_.buffer(), {border_ + 1, border_ + 1}}, selection_.labels(), gbuffer_.geometry.inverse_depth}});
    return inputs;
  }

  void draw_band(int band, Ink& ink) const override {
    if (settings_.radius < 0.01) return;
    Ink& boundary = runtime_.get_thread_local<Ink, GlowRenderer>();
    boundary.reset(ink.rows(), ink.width(), false);
    boundary_.draw_band(band, boundary);
    for (const Emitter& emitter : find_emitters(ink.rows())) add_glow(emitter, boundary, ink);
    for (int y = ink.rows().begin; y < ink.rows().end; ++y)
      kernels_.finish_glow(ink.row(y), ink.width(), settings_.strength);
  }

 private:
  /// An object whose glow reaches a band.
  struct Emitter {
    std::vector<const ShownRun*> runs;
    int x0;
    int x1;
  };

  [[nodiscard]] std::vector<Emitter> find_emitters(RowRange rows) const {
    std::vector<Emitter> found;
    std::unordered_map<uint32_t, size_t> index;
    runs_.for_each({rows.begin - border_, rows.begin + kBandRows + (spacing_ > 1 ? 1 : 0) + border_},
                   [&](const ShownRun& run) {
                     const auto [entry, is_new] = index.try_emplace(run.label, found.size());
                     if (is_new) found.push_back({{}, run.x0, run.x1});
                     Emitter& emitter = found[entry->second];
                     emitter.runs.push_back(&run);
                     emitter.x0 = std::min(emitter.x0, run.x0);
                     emitter.x1 = std::max(emitter.x1, run.x1);
                   });
    return found;
  }

  /// Spreads a run as if the frame's border pixels went on for ever.
  void spread_run(const kernel::GlowField& field, const ShownRun& run) const {
    const Canvas& canvas = gbuffer_.canvas;
    const auto beyond = static_cast<float>(column_border_ + 4 * kBandRows);
    const float begin = static_cast<float>(run.x0) - (run.x0 == 0 ? beyond : 0.5F);
    const float end = static_cast<float>(run.x1) + (run.x1 == canvas.width ? beyond : -0.5F);
    const int last = run.y == canvas.height - 1 ? field.first_row + kBandRows + border_ : run.y;
    for (int y = run.y == 0 ? field.first_row - border_ : run.y; y <= last; ++y)
      kernels_.spread_run(field, {y, begin, end, run.inverse_depth});
  }

  /// Gives every pixel from `x0` to `x1` of a row of nodes a value, in place.
  void interpolate_row(float* row, int x0, int x1) const {
    const float step = 1 / static_cast<float>(spacing_);
    for (int x = x1 - spacing_; x >= x0; x -= spacing_) {
      const float left = row[x / spacing_];
      const float rise = (row[x / spacing_ + 1] - left) * step;
      for (int i = 0; i < spacing_; ++i) row[x + i] = left + rise * static_cast<float>(i);
    }
  }

  void add_glow(const Emitter& emitter, Ink& boundary, Ink& ink) const {
    const int first_cell = std::max(emitter.x0 - column_border_ - spacing_, 0) / kCell;
    const int end_cell = std::min(ceil_div(emitter.x1 + column_border_ + spacing_, kCell), ink.cells());
    const int stride = (ink.cells() + 3) * kCell;
    const int node_rows = spacing_ == 1 ? kBandRows : kBandRows / spacing_ + 1;
    auto* values = runtime_.get_scratch<float, GlowRenderer>(static_cast<size_t>(stride) * 2 * kBandRows);
    const auto node_row = [&](int row) { return values + static_cast<ptrdiff_t>(row) * stride; };
    const int end_node = end_cell * kCell / spacing_ + 1;
    for (int row = 0; row < 2 * node_rows; ++row)
      std::fill(node_row(row) + first_cell * kCell / spacing_, node_row(row) + end_node, 0.0F);

    const kernel::GlowField field{
        node_row(0),
        node_row(node_rows),
        stride,
        node_rows,
        end_node,
        ink.rows().begin,
        spacing_,
        half_chords_.data(),
        border_,
        static_cast<float>(gbuffer_.pixel_aspect_ratio / (std::numbers::pi * settings_.radius * settings_.radius))};
    for (const ShownRun* run : emitter.runs) spread_run(field, *run);
    for (int row = 0; row < 2 * node_rows && spacing_ > 1; ++row)
      interpolate_row(node_row(row), first_cell * kCell, end_cell * kCell);

    const ShownRun& sample = *emitter.runs[0];
    for (int y = ink.rows().begin; y < ink.rows().end; ++y) {
      const int upper = (y - ink.rows().begin) / spacing_;
      const int lower = std::min(upper + 1, node_rows - 1);
      kernels_.gather_glow({{node_row(upper), node_row(lower)},
                            {node_row(node_rows + upper), node_row(node_rows + lower)},
                            static_cast<float>(y % spacing_) / static_cast<float>(spacing_),
                            selection_.mask().row(y),
                            selection_.labels().row(y),
                            gbuffer_.geometry.inverse_depth.row(y),
                            boundary.row(y),
                            settings_.merge,
                            1 / std::max(settings_.strength, 1.0F),
                            sample.label,
                            {sample.color[0], sample.color[1], sample.color[2]},
                            first_cell,
                            end_cell,
                            ink.row(y)});
    }
  }

  const GlowSettings& settings_;
  ShownRuns runs_;
  StrokeLayer boundary_;
  std::vector<float> half_chords_;
  int border_;
  int column_border_;
  int spacing_;
};

}  // namespace

EffectDefinition define_glow() {
  return define_effect<DiscSettings, GlowRenderer>("glow", "subpixel", "A soft glow around them");
}

}  // namespace exrink
