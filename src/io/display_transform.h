#pragma once

#include <optional>
#include <string>

#include <vector>
#include "image/color_space.h"
#include "io/image_writers.h"

namespace exrink {

/// A display and view of the OpenColorIO configuration that $OCIO names. With neither, images are sRGB.
struct OcioView {
  std::string display;
  std::string view;

  [[nodiscard]] bool empty() const { return display.empty() && view.empty(); }
};

/// The `ColorSpaceLookup` of the configuration that $OCIO names. Throws an invalid-argument Error if it is unusable.
std::optional<ColorSpace> find_ocio_color_space(const std::string& name);

/// Returns the views of the configuration that $OCIO names, if any. Throws an invalid-argument Error if it is unusable.
std::vector<OcioView> list_ocio_views();

/// Returns how to show colors of `space`. Throws an invalid-argument Error if the view is not available.
DisplayTransform make_display_transform(const ColorSpace& space, const OcioView& ocio);

}  // namespace exrink
