#pragma once

#include <stop_token>

#include "base/error.h"
#include "exrink/compare.h"
#include "image/image_source.h"

namespace exrink {

/// Compares two images, in memory that does not grow with their height. Throws an Error.
ComparisonResult compare_sources(const SourcePointer& golden, const SourcePointer& test, const CompareOptions& options,
                                 const std::stop_token& stop);

}  // namespace exrink
