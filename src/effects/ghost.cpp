// A fill that is anti-aliased by a Cryptomatte's coverage, or else by the mask's fitted contours.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "effects/effect_renderer.h"
#include "effects/mask_fill.h"
#include "strokes/stroke_layer.h"

namespace exrink {
namespace {

using kernel::kCell;

enum class Pattern { flat, hatch };

struct GhostSettings final : EffectSettings {
  // clang-format off
  Pattern pattern = declare<Pattern>({.name = "pattern", .syntax = "flat|hatch", .default_value = "flat",
                                      .help = "A flat fill or stripes"});
  float period = declare<float>({.name = "period", .range = {2, 1000}, .default_value = "8", .unit = Unit::pixels,
                                 .help = "Pixels from one stripe to the next"});
  float angle = declare<float>({.name = "angle", .range = {-360, 360}, .default_value = "45", .unit = Unit::degrees,
                                .help = "The stripes' slope in degrees, counterclockwise from horizontal"});
  // clang-format on

  explicit GhostSettings(EffectArguments arguments) : EffectSettings(std::move(arguments)) {
    traits = {.border = 1, .is_subpixel = true};
    blur = declare<BlurMode>(keys::kBlur);
  }
};

class GhostRenderer final : public EffectRenderer {
 public:
  GhostRenderer(const EffectSetup& setup, const GhostSettings& settings) : EffectRenderer(setup), settings_(settings) {
    const auto uses_only_labels = [&](const Selector& selector) {
      return selector.ids.empty() && std::ranges::all_of(selector.names, [&](const NamePattern& name) {
               return gbuffer_.find_names(name).matte == 0;
             });
    };
    const bool has_coverage = gbuffer_.named && !gbuffer_.scene_depth && uses_only_labels(settings.select) &&
                              uses_only_labels(settings.exclude) && (!gbuffer_.is_custom || !settings.select.empty()) &&
                              settings.blur == BlurMode::automatic;
    if (!has_coverage) boundary_.emplace(setup.pipeline, setup.contours, selection_, kernel::Profile::boundary);
  }

  [[nodiscard]] const StrokeLayer* find_strokes() const override { return boundary_ ? &*boundary_ : nullptr; }

  [[nodiscard]] std::vector<Input> list_inputs() const override {
    std::vector<Input> inputs = selection_.list_inputs(Border::uniform(1));
    boundary_ ? inputs.append_range(boundary_->list_inputs()) : inputs.append_range(gbuffer_.named.ranks);
    return inputs;
  }

  void draw_band(int band, Ink& ink) const override {
    StyleCache style(selection_.styles());
    Ink& boundary = runtime_.get_thread_local<Ink, GhostRenderer>();
    boundary.reset(ink.rows(), ink.width(), false);
    if (boundary_) boundary_->draw_band(band, boundary);
    for (int y = ink.rows().begin; y < ink.rows().end; ++y) {
      const kernel::InkRow row = ink.row(y);
      if (boundary_) {
        fill_shown_pixels(selection_, y, row, style);
        soften_boundary(y, boundary.row(y), row, style);
      } else {
        fill_from_matte(y, row, style);
      }
      if (settings_.pattern == Pattern::hatch) kernels_.hatch(row, ink.width(), make_stripes(y));
    }
  }

 private:
  void fill_from_matte(int y, const kernel::InkRow& row, StyleCache& style) const {
    const std::vector<const ChannelRows*>& ranks = gbuffer_.named.ranks;
    const Box& frame = gbuffer_.frame;
    for (size_t rank = 0; rank < ranks.size(); rank += 2) {
      const Box overlap = get_intersection(get_intersection(ranks[rank]->window(), ranks[rank + 1]->window()), frame);
      if (overlap.empty() || !overlap.has_row(frame.y0 + y)) continue;
      const auto* ids = reinterpret_cast<const uint32_t*>(ranks[rank]->at(overlap.x0, frame.y0 + y));
      const auto* coverage = reinterpret_cast<const float*>(ranks[rank + 1]->at(overlap.x0, frame.y0 + y));
      const int shift = overlap.x0 - frame.x0;
      for (int x = 0, end = 0; x < overlap.width(); x = end) {
        end = kernels_.find_run_end(ids, x, overlap.width());
        for (const Plane<uint32_t>& other : gbuffer_.other_named) {
          if (other) end = kernels_.find_run_end(other.row(y) + shift, x, end);
        }
        ObjectId id = selection_.get_object(shift + (x + end) / 2, y);
        id.hashes[0] = ids[x];
        const ObjectStyle& object = style(id);
        if (!gbuffer_.named.is_object(ids[x]) || !object.is_selected) continue;
        open_cells(row, shift + x, shift + end);
        for (int i = x; i < end; ++i) row.alpha[shift + i] += coverage[i];
        for (size_t c = 0; c < 3 && row.rgb[c] != nullptr; ++c) {
          for (int i = x; i < end; ++i) row.rgb[c][shift + i] += coverage[i] * object.color[c];
        }
      }
    }
    kernels_.finish_glow(row, gbuffer_.canvas.width, 1);
  }

  /// Mixes each pixel of the boundary with what lies across the contour from it.
  void soften_boundary(int y, const kernel::InkRow& boundary, const kernel::InkRow& row, StyleCache& style) const {
    const std::array<const int32_t*, 3> masks = {selection_.mask().row(y - 1), selection_.mask().row(y),
                                                 selection_.mask().row(y + 1)};
    const std::array<const uint32_t*, 3> labels = {selection_.labels().row(y - 1), selection_.labels().row(y),
                                                   selection_.labels().row(y + 1)};
    const auto fill_at = [&](int x, int dy) {
      return (masks[1 + dy][x] & kernel::kShown) != 0 ? std::optional(labels[1 + dy][x]) : std::nullopt;
    };
    static constexpr std::array<std::pair<int, int>, 8> kNeighbors = {
        {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    for (int x = 0; x < gbuffer_.canvas.width; x += boundary.touched[x / kCell] == kernel::kEmptyCell ? kCell : 1) {
      if (boundary.touched[x / kCell] == kernel::kEmptyCell || boundary.alpha[x] == 0) continue;
      const auto* across = std::ranges::find_if(
          kNeighbors, [&](auto step) { return fill_at(x + step.first, step.second) != fill_at(x, 0); });
      if (across == kNeighbors.end()) continue;
      open_cells(row, x, x + 1);
      const float added = fill_at(x + across->first, across->second) ? boundary.alpha[x] : 0;
      row.alpha[x] = row.alpha[x] * (1 - boundary.alpha[x]) + added;
      if (added == 0 || row.rgb[0] == nullptr) continue;
      const Rgb& color = style(selection_.get_object(x + across->first, y + across->second)).color;
      for (size_t c = 0; c < 3; ++c) row.rgb[c][x] += (color[c] - row.rgb[c][x]) * (added / row.alpha[x]);
    }
  }

  /// The stripes are fixed to the display window.
  [[nodiscard]] kernel::Hatch make_stripes(int y) const {
    const double angle = settings_.angle * std::numbers::pi / 180;
    const double per_column = std::sin(angle) * gbuffer_.pixel_aspect_ratio;
    const double start = (gbuffer_.frame.x0 - gbuffer_.display.x0 + 0.5) * per_column +
                         (gbuffer_.frame.y0 - gbuffer_.display.y0 + y + 0.5) * std::cos(angle);
    return {static_cast<float>(start - settings_.period / 4), static_cast<float>(per_column), settings_.period};
  }

  const GhostSettings& settings_;
  std::optional<StrokeLayer> boundary_;
};

}  // namespace

EffectDefinition define_ghost() {
  return define_effect<GhostSettings, GhostRenderer>(
      "ghost", "subpixel", "A flat or hatched fill of their hidden parts", {{"show", "hidden"}, {"opacity", "0.35"}});
}

}  // namespace exrink
