#include "image/compression.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace exrink {
namespace {

struct CodecInfo {
  std::string_view name;
  int rows;
  bool lossless;
  int max_level;  ///< 0 if it takes none.
};

constexpr std::array<CodecInfo, 12> kCodecs = {{{"none", 1, true, 0},
                                                {"rle", 1, true, 0},
                                                {"zips", 1, true, 9},
                                                {"zip", 16, true, 9},
                                                {"piz", 32, true, 0},
                                                {"pxr24", 16, false, 0},
                                                {"b44", 32, false, 0},
                                                {"b44a", 32, false, 0},
                                                {"dwaa", 32, false, 250000},
                                                {"dwab", 256, false, 250000},
                                                {"htj2k256", 256, true, 0},
                                                {"htj2k32", 32, true, 0}}};

const CodecInfo& get_info(Codec codec) { return kCodecs[static_cast<size_t>(codec)]; }

}  // namespace

std::string_view get_name(Codec codec) { return get_info(codec).name; }
int get_rows_per_chunk(Codec codec) { return get_info(codec).rows; }
bool is_lossless(Codec codec) { return get_info(codec).lossless; }

int get_max_level(Codec codec) { return get_info(codec).max_level; }

std::optional<Codec> find_codec(std::string_view name) {
  const auto* found = std::ranges::find(kCodecs, fold_name(name), &CodecInfo::name);
  return found == kCodecs.end() ? std::nullopt : std::optional(static_cast<Codec>(found - kCodecs.begin()));
}

}  // namespace exrink
