#include <CLI/CLI.hpp>

#include <format>
#include <memory>
#include <string>

#include "batch/console.h"
#include "cli/commands.h"
#include "look/look_file.h"

namespace exrink {

Action define_looks(CLI::App& command) {
  const auto name = std::make_shared<std::string>();
  command.add_option("NAME", *name, "The look to print")->type_name("");
  command.footer("Examples:\n  exrink looks\n  exrink looks toon > mine.toml");
  return [name] {
    std::string list;
    for (const BuiltInLook& look : get_built_in_looks()) list += std::format("{:<16} {}\n", look.name, look.summary());
    print_result(name->empty() ? list : find_built_in_look(*name).text);
    return ExitCode::ok;
  };
}

}  // namespace exrink
