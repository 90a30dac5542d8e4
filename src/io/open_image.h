#pragma once

#include <string>

#include "image/image_source.h"

namespace exrink {

/// Which images of a file that is not an EXR, such as the pages of a TIFF, become parts.
enum class Pages { first, all };

/// Reads the headers of an EXR, or of any other image that OpenImageIO knows, and checks them against the limits and
/// the file's size. Throws an input Error.
SourcePointer open_image(const Runtime& runtime, const std::string& path, Pages pages = Pages::all);

}  // namespace exrink
