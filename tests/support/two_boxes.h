#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/exr_image.h"

/// One small scene whose passes can be stored under any names: a creased box in front of a flat one, on an empty
/// background.
namespace exrink::test::two_boxes {

inline constexpr Box kFrame = {0, 0, 48, 40};
inline constexpr Box kNearBox = {6, 5, 26, 23};   ///< ID 3, "bunny", at depth 4, with a vertical crease at its center.
inline constexpr Box kFarBox = {20, 16, 42, 35};  ///< ID 7, "default", at depth 8.
inline constexpr uint32_t kNearHash = 0x13851a76;
inline constexpr uint32_t kFarHash = 0x42c9679f;

/// Effects whose image changes if the beauty, the depth, the normal or the ID is misread.
inline const std::string kAllPassEffects = " edges method=scharr outline method=sum custom=none select=3 color=1,0,0 ";
/// The same without the ID.
inline const std::string kGeometryEffects = " edges method=scharr ";

enum class Pass {
  beauty,
  depth,
  normal,
  id,            ///< As integer-valued floats.
  uint_id,       ///< As unsigned integers.
  ranks,         ///< Two ranks of a Cryptomatte.
  custom_depth,  ///< The far box alone.
  custom_id,
  distractor  ///< Stripes that would show in the image if they were detected as any pass.
};

/// The channels `prefix + component` hold one pass, its components in order.
struct Layer {
  Pass pass;
  std::string prefix;
  std::string components;  ///< Separated by spaces.

  [[nodiscard]] std::vector<std::string> channels() const;
};

float get_pass_value(Pass pass, size_t component, int x, int y);

/// A part with these layers; it has no name if `name` is empty.
Part make_part(const std::vector<Layer>& layers, const std::string& name = "", const Box& window = kFrame);

/// `R,G,B,A`, `Z`, `N` and `id`.
Part make_default_part(const Box& window = kFrame);
/// The same, and a layer `Custom`.
Part make_part_with_custom_passes();

inline const std::string kManifest = R"({"bunny":"13851a76","default":"42c9679f"})";

/// Adds the attributes of a Cryptomatte; it has no manifest if `manifest` is empty.
void declare_cryptomatte(Part& part, const std::string& key, const std::string& name,
                         const std::string& manifest = kManifest);

/// The alpha of the part of the near or the far box that the camera sees.
Part make_matte(bool is_near);

}  // namespace exrink::test::two_boxes
