#include "look/key.h"

#include <algorithm>
#include <cmath>

#include <ranges>
#include "base/error.h"
#include "base/text.h"
#include "look/css_colors.h"

namespace exrink {
namespace {

ColorSource parse_color(std::string_view text) {
  using From = ColorSource::From;
  if (const std::vector<std::string> words = split(text, ','); words.size() == 3) {
    const auto parse_channel = [&](size_t i) {
      return static_cast<float>(parse_bounded_number(words[i], {0, 65504}, false));
    };
    const Rgb channels = {parse_channel(0), parse_channel(1), parse_channel(2)};
    // Integers up to 16 are plausible linear values, as in 1,0,0 or 4,2,0.
    const auto is_byte = [](const std::string& word) {
      return parse_number<uint8_t>(trim_whitespace(word)).has_value();
    };
    if (!std::ranges::all_of(words, is_byte) || std::ranges::max(channels) <= 16) return {From::linear, channels};
    return {From::srgb,
            {srgb_to_linear(channels[0] / 255), srgb_to_linear(channels[1] / 255), srgb_to_linear(channels[2] / 255)}};
  }
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  if (const auto hex = parse_number<uint32_t>(digits, 16); hex && digits.size() == 6)
    return {From::srgb, decode_hex_color(*hex)};
  const std::string name = fold_name(text);
  if (name == "surface") return {From::surface, {}};
  if (name == "id") return {From::id, {}};
  std::vector<std::string> names;
  for (const CssColor& color : kCssColors) {
    if (color.name == name) return {From::srgb, decode_hex_color(color.hex)};
    names.emplace_back(color.name);
  }
  throw argument_error("give rrggbb, r,g,b or a CSS color name such as {}", find_nearest_words(name, names, 1)[0]);
}

}  // namespace

double parse_bounded_number(std::string_view text, Range range, bool is_integer) {
  const auto value = parse_number<double>(trim_whitespace(text));
  if (value && *value >= range.min && *value <= range.max && (!is_integer || *value == std::floor(*value)))
    return *value;
  throw argument_error("give a {}number from {} to {}", is_integer ? "whole " : "", format_number(range.min),
                       format_number(range.max));
}

size_t parse_choice(std::string_view text, std::string_view choices) {
  const std::vector<std::string> names = split(choices, '|');
  const auto found = std::ranges::find(names, trim_whitespace(text));
  if (found == names.end()) throw argument_error("give one of {}", join_strings(names, ", "));
  return static_cast<size_t>(found - names.begin());
}

std::string parse_value(const KeyDescriptor& key, std::string_view text, NumberPair& value) {
  value.reset();
  if (text == "none") return "none";
  const std::vector<std::string> words = split(text, ',');
  if (words.size() != 2) throw argument_error("give two numbers with a comma between them");
  auto& [first, second] = value.emplace();
  const std::string spelling = parse_value(key, words[0], first);
  return spelling + "," + parse_value(key, words[1], second);
}

std::string parse_value(const KeyDescriptor& key, std::string_view text, Direction& value) {
  value.reset();
  if (text == "none") return "none";
  const std::vector<std::string> words = split(text, ',');
  if (words.size() != 3) throw argument_error("give three numbers with commas between them");
  std::array<float, 3>& axes = value.emplace();
  for (auto [axis, word] : std::views::zip(axes, words)) parse_value(key, word, axis);
  const float size = std::hypot(axes[0], axes[1], axes[2]);
  if (size == 0) throw argument_error("give a direction that is not 0");
  for (float& axis : axes) axis /= size;
  return std::format("{}", axes);
}

std::string parse_value(const KeyDescriptor& key, std::string_view text, ChoiceSet& value) {
  value = {};
  for (const std::string& word : split(text, ',')) value.bits |= 1U << parse_choice(word, key.syntax);
  return std::format("{}", value.bits);
}

std::string parse_value(const KeyDescriptor& /*key*/, std::string_view text, Selector& value) {
  value = parse_selector(text);
  return join_strings(split_terms(text), ",");
}

std::string parse_value(const KeyDescriptor& /*key*/, std::string_view text, PassName& value) {
  if (text.empty()) throw argument_error("give a layer or a file");
  value.text = text;
  return value.is_none() ? "none" : "pass";
}

std::string parse_value(const KeyDescriptor& /*key*/, std::string_view text, BrushName& value) {
  value.text = text;
  if (text.empty() || (value.is_file() && !text.contains('.') && !text.contains('/')))
    throw argument_error("give pencil, dry, none or an image file");
  return value.is_file() ? "file" : value.text;
}

std::string parse_value(const KeyDescriptor& /*key*/, std::string_view text, ColorSource& value) {
  value = parse_color(trim_whitespace(text));
  return std::format("{}:{}", std::to_underlying(value.from), value.value);
}

std::string parse_value(const KeyDescriptor& /*key*/, std::string_view text, std::string& value) {
  constexpr size_t kMaxLength = 200;  // An EXR channel name has at most 255 bytes.
  if (text.empty() || text.size() > kMaxLength || text.find_first_of(".=") != std::string::npos ||
      make_printable(text) != text)
    throw argument_error("give up to {} printable characters, without a dot or an equals sign", kMaxLength);
  return value = text;
}

}  // namespace exrink
