#include "look/key_reader.h"

#include "base/text.h"

namespace exrink {

Error make_setting_error(std::string_view type, const Setting& setting, std::string_view reason) {
  return argument_error("{}{} {}={}: {}.", setting.origin, type, make_printable(setting.key),
                        make_printable(setting.value), reason);
}

void KeyReader::reject_key(std::string_view key, std::string_view reason) const {
  throw make_setting_error(arguments_.type, arguments_.settings.at(std::string(key)), reason);
}

Selector KeyReader::parse_key_selector(const KeyDescriptor& key, const Setting& setting) const try {
  return parse_selector(std::string_view(setting.key).substr(key.name.size()));
} catch (const Error& error) {
  throw make_setting_error(arguments_.type, setting, error.what());
}

}  // namespace exrink
