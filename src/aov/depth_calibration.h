#pragma once

#include "aov/depth_samples.h"

namespace exrink {

/// Estimates the width of a pixel in the units of depth, and the depth's noise, from as few rows as suffice. `storage`
/// has the errors that the file's format implies; `width` is that of the display window.
kernel::DepthModel calibrate_depth(DepthSampler& sampler, const kernel::DepthModel& storage, int width);

}  // namespace exrink
