#include <nlohmann/json.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "aov/cryptomatte.h"
#include "base/hash.h"
#include "base/text.h"

namespace exrink {

std::optional<Manifest> parse_manifest(std::string_view json) {
  const auto document = nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (!document.is_object()) return std::nullopt;
  Manifest manifest;
  for (const auto& [name, value] : document.items()) {
    const auto id = value.is_string() ? parse_number<uint32_t>(value.get_ref<const std::string&>(), 16) : std::nullopt;
    if (!id) return std::nullopt;
    manifest[name] = *id;
  }
  return manifest;
}

uint32_t hash_cryptomatte_name(std::string_view name) {
  const uint32_t hash = murmur3(name, 0);
  const uint32_t exponent = hash >> 23U & 0xffU;
  return exponent == 0 || exponent == 0xff ? hash ^ 1U << 23U : hash;  // As a float it must be a normal number.
}

}  // namespace exrink
