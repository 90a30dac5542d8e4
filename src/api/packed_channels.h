#pragma once

#include "image/channel_rows.h"
#include "pipeline/pipeline.h"

namespace exrink {

/// Packing adds about a third to a job's time, so it starts above a 1080p float image.
inline constexpr size_t kMaxUnpackedBytes = 40'000'000;

/// Returns the pixels of `rgba`, for a stage that follows the whole-frame stages which `pipeline` has so far. Such a
/// stage makes the pipeline retain every row, so large channels are retained in compressed form.
RgbaRows retain_packed(Pipeline& pipeline, const RgbaRows& rgba, size_t max_unpacked_bytes = kMaxUnpackedBytes);

}  // namespace exrink
