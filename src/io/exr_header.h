#pragma once

#include <ImfForward.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/input_file.h"
#include "image/image_info.h"

/// Between OpenEXR's headers and PartInfo.
namespace exrink {

/// The first bytes of every EXR file.
inline constexpr std::string_view kExrMagic = "\x76\x2f\x31\x01";

/// Reads the headers of a file whose attribute sizes are known to be sound. Throws an input Error, or OpenEXR's own.
std::vector<PartInfo> read_exr_headers(const InputFile& file);

/// Whether `header` has the data window and the tiling that `part` was read with.
bool has_same_layout(const Imf::Header& header, const PartInfo& part);

/// The header of a scanline part with the name, windows, codec, channels and attributes of `part`.
Imf::Header make_exr_header(const PartInfo& part);

/// All that an EXR file holds before its tables of chunk offsets.
std::string serialize_exr_headers(const std::vector<PartInfo>& parts);

}  // namespace exrink
