#pragma once

#include <string>
#include <vector>
#include "metrics/noise_windows.h"

namespace exrink {

/// Says which channel has changed, by how much and where.
std::string describe(const NoiseChange& change);

/// Whether the golden image is an EXR file that exrink has drawn, or a file of integers, whose metadata is not read.
bool may_be_inked(const Pairing& pairing);

/// Returns a sentence for each likely reason why the noise of the two images is not alike.
std::vector<std::string> explain_unlike_noise(const Pairing& pairing, const NoiseResult& noise, bool is_correlated);

}  // namespace exrink
