#pragma once

#include <CLI/CLI.hpp>

#include <map>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "aov/pass.h"
#include "base/text.h"
#include "cli/commands.h"

namespace exrink {

/// Adds an option that stores one of `choices`, by name, in `value`.
template <class Choice>
CLI::Option* add_choice(CLI::App& command, const char* flag, std::vector<std::pair<std::string, Choice>> choices,
                        auto& value, const char* help) {
  const auto names = choices | std::views::keys | std::ranges::to<std::vector>();
  const auto store = [&value, choices = std::map(choices.begin(), choices.end())](const std::string& name) {
    value = choices.at(name);
  };
  return command.add_option_function<std::string>(flag, store, help)
      ->check(CLI::IsMember(names).description(""))
      ->type_name(join_strings(names, "|"));
}

/// The pass options, which `draw` and `inspect` share. `passes` must outlive the parsing.
void add_pass_options(CLI::App& command, PassOptions& passes);

/// Returns the pass options that `command` was given, as shell words that each start with a space.
std::string format_pass_options(const CLI::App& command);

}  // namespace exrink
