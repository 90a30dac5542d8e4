#pragma once

#include <memory>
#include <string>

#include "base/input_file.h"
#include "base/runtime.h"

namespace exrink {

/// Whether the extension of `path` is that of an SVG file, which is compared as text.
bool is_svg(const std::string& path);

/// Opens an image or SVG file and checks that all of it can be read. Throws an input Error otherwise.
std::shared_ptr<const InputFile> open_complete_file(const Runtime& runtime, const std::string& path);

}  // namespace exrink
