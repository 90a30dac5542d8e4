
#include <string>
#include <string_view>

#include <utility>
#include "base/error.h"
#include "base/text.h"
#include "look/look_file.h"

namespace exrink {

Result<Look> load_look(const std::string& name_or_path) {
  return load_look_file(name_or_path).transform([](LookFile file) { return std::move(file.look); });
}

Result<LookFile> load_look_file(const std::string& name_or_path) {
  return catch_errors(quote(name_or_path), [&] { return read_look(name_or_path); });
}

Result<Look> parse_look(std::string_view text, std::string_view file_name) {
  return catch_errors(quote(file_name), [&] { return parse_look_text(text, file_name).look; });
}

}  // namespace exrink
