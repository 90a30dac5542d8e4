#include "effects/effect_stack.h"

#include <optional>
#include <ranges>
#include <utility>
#include "base/ramp.h"

namespace exrink {

EffectStack::EffectStack(Pipeline& pipeline, std::span<const Effect> effects, std::vector<GBuffer> gbuffers,
                         const Camera& camera, InkForm form)
    : noise_filters_(pipeline), blur_maps_(pipeline), contours_(pipeline), entries_(effects.size()) {
  for (auto [effect, gbuffer, entry] : std::views::zip(effects, gbuffers, entries_)) {
    const EffectSettings& settings = *effect.settings;

    if (gbuffer.geometry.overlap)
      entry.overlapped =
          std::make_unique<Selection>(pipeline, settings, gbuffer.select_overlapped_objects(), noise_filters_);
    entry.selection = std::make_unique<Selection>(pipeline, settings, std::move(gbuffer), noise_filters_);
    entry.renderer = effect.definition->create_renderer(
        {pipeline, *entry.selection, entry.overlapped.get(), contours_, form == InkForm::paths}, settings);
    if (form == InkForm::paths) continue;
    const EffectRenderer* renderer = entry.renderer.get();
    entry.blur = std::make_unique<InkBlur>(pipeline, blur_maps_,
                                           SharpInk{*entry.selection, renderer->find_strokes(), renderer->list_inputs(),
                                                    [renderer](int band, Ink& ink) { renderer->draw_band(band, ink); }},
                                           camera, form == InkForm::pixels_with_surfaces);
  }
}

std::vector<Input> EffectStack::list_inputs() const {
  std::vector<Input> inputs;
  for (const Entry& entry : entries_) {
    inputs.append_range(entry.blur->list_inputs());
    inputs.emplace_back(entry.selection->gbuffer().opacity_mask);
  }
  return inputs;
}

kernel::Layer EffectStack::draw_band(size_t index, int band, Ink& ink) {
  Entry& entry = entries_[index];
  const EffectSettings& settings = entry.selection->settings();
  const std::optional<Rgb> color = entry.selection->styles().get_uniform_color();
  entry.blur->draw_band(band, ink);
  if (const Plane<float>& mask = entry.selection->gbuffer().opacity_mask) {
    for (int y = ink.rows().begin; y < ink.rows().end; ++y)
      ink.for_each_inked_pixel(
          y, [alpha = ink.row(y).alpha, values = mask.row(y)](int x) { alpha[x] *= ramp(values[x], 0, 1); });
  }
  if (!entry.has_inked && ink.any()) entry.has_inked = true;

  const Rgb rgb = color.value_or(Rgb{});
  const kernel::Mix mix = settings.blend == Blend::over  ? kernel::Mix::over
                          : settings.blend == Blend::add ? kernel::Mix::add
                                                         : kernel::Mix::multiply;
  return {{}, {rgb[0], rgb[1], rgb[2]}, settings.opacity, mix};
}

std::vector<VectorGroup> EffectStack::build_paths() {
  std::vector<VectorGroup> groups;
  for (Entry& entry : entries_) {
    const EffectSettings& settings = entry.selection->settings();
    const char* blend = settings.blend == Blend::over ? "" : settings.blend == Blend::add ? "plus-lighter" : "multiply";
    groups.push_back({settings.name, settings.opacity, blend, entry.renderer->build_paths()});
    entry.has_inked = !groups.back().objects.empty();
  }
  return groups;
}

}  // namespace exrink
