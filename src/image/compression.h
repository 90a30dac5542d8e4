#pragma once

#include <optional>
#include <string_view>

namespace exrink {

/// The numbers are those of the EXR format.
enum class Codec { none, rle, zips, zip, piz, pxr24, b44, b44a, dwaa, dwab, htj2k256, htj2k32 };

struct Compression {
  Codec codec = Codec::zip;
  std::optional<int> level;  ///< ZIP's effort or DWA's loss.
};

std::string_view get_name(Codec codec);
int get_rows_per_chunk(Codec codec);
bool is_lossless(Codec codec);
inline bool is_zip(Codec codec) { return codec == Codec::zip || codec == Codec::zips; }

/// Returns the codec of that name, in any case.
std::optional<Codec> find_codec(std::string_view name);

/// Returns the highest level that `codec` takes, or 0 if it takes none.
int get_max_level(Codec codec);

}  // namespace exrink
