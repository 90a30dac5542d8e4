#pragma once

#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.h"
#include "exrink/look.h"
#include "look/key.h"

namespace exrink {

/// The settings of one effect, before they are parsed.
struct EffectArguments {
  std::string type;
  std::map<std::string, Setting, std::less<>> settings;  ///< By key.
  float pixel_scale = 1;                                 ///< Multiplies values whose unit is `Unit::pixels`.
};

/// Returns the Error for a setting of an effect of `type`.
Error make_setting_error(std::string_view type, const Setting& setting, std::string_view reason);

/// The base of every settings class. A member that is initialized with `declare` is a key: that one statement parses
/// it, lists it in the help and adds it to the fingerprint.
class KeyReader {
 public:
  explicit KeyReader(EffectArguments arguments) : arguments_(std::move(arguments)) {}

  [[nodiscard]] const EffectArguments& arguments() const { return arguments_; }
  [[nodiscard]] const std::vector<KeyDescriptor>& keys() const { return keys_; }
  /// The canonical spelling of each value: effects that draw alike have equal maps.
  [[nodiscard]] const std::map<std::string, std::string>& canonical_values() const { return canonical_values_; }

  /// Throws the invalid-argument Error for the setting of `key`, which was given.
  [[noreturn]] void reject_key(std::string_view key, std::string_view reason) const;

 protected:
  template <class T>
  T declare(const KeyDescriptor& key) {
    keys_.emplace_back(key).kind = get_value_kind<T>();
    const auto given = arguments_.settings.find(key.name);
    if (given != arguments_.settings.end()) return parse_setting<T>(key, given->second);
    if (key.default_value.empty()) return T{};
    return parse_setting<T>(key, {std::string(key.name), std::string(key.default_value)});
  }

  template <class T>
  PerObject<T> declare_per_object(const KeyDescriptor& key) {
    keys_.emplace_back(key).kind = get_value_kind<T>();
    PerObject<T> entries;
    for (auto given = arguments_.settings.lower_bound(key.name);
         given != arguments_.settings.end() && given->first.starts_with(key.name); ++given) {
      entries.emplace_back(parse_key_selector(key, given->second), parse_setting<T>(key, given->second));
    }
    return entries;
  }

  [[nodiscard]] bool is_given(std::string_view key) const { return arguments_.settings.contains(key); }
  /// Whether the user gave `key`, and not a default or a built-in look.
  [[nodiscard]] bool is_requested(std::string_view key) const {
    return is_given(key) && !arguments_.settings.find(key)->second.is_preset;
  }

 private:
  template <class T>
  T parse_setting(const KeyDescriptor& key, const Setting& setting) try {
    T value{};
    canonical_values_[setting.key] = parse_value(key, setting.value, value);
    const float scale = key.unit == Unit::pixels ? arguments_.pixel_scale : 1;
    if constexpr (std::is_floating_point_v<T>) value *= scale;
    if constexpr (std::is_same_v<T, NumberPair>) {
      if (value) value = {(*value)[0] * scale, (*value)[1] * scale};
    }
    return value;
  } catch (const Error& error) {
    throw make_setting_error(arguments_.type, setting, error.what());
  }

  [[nodiscard]] Selector parse_key_selector(const KeyDescriptor& key, const Setting& setting) const;

  EffectArguments arguments_;
  std::vector<KeyDescriptor> keys_;
  std::map<std::string, std::string> canonical_values_;
};

}  // namespace exrink
