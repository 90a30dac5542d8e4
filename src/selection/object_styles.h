#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "look/effect_settings.h"
#include "selection/selector_index.h"

namespace exrink {

struct ObjectStyle {
  bool is_selected = false;  ///< By its IDs; its depth may still rule it out.
  bool uses_surface_color = false;
  bool uses_color_map = false;
  Rgb color{};
};

/// An effect's `select`, `exclude`, `color` and `palette`, resolved against one frame's names.
class ObjectStyles {
 public:
  ObjectStyles(const EffectSettings& settings, const GBuffer& gbuffer);

  [[nodiscard]] ObjectStyle get_style(ObjectId object) const;

  /// Whether the IDs rule out any pixel.
  [[nodiscard]] bool is_selective() const { return !select_.empty() || !exclude_.empty() || skips_zero_; }

  /// Returns the color of all the ink, if it has only one.
  [[nodiscard]] std::optional<Rgb> get_uniform_color() const;

 private:
  [[nodiscard]] uint32_t get_label(ObjectId object) const { return gbuffer_.named ? object.hashes[0] : object.number; }
  [[nodiscard]] Rgb resolve_color(const ColorSource& source, ObjectId object) const;

  const EffectSettings& settings_;
  const GBuffer& gbuffer_;
  bool skips_zero_;
  SelectorIndex select_;
  SelectorIndex exclude_;
  ObjectValues<ColorSource> palette_;
};

/// Caches the styles that were last requested. Each thread needs its own.
class StyleCache {
 public:
  explicit StyleCache(const ObjectStyles& styles) : styles_(styles) {}

  const ObjectStyle& operator()(ObjectId object) {
    auto& [key, style] =
        entries_[((object.number + object.hashes[0] + object.hashes[1] + object.hashes[2]) * 0x9e3779b9U) >> 26U];
    if (key != object) style = styles_.get_style(key.emplace(object));
    return style;
  }

 private:
  const ObjectStyles& styles_;
  std::array<std::pair<std::optional<ObjectId>, ObjectStyle>, 64> entries_;
};

}  // namespace exrink
