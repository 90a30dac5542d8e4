#pragma once

#include <memory>

#include "io/open_image.h"

namespace exrink {

/// Opens a file that is not an EXR through OpenImageIO. A page is read whole, when its first block is asked for.
SourcePointer open_with_oiio(const Runtime& runtime, std::shared_ptr<const InputFile> file, Pages pages);

}  // namespace exrink
