#pragma once

#include <cstdint>
#include <optional>

#include <algorithm>
#include <ranges>
#include "look/effect_settings.h"

namespace exrink {

/// The keys of the effects that draw strokes.
struct StrokeSettings : EffectSettings {
  explicit StrokeSettings(EffectArguments arguments);

  // clang-format off
  float width = declare<float>(keys::kWidth);
  PerObject<float> widths = declare_object_style<float>(make_per_object_key(keys::kWidth, "widths.",
      "The width of those objects' lines"));
  PerObject<float> opacities = declare_object_style<float>({.name = "opacity.", .range = {0, 1},
      .help = "The opacity of those objects' lines"});
  Selector suppress = declare<Selector>({.name = "suppress", .syntax = "LIST",
      .help = "IDs and names with no line on or around them"});
  PassName width_map = declare<PassName>({.name = "width-map", .syntax = "PASS",
      .help = "A pass that multiplies the width"});
  NumberPair width_map_range = declare<NumberPair>({.name = "width-map-range", .range = {-1e9, 1e9}, .syntax = "LOW,HIGH",
      .default_value = "0,1", .help = "The map's values that give the widths 0 and 1"});
  Direction light = declare<Direction>({.name = "light", .range = {-1e9, 1e9}, .syntax = "X,Y,Z", .default_value = "none",
      .help = "The direction to the light, in the normals' space"});
  float light_width = declare<float>({.name = "light-width", .range = {0, 4}, .default_value = "0.3",
      .help = "Multiplies the width on the lit side"});
  PassName color_map = declare<PassName>({.name = "color-map", .syntax = "PASS", .help = "A pass that gives the color"});
  float max_density = declare<float>({.name = "max-density", .range = {0.01, 1}, .default_value = "1",
      .help = "Thins lines that would cover more than this fraction"});
  NumberPair falloff = declare<NumberPair>({.name = "falloff", .range = {0, 1e9}, .syntax = "NEAR,FAR",
      .default_value = "none", .unit = Unit::scene_units, .help = "Depths between which the width falls to a quarter"});
  float shade = declare<float>({.name = "shade", .range = {0, 100}, .default_value = "0.35",
      .help = "Multiplies the color of color=surface"});
  NumberPair dash = declare<NumberPair>({.name = "dash", .range = {0.5, 10000}, .syntax = "ON,OFF",
      .default_value = "none", .unit = Unit::pixels, .help = "Dashes and gaps in pixels"});
  float taper = declare<float>({.name = "taper", .range = {0, 10000}, .default_value = "0", .unit = Unit::pixels,
      .help = "Pixels over which an open end narrows"});
  float wobble = declare<float>({.name = "wobble", .range = {0, 200}, .default_value = "0", .unit = Unit::pixels,
      .help = "The greatest lateral offset in pixels"});
    BrushName brush = declare<BrushName>({.name = "brush", .syntax = "pencil|dry|FILE", .default_value = "none",
      .help = "A texture along the stroke"});
  uint32_t seed = declare<uint32_t>({.name = "seed", .range = {0, 4294967295}, .default_value = "0",
      .help = "Chooses another wobble and brush grain"});
  float min_length = declare<float>({.name = "min-length", .range = {0, 10000}, .default_value = "0",
      .unit = Unit::pixels, .help = "The length at which a curve fades out"});
  // clang-format on

  /// Set by an effect that draws edges of the geometry. Without it, every contour is drawn.
  std::optional<ChoiceSet> kinds;
  PerObject<ChoiceSet> object_kinds;
  LineSide side = LineSide::center;
  /// The opacity of an object without an entry in `opacities`. `opacity` is the greatest of all.
  float default_opacity = opacity;

  /// Whether any object's lines are of `kind`.
  [[nodiscard]] bool draws_kind(EdgeKind kind) const {
    const auto has_kind = [&](const ChoiceSet& set) { return set.contains(kind); };
    return (kinds && has_kind(*kinds)) || std::ranges::any_of(object_kinds | std::views::values, has_kind);
  }
  /// Whether the width or the opacity differs from line to line.
  [[nodiscard]] bool varies_lines() const {
    return !traits.style_selectors.empty() || falloff || width_map.is_set() || light || max_density < 1 || merge;
  }
  [[nodiscard]] float compute_max_width() const;

  /// Whether contours must be joined into whole curves before they are drawn.
  [[nodiscard]] bool needs_curves() const {
    return dash || taper > 0 || wobble > 0 || min_length > 0 || brush.is_set();
  }

 protected:
  /// Sets `side`, and the border that follows from it.
  void set_side(LineSide line_side);
};

}  // namespace exrink
