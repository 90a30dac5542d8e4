#include "base/text.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

namespace exrink {
namespace {

/// The length of the printable UTF-8 character that starts `text`, or 0.
size_t get_printable_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    const auto next = static_cast<uint8_t>(text[i]);
    if ((next & 0xc0U) != 0x80) return 0;
    code = code << 6U | (next & 0x3fU);
  }
  const uint32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool no_character = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
  return code >= least && !no_character ? length : 0;
}

bool is_ascii_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

size_t compute_edit_distance(std::string_view a, std::string_view b) {
  // Object paths share long prefixes.
  const size_t prefix_length = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(prefix_length);
  b.remove_prefix(prefix_length);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 0; i < a.size(); ++i) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (a[i] == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string make_printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t length = get_printable_length(text);
    if (length == 0) result += std::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    result += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string quote(std::string_view text) { return "'" + make_printable(text) + "'"; }

std::string quote_all(const std::vector<std::string>& names, size_t max_count) {
  const auto shown =
      names | std::views::take(max_count) | std::views::transform(quote) | std::ranges::to<std::vector>();
  return join_strings(shown, ", ") +
         (names.size() > max_count ? std::format(" and {} more", names.size() - max_count) : "");
}

std::string format_count(int64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string quote_for_shell(std::string_view text) {
  const auto plain = [](char c) { return is_ascii_alphanumeric(c) || std::string_view("_-+=.,/:@%").contains(c); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  const bool needs_escapes = make_printable(text) != text;
  std::string inner;
  for (const char c : text) {
    if (needs_escapes && (c == '\\' || c == '\'')) inner += '\\';
    inner += c == '\'' && !needs_escapes ? "'\\''" : std::string(1, c);
  }
  return (needs_escapes ? "$'" : "'") + make_printable(inner) + "'";
}

std::string escape_xml(std::string_view text) {
  std::string result;
  for (const char c : make_printable(text)) {
    const bool markup = std::string_view("<>&\"'").contains(c);
    result += markup ? std::format("&#{};", int{c}) : std::string(1, c);
  }
  return result;
}

std::string fold_name(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c >= 'A' && c <= 'Z') {
      result += static_cast<char>(c - 'A' + 'a');
    } else if (is_ascii_alphanumeric(c) || static_cast<uint8_t>(c) >= 0x80) {
      result += c;
    }
  }
  return result;
}

std::string_view trim_whitespace(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> words(1);
  for (const char c : text) {
    if (c == separator) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string join_strings(const std::vector<std::string>& words, std::string_view separator) {
  return words | std::views::join_with(separator) | std::ranges::to<std::string>();
}

std::vector<std::string> find_nearest_words(std::string_view word, const std::vector<std::string>& candidates,
                                            size_t count) {
  constexpr size_t kCompared = 200;  // Bounds the cost for absurdly long names.
  const std::string plain = fold_name(word.substr(0, kCompared));
  std::vector<std::pair<size_t, size_t>> ranked;  // Distance and index.
  ranked.reserve(candidates.size());
  for (const std::string_view candidate : candidates)
    ranked.emplace_back(compute_edit_distance(plain, fold_name(candidate.substr(0, kCompared))), ranked.size());
  count = std::min(count, ranked.size());
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<ptrdiff_t>(count));
  std::vector<std::string> nearest;
  for (const auto& [distance, index] : std::span(ranked).first(count)) nearest.push_back(candidates[index]);
  return nearest;
}

}  // namespace exrink
