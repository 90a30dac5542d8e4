// The input is a Cryptomatte manifest, and also the name of an object.

#include <bit>
#include <cmath>
#include <string_view>

#include "aov/cryptomatte.h"
#include "base/text.h"
#include "target.h"

void exrink::fuzz::run_input(std::string_view input) {
  require(std::isnormal(std::bit_cast<float>(hash_cryptomatte_name(input))), "an ID is a normal float");
  for (const auto& entry : parse_manifest(input).value_or(Manifest{}))
    require(!make_printable(entry.first).contains('\x1b'), "make_printable removes escape characters");
}
