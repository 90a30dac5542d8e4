// The input is a look file. If it starts with a space, it is the effect words of a command line instead, and after a
// line break one value of --set.

#include <string>
#include <string_view>

#include "base/limits.h"
#include "base/text.h"
#include "cli/effect_words.h"
#include "effects/resolve_look.h"
#include "look/look_file.h"
#include "target.h"

namespace exrink::fuzz {
namespace {

Look parse_command_line(std::string_view input) {
  const size_t line_end = input.find('\n');
  Look look = parse_effect_words(split(input.substr(0, line_end), ' '));
  if (line_end != std::string_view::npos) apply_overrides(look, {std::string(input.substr(line_end + 1))});
  return look;
}

}  // namespace

void run_input(std::string_view input) {
  const Look look =
      input.starts_with(' ') ? parse_command_line(input.substr(1)) : parse_look_text(input, "fuzz.toml").look;
  require(resolve_look(look).size() <= limits::kEffects, "an accepted look is within the limit on effects");
}

}  // namespace exrink::fuzz
