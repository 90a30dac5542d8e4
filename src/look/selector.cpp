#include "look/selector.h"

#include <utility>

#include <array>
#include "base/error.h"
#include "base/text.h"

namespace exrink {
namespace {

constexpr std::array<std::string_view, 4> kScopePrefixes = {"", "object:", "material:", "asset:"};

NamePattern parse_name(std::string_view term) {
  for (size_t scope = 1; scope < kScopePrefixes.size(); ++scope) {
    if (!term.starts_with(kScopePrefixes[scope])) continue;
    if (term == kScopePrefixes[scope]) throw argument_error("{} needs a name after it", quote(term));
    return NamePattern(term.substr(kScopePrefixes[scope].size()), static_cast<NameScope>(scope));
  }
  return NamePattern(term);
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

/// The two ends of "3" or "252-255", or nothing for a name.
std::optional<std::pair<std::string_view, std::string_view>> split_range(std::string_view term) {
  const size_t dash = term.find('-');
  const std::string_view first = trim_whitespace(term.substr(0, dash));
  const std::string_view last = dash == std::string::npos ? first : trim_whitespace(term.substr(dash + 1));
  if (!is_digits(first) || !is_digits(last)) return std::nullopt;
  return std::pair(first, last);
}

size_t next_character(std::string_view text, size_t at) {
  do {
    ++at;
  } while (at < text.size() && (static_cast<uint8_t>(text[at]) & 0xc0U) == 0x80);
  return at;
}

/// The characters of a pattern that are not wildcards, and whether it has any that are.
std::pair<std::string, bool> extract_literals(std::string_view pattern) {
  std::string literal;
  bool wild = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '*' || pattern[at] == '?') {
      wild = true;
      continue;
    }
    if (pattern[at] == '\\' && at + 1 < pattern.size()) ++at;
    literal += pattern[at];
  }
  return {literal, wild};
}

}  // namespace

bool NamePattern::matches(std::string_view name) const {
  size_t in_pattern = 0;
  size_t in_name = 0;
  size_t after_star = std::string::npos;  // A mismatch gives the last star one more character.
  size_t star_end = 0;
  while (in_name < name.size()) {
    const bool more = in_pattern < text_.size();
    const size_t literal = in_pattern + (in_pattern + 1 < text_.size() && text_[in_pattern] == '\\' ? 1 : 0);
    if (more && text_[in_pattern] == '*') {
      after_star = ++in_pattern;
      star_end = in_name;
    } else if (more && text_[in_pattern] == '?') {
      ++in_pattern;
      in_name = next_character(name, in_name);
    } else if (more && text_[literal] == name[in_name]) {
      in_pattern = literal + 1;
      ++in_name;
    } else if (after_star != std::string::npos) {
      in_pattern = after_star;
      in_name = star_end = next_character(name, star_end);
    } else {
      return false;
    }
  }
  return text_.find_first_not_of('*', in_pattern) == std::string::npos;
}

std::optional<std::string> NamePattern::exact() const {
  const auto [literal, wild] = extract_literals(text_);
  return wild ? std::nullopt : std::optional(literal);
}

std::string NamePattern::format_term() const { return std::string(kScopePrefixes[std::to_underlying(scope_)]) + text_; }

size_t NamePattern::get_literal_length() const { return extract_literals(text_).first.size(); }

std::string escape_name(std::string_view name) {
  std::string pattern;
  for (size_t index = 0; index < name.size(); ++index) {
    const bool is_outer_space = name[index] == ' ' && (index == 0 || index + 1 == name.size());
    if (is_outer_space || std::string_view("\\,*?=").contains(name[index])) pattern += '\\';
    pattern += name[index];
  }
  return pattern;
}

std::vector<std::string> split_terms(std::string_view text) {
  std::vector<std::string> terms(1);
  size_t kept = 0;  // The length of the last term without its trailing, unescaped spaces.
  for (size_t at = 0; at < text.size(); ++at) {
    std::string& term = terms.back();
    if (text[at] == ',') {
      term.resize(kept);
      terms.emplace_back();
      kept = 0;
    } else if (text[at] != ' ') {
      if (text[at] == '\\' && at + 1 < text.size()) term += text[at++];
      term += text[at];
      kept = term.size();
    } else if (!term.empty()) {
      term += ' ';
    }
  }
  terms.back().resize(kept);
  return terms;
}

Selector parse_selector(std::string_view text) {
  Selector selector;
  for (const std::string& term : split_terms(text)) {
    if (term.empty())
      throw argument_error("it has an empty entry. List IDs and names between commas, as in 3,252-255,hero*");
    const auto ends = split_range(term);
    if (!ends) {
      selector.names.push_back(parse_name(term));
      continue;
    }
    const auto first = parse_number<uint32_t>(ends->first);
    const auto last = parse_number<uint32_t>(ends->second);
    if (!first || !last || *first > *last) {
      throw argument_error("{} is no ID or range. IDs run from 0 to 4294967295, and a range gives the lower first",
                           quote(term));
    }
    selector.ids.push_back({*first, *last});
  }
  return selector;
}

}  // namespace exrink
