#pragma once

#include <array>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "image/color.h"
#include "look/selector.h"

namespace exrink {

struct Range {
  double min = 0;
  double max = 0;
};

enum class Unit {
  none,
  pixels,  ///< Scaled by `reference_height`.
  degrees,
  scene_units,
};

/// What kind of control edits a key.
enum class ValueKind { number, integer, choice, choice_set, color, selector, pass, brush, text };

/// One key of an effect. It serves the command line, look files, `--help` and the job fingerprint. The C++ type that it
/// is declared with selects the parser.
struct KeyDescriptor {
  std::string_view name;             ///< Ends with a dot if a selector follows it, as in "palette.3".
  Range range{};                     ///< Of numbers.
  std::string_view syntax{};         ///< For help. For an enumeration or `bool`: the choices in order, as "a|b|c".
  std::string_view default_value{};  ///< As a user would write it. Empty if there is none, or it varies by effect.
  Unit unit = Unit::none;
  std::string_view help;
  ValueKind kind = ValueKind::text;  ///< Set from the C++ type when the key is declared.
};

/// Returns the descriptor of `name`, which sets `key` for some objects.
constexpr KeyDescriptor make_per_object_key(const KeyDescriptor& key, std::string_view name, std::string_view help) {
  return {name, key.range, key.syntax, "", key.unit, help};
}

/// Where the color of ink comes from.
struct ColorSource {
  enum class From {
    srgb,    ///< `value` is linear Rec. 709, and is converted to the frame's primaries.
    linear,  ///< `value` is used unchanged.
    id,      ///< Each object gets the color of its ID.
    surface  ///< The beauty of the line's owner.
  };
  From from = From::id;
  Rgb value{};
};

/// A layer or file. Empty if the key is not set.
struct PassName {
  std::string text;

  [[nodiscard]] bool is_none() const { return text == "none"; }
  [[nodiscard]] bool is_set() const { return !text.empty() && !is_none(); }
};

/// A procedural brush, "none", or an image file.
struct BrushName : PassName {
  [[nodiscard]] bool is_file() const { return is_set() && text != "pencil" && text != "dry"; }
};

/// A subset of the choices in `KeyDescriptor::syntax`, one bit for each.
struct ChoiceSet {
  uint32_t bits = 0;

  template <class Choice>
  [[nodiscard]] bool contains(Choice choice) const {
    return (bits >> std::to_underlying(choice) & 1U) != 0;
  }
};

/// Two numbers, or "none".
using NumberPair = std::optional<std::array<float, 2>>;

/// Three numbers that are not all 0, scaled to length 1; or "none".
using Direction = std::optional<std::array<float, 3>>;

/// The values of `KEY.SELECTOR=VALUE` settings, in the order of their selectors' text.
template <class T>
using PerObject = std::vector<std::pair<Selector, T>>;

template <class T>
constexpr ValueKind get_value_kind() {
  if (std::is_enum_v<T> || std::is_same_v<T, bool>) return ValueKind::choice;
  if (std::is_arithmetic_v<T>) return std::is_integral_v<T> ? ValueKind::integer : ValueKind::number;
  if (std::is_same_v<T, ChoiceSet>) return ValueKind::choice_set;
  if (std::is_same_v<T, ColorSource>) return ValueKind::color;
  if (std::is_same_v<T, Selector>) return ValueKind::selector;
  if (std::is_same_v<T, BrushName>) return ValueKind::brush;
  return std::is_same_v<T, PassName> ? ValueKind::pass : ValueKind::text;
}

// Each parser stores the value of `text` and returns its canonical spelling, which contains no path. It throws an
// invalid-argument Error that says what the key takes.

double parse_bounded_number(std::string_view text, Range range, bool is_integer);
size_t parse_choice(std::string_view text, std::string_view choices);

template <class T>
  requires std::is_scalar_v<T>
std::string parse_value(const KeyDescriptor& key, std::string_view text, T& value) {
  if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    value = static_cast<T>(parse_choice(text, key.syntax));
    return std::format("{}", static_cast<int>(value));
  } else {
    value = static_cast<T>(parse_bounded_number(text, key.range, std::is_integral_v<T>));
    return std::format("{}", value);
  }
}

std::string parse_value(const KeyDescriptor& key, std::string_view text, NumberPair& value);
std::string parse_value(const KeyDescriptor& key, std::string_view text, Direction& value);
std::string parse_value(const KeyDescriptor& key, std::string_view text, ChoiceSet& value);
std::string parse_value(const KeyDescriptor& key, std::string_view text, Selector& value);
std::string parse_value(const KeyDescriptor& key, std::string_view text, PassName& value);
std::string parse_value(const KeyDescriptor& key, std::string_view text, BrushName& value);
std::string parse_value(const KeyDescriptor& key, std::string_view text, ColorSource& value);
/// A name that can be part of an EXR channel name and of a `--set` argument.
std::string parse_value(const KeyDescriptor& key, std::string_view text, std::string& value);

}  // namespace exrink
