#pragma once

#include "image/image_source.h"

namespace exrink {

/// Returns `source` with the channels that its format implies and that `other` has: an opaque alpha, and R, G and B for
/// gray. The gray channel of a part is then left out.
SourcePointer add_implied_channels(const SourcePointer& source, const ImageInfo& other);

}  // namespace exrink
