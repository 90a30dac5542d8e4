#include "selection/object_styles.h"

namespace exrink {

ObjectStyles::ObjectStyles(const EffectSettings& settings, const GBuffer& gbuffer)
    : settings_(settings),
      gbuffer_(gbuffer),
      // Without `select`, ID 0 is not an object, unless the effect inks the scene or a custom depth says what is there.
      skips_zero_(settings.select.empty() && gbuffer.labels() &&
                  (gbuffer.is_custom ? !gbuffer.depth : !settings.traits.inks_scene)),
      select_({&settings.select}, gbuffer),
      exclude_({&settings.exclude}, gbuffer),
      palette_(settings.palette, settings.color, gbuffer) {}

Rgb ObjectStyles::resolve_color(const ColorSource& source, ObjectId object) const {
  if (source.from == ColorSource::From::linear) return source.value;
  return gbuffer_.from_srgb(source.from == ColorSource::From::id ? get_id_color(get_label(object)) : source.value);
}

ObjectStyle ObjectStyles::get_style(ObjectId object) const {
  const bool is_selected =
      settings_.select.empty() ? !(skips_zero_ && get_label(object) == 0) : select_.find(object).has_value();
  const ColorSource& color = palette_.get_value(object);
  return {is_selected && !exclude_.find(object), color.from == ColorSource::From::surface,
          gbuffer_.color_map[0] != nullptr && palette_.find_value(object) == nullptr, resolve_color(color, object)};
}

std::optional<Rgb> ObjectStyles::get_uniform_color() const {
  const bool varies = !palette_.empty() || gbuffer_.color_map[0] != nullptr ||
                      settings_.color.from == ColorSource::From::surface ||
                      (settings_.color.from == ColorSource::From::id && gbuffer_.labels());
  return varies ? std::nullopt : std::optional(resolve_color(settings_.color, {}));
}

}  // namespace exrink
