
#include <utility>

#include <vector>
#include "effects/stroke_renderer.h"

namespace exrink {
namespace {

struct OutlineSettings final : StrokeSettings {
  explicit OutlineSettings(EffectArguments arguments) : StrokeSettings(std::move(arguments)) {
    set_side(declare<LineSide>(keys::kSide));
  }

  static std::vector<EdgeSource> list_edge_sources(Pipeline& /*pipeline*/, const Selection& selection) {
    return {make_mask_source(selection, kernel::kCovered)};
  }
};

}  // namespace

EffectDefinition define_outline() {
  return define_effect<OutlineSettings, StrokeRenderer>("outline", "subpixel", "The boundary of the selected objects",
                                                        {{"show", "all"}});
}

}  // namespace exrink
