// The input is a selector, and also the name of an object.

#include <string>
#include <string_view>

#include "look/selector.h"
#include "target.h"

void exrink::fuzz::run_input(std::string_view input) {
  if (!input.empty()) {
    std::string escaped_text;
    for (const char character : input) escaped_text += {'\\', character};
    const Selector escaped = parse_selector(escaped_text);
    require(escaped.ids.empty() && escaped.names.size() == 1 && escaped.names[0].exact() == input &&
                escaped.names[0].matches(input),
            "an escaped name selects that name");
  }
  const Selector selector = parse_selector(input);
  for (const IdRange& range : selector.ids) require(range.first <= range.last, "an ID range has first <= last");
  for (const NamePattern& pattern : selector.names) {
    const bool matches = pattern.matches(input);
    if (const auto name = pattern.exact())
      require(pattern.matches(*name) && matches == (*name == input), "a pattern without wildcards matches one name");
  }
}
