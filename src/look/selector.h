#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace exrink {

/// Which Cryptomatte a name belongs to.
enum class NameScope { any, object, material, asset };

/// A name in which `*` stands for any text and `?` for one character. A backslash makes the next character literal.
class NamePattern {
 public:
  explicit NamePattern(std::string_view text, NameScope scope = NameScope::any) : text_(text), scope_(scope) {}

  [[nodiscard]] bool matches(std::string_view name) const;
  /// The one name that it matches, if it has no wildcard.
  [[nodiscard]] std::optional<std::string> exact() const;

  /// Its characters less its wildcards: of two patterns, the one with more is the more specific.
  [[nodiscard]] size_t get_literal_length() const;
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] NameScope scope() const { return scope_; }
  /// Returns the text with the prefix of its scope.
  [[nodiscard]] std::string format_term() const;

 private:
  std::string text_;
  NameScope scope_;
};

struct IdRange {
  uint32_t first = 0;
  uint32_t last = 0;
};

/// Some objects: by number in an ID pass, and by name in a Cryptomatte.
struct Selector {
  std::vector<IdRange> ids;
  std::vector<NamePattern> names;

  [[nodiscard]] bool empty() const { return ids.empty() && names.empty(); }
};

/// Returns the pattern that matches only `name`, in a selector and in the name of a per-object key.
std::string escape_name(std::string_view name);

/// Splits at each comma that no backslash escapes. The escapes stay in the terms.
std::vector<std::string> split_terms(std::string_view text);

/// Reads "3,252-255,hero*,material:skin". Throws a usage Error.
Selector parse_selector(std::string_view text);

}  // namespace exrink
