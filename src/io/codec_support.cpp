#include "io/codec_support.h"

#include <ImfCompression.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace exrink {

bool has_codec(int number) {
  return number >= 0 && number < int{Imf::NUM_COMPRESSION_METHODS} && number <= std::to_underlying(Codec::htj2k32);
}

Compression parse_compression(std::string_view text) {
  const size_t colon = text.find(':');
  const std::optional<Codec> codec = find_codec(text.substr(0, colon));
  if (!codec || !has_codec(std::to_underlying(*codec))) {
    std::vector<std::string> names;
    for (int i = 0; has_codec(i); ++i) names.emplace_back(get_name(static_cast<Codec>(i)));
    throw argument_error("`compression` {}: {}give one of {}.", quote(text), codec ? "that needs OpenEXR 3.4; " : "",
                         join_strings(names, ", "));
  }
  if (colon == std::string::npos) return {*codec};
  const int max_level = get_max_level(*codec);
  if (max_level == 0)
    throw argument_error("`compression` {}: {} takes no level. Leave it out.", quote(text), get_name(*codec));
  const std::optional<int> level = parse_number<int>(text.substr(colon + 1));
  if (!level || *level < 1 || *level > max_level)
    throw argument_error("`compression` {}: give a level that is a whole number from 1 to {}.", quote(text), max_level);
  return {*codec, level};
}

}  // namespace exrink
