#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "contours/contour_set.h"
#include "image/vector_drawing.h"
#include "selection/selection.h"
#include "strokes/ink.h"
#include "strokes/stroke_layer.h"

namespace exrink {

/// What an effect builds its stages from.
struct EffectSetup {
  Pipeline& pipeline;
  const Selection& selection;
  const Selection* overlapped;  ///< The same for the objects in `Geometry::overlap`; null without that.
  ContourCache& contours;
  bool as_curves;  ///< The output is vector paths.
};

/// Draws one effect on one frame. Its constructor adds any stages that it needs.
class EffectRenderer {
 public:
  explicit EffectRenderer(const EffectSetup& setup)
      : runtime_(setup.pipeline.runtime()),
        kernels_(runtime_.kernels()),
        selection_(setup.selection),
        gbuffer_(selection_.gbuffer()) {}
  virtual ~EffectRenderer() = default;

  /// Returns what `draw_band` reads.
  [[nodiscard]] virtual std::vector<Input> list_inputs() const = 0;
  /// Draws into `ink`, which is empty. It is called on many threads at once.
  virtual void draw_band(int band, Ink& ink) const = 0;
  /// Returns the strokes that draw the ink or its boundary. Those are sharp, however blurred the passes are.
  [[nodiscard]] virtual const StrokeLayer* find_strokes() const { return nullptr; }

  /// For an effect that draws strokes, after the pipeline has run with `as_curves`.
  [[nodiscard]] virtual std::vector<VectorObject> build_paths() const { return {}; }

 protected:
  const Runtime& runtime_;
  const kernel::Table& kernels_;
  const Selection& selection_;
  const GBuffer& gbuffer_;
};

/// One effect with one of its methods: a row of the registry.
struct EffectDefinition {
  std::string_view type;
  std::string_view method;
  std::string_view summary;       ///< For help. Only the first method of a type has one.
  std::vector<Setting> defaults;  ///< Those that differ from the effect's first method, or from `EffectSettings`.
  std::unique_ptr<EffectSettings> (*parse_settings)(EffectArguments arguments);
  std::unique_ptr<EffectRenderer> (*create_renderer)(const EffectSetup& setup, const EffectSettings& settings);
};

/// `Renderer` is constructed from an `EffectSetup` and its `Settings`.
template <class Settings, class Renderer>
EffectDefinition define_effect(std::string_view type, std::string_view method, std::string_view summary = "",
                               std::vector<Setting> defaults = {}) {
  return {type,
          method,
          summary,
          std::move(defaults),
          [](EffectArguments arguments) -> std::unique_ptr<EffectSettings> {
            return std::make_unique<Settings>(std::move(arguments));
          },
          [](const EffectSetup& setup, const EffectSettings& settings) -> std::unique_ptr<EffectRenderer> {
            return std::make_unique<Renderer>(setup, static_cast<const Settings&>(settings));
          }};
}

}  // namespace exrink
