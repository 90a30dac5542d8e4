#pragma once

#include <span>
#include <string>

#include "base/input_file.h"
#include "image/box.h"
#include "image/vector_drawing.h"
#include "io/image_writers.h"

namespace exrink {

struct SvgDocument {
  Box display_window;
  float pixel_aspect_ratio;  ///< The paths are in square pixels, so the window's width is multiplied by it.
  std::span<const VectorGroup> groups;
  DisplayTransform transform;
  std::string fingerprint;
};

/// Formats the paths on all threads. Throws an output Error.
void write_svg(const Runtime& runtime, const std::string& path, const SvgDocument& document);

/// Returns the text of an SVG file without its fingerprint or carriage returns. Throws an input Error if it is cut
/// short.
std::string read_svg_drawing(const InputFile& file);

}  // namespace exrink
