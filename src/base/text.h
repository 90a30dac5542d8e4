#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace exrink {

/// `text` with control characters and broken UTF-8 written as \xNN, so that it is inert on a terminal and valid in
/// JSON and XML.
std::string make_printable(std::string_view text);

/// Returns `text`, printable and in single quotes, for a message.
std::string quote(std::string_view text);

/// Returns `names` quoted and comma-separated. Beyond `max_count` it gives only their number.
std::string quote_all(const std::vector<std::string>& names, size_t max_count = 12);

/// `text` as one word of a POSIX shell command.
std::string quote_for_shell(std::string_view text);

/// The same for a `path` that must not be taken for an option.
inline std::string quote_path_for_shell(const std::string& path) {
  return quote_for_shell(path.starts_with('-') ? "./" + path : path);
}

/// `text`, printable, as character data or an attribute's value in XML or HTML.
std::string escape_xml(std::string_view text);

/// Lower-case letters and digits alone, so that "Object Index" equals "object_index". Other scripts are kept.
std::string fold_name(std::string_view text);

std::string_view trim_whitespace(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join_strings(const std::vector<std::string>& words, std::string_view separator);

/// Returns the shortest text that reads back as `value`, with an exponent only below 1e-4 and from 1e16.
template <std::floating_point T>
std::string format_number(T value) {
  std::array<char, 64> text{};
  const bool is_fixed = value == 0 || (std::abs(value) >= T(1e-4) && std::abs(value) < T(1e16));
  const auto notation = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, notation).ptr};
}

/// Returns "1 pixel", "2 pixels" and so on.
std::string format_count(int64_t count, std::string_view noun);

/// Returns up to `count` of `candidates`, in ascending edit distance from `word`.
std::vector<std::string> find_nearest_words(std::string_view word, const std::vector<std::string>& candidates,
                                            size_t count);

/// The number that is the whole of `text`, if it is one.
template <class T>
std::optional<T> parse_number(std::string_view text, auto... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace exrink
