#pragma once

#include <memory>

#include "image/image_source.h"
#include "io/exr_header.h"

namespace exrink {

/// Opens a file that starts like an EXR.
SourcePointer open_exr(const Runtime& runtime, std::shared_ptr<const InputFile> file);

}  // namespace exrink
