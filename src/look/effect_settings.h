#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ranges>
#include "look/key_reader.h"

namespace exrink {

enum class Show { visible, hidden, all };
enum class Blend { over, add, multiply };
enum class BlurMode { automatic, none };
enum class LineSide { outside, inside, center };
enum class EdgeKind { silhouette, crease, object, material, outer, intersection, ridge, valley, pass };

/// Keys that several effects share.
namespace keys {

// clang-format off
inline constexpr KeyDescriptor kWidth{.name = "width", .range = {0.25, 200}, .default_value = "2", .unit = Unit::pixels,
                                      .help = "Line width in pixels"};
inline constexpr KeyDescriptor kKinds{.name = "kinds", .syntax = "silhouette|crease|object|material|outer|intersection|ridge|valley|pass",
                                      .default_value = "silhouette,crease,object", .help = "Any of these, between commas"};
inline constexpr KeyDescriptor kSide{.name = "side", .syntax = "outside|inside|center", .default_value = "outside",
                                     .help = "Where the line lies"};
inline constexpr KeyDescriptor kMerge{.name = "merge", .syntax = "false|true", .default_value = "false",
                                      .help = "Draw nothing between selected objects"};

inline constexpr KeyDescriptor kBlur{.name = "blur", .syntax = "auto|none", .default_value = "auto",
                                     .help = "Ink is as blurred as the passes, or sharp"};
inline constexpr KeyDescriptor kClip{.name = "clip", .range = {1e-9, 1e9}, .default_value = "0.3", .unit = Unit::scene_units,
                                     .help = "The engine's near plane in scene units"};
// clang-format on

}  // namespace keys

/// What shared code must know about an effect: it chooses passes and masks from these, never from the effect's name.
struct EffectTraits {
  int border = 0;              ///< How far ink may lie from the pixels that cause it.
  bool inks_scene = false;     ///< It inks the whole scene by default, and not just the objects that have an ID.
  bool is_subpixel = false;    ///< It traces contours, from passes with sample noise removed.
  bool draws_strokes = false;  ///< Its ink is strokes, which have a vector form and may take the surface's color.
  bool uses_materials = false;
  bool uses_anchor = false;     ///< It has a pattern that should follow the surface.
  bool draws_only_ids = false;  ///< It has nothing to draw without IDs, whatever other passes there are.
  ChoiceSet requested_kinds;  ///< The `EdgeKind`s that the user asked for, and must be told about if a pass is missing.
  /// Pass roles of which it needs at least one. "id" includes a Cryptomatte.
  std::vector<std::string_view> sufficient_roles = {"depth", "id"};
  std::string_view depth_key;   ///< A key that is set and needs a depth pass.
  std::string_view normal_key;  ///< The same for a normal pass.
  PassName width_map;
  PassName color_map;
  PassName edge_pass;
  PassName brush_file;
  bool has_brush = false;
  std::vector<Selector> style_selectors;  ///< Those of per-object keys other than `palette`.
  /// If the effect inks nothing: a cause in its settings, which is reported first, and a hint if no cause is found.
  std::string_view no_ink_cause;
  std::string_view no_ink_hint = "The passes may be flat or empty; 'exrink inspect --sheet' shows them";
};

/// The keys of every effect. Each effect derives its own settings from this, and fills in `traits`.
struct EffectSettings : KeyReader {
  explicit EffectSettings(EffectArguments arguments) : KeyReader(std::move(arguments)) {}
  virtual ~EffectSettings() = default;

  // clang-format off
  Selector select = declare<Selector>({.name = "select", .syntax = "LIST",
                                       .help = "IDs and Cryptomatte names to draw: 3,252-255,hero*"});
  Selector exclude = declare<Selector>({.name = "exclude", .syntax = "LIST", .help = "IDs and names to leave out"});
  Show show = declare<Show>({.name = "show", .syntax = "visible|hidden|all",
                             .help = "Which parts count: visible, but all for outline, hidden for ghost"});
  PassName custom = declare<PassName>({.name = "custom", .syntax = "LAYER|FILE|none",
                                       .help = "This effect's own custom passes"});
  float bias = declare<float>({.name = "bias", .range = {0, 1}, .default_value = "0.002",
                               .help = "The fraction of its depth by which a hidden part lies behind the scene"});
  ColorSource color = declare<ColorSource>({.name = "color", .syntax = "COLOR",
      .help = "rrggbb, a CSS name, 255,128,0, linear 1.0,0.2,0, id or surface: id, but black for edges"});
  PerObject<ColorSource> palette = declare_per_object<ColorSource>({.name = "palette.", .syntax = "COLOR",
                                                                    .help = "The color of those objects"});
  float opacity = declare<float>({.name = "opacity", .range = {0, 1}, .help = "1, but 0.35 for ghost"});
  PassName mask = declare<PassName>({.name = "mask", .syntax = "PASS",
                                     .help = "A pass, clamped to 0 to 1, that multiplies the opacity"});
  Blend blend = declare<Blend>({.name = "blend", .syntax = "over|add|multiply", .default_value = "over",
                                .help = "How the ink is composited"});
  std::string name = declare<std::string>({.name = "name", .syntax = "TEXT", .help = "For --set and --ink-layers"});
  // clang-format on

  bool merge = false;                   ///< Set by the effects that declare `keys::kMerge`.
  BlurMode blur = BlurMode::automatic;  ///< Set by the effects that declare `keys::kBlur`.
  EffectTraits traits;

  /// For messages: its type, and its name if that differs.
  [[nodiscard]] std::string get_label() const;
  /// Returns every selector of its keys.
  [[nodiscard]] std::vector<const Selector*> list_selectors() const;
  [[nodiscard]] bool uses_surface_color() const;

 protected:
  /// Declares a per-object key, whose selectors the frame must then resolve.
  template <class T>
  PerObject<T> declare_object_style(const KeyDescriptor& key) {
    PerObject<T> entries = declare_per_object<T>(key);
    traits.style_selectors.append_range(entries | std::views::keys);
    return entries;
  }
};

}  // namespace exrink
