#include "cli/named_options.h"

#include <CLI/CLI.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>
#include "base/text.h"
#include "batch/console.h"

namespace exrink {
namespace {

struct OptionParser {
  CLI::App command;
  LookOptions look;
  MachineOptions machine;

  OptionParser() {
    look.add_look_options(command);
    look.add_output_options(command, "Output");
    command.option_defaults()->group(kRunningGroup);
    command.add_flag("--strict", look.render.strict);
    command.add_flag("--skip-existing", look.output.skip_existing);
    machine.add_to(command);
  }
};

}  // namespace

std::vector<std::string> list_option_names(OptionScope scope) {
  const OptionParser parser;
  const std::string pass_group = parser.command.get_option("--depth")->get_group();
  std::vector<std::string> names;
  for (const CLI::Option* option : parser.command.get_options()) {
    std::string name = option->get_lnames().empty() ? "help" : option->get_lnames()[0];
    const bool is_for_files = (option->get_group() == "Output" && name != "lines-only") || name == "skip-existing";
    const bool is_common = option->get_group() == pass_group || name == "threads" || name == "simd";
    if (name == "help" || name == "look" || name == "set") continue;
    if (!is_common && (scope == OptionScope::inspection || (scope == OptionScope::image && is_for_files))) continue;
    std::ranges::replace(name, '-', '_');
    names.push_back(name);
  }
  return names;
}

NamedOptions parse_named_options(const std::string& look, const Look& effects,
                                 const std::map<std::string, std::string>& options) {
  OptionParser parser;
  for (const auto& [name, value] : options) {
    if (name.starts_with("set:")) {
      parser.look.overrides.push_back(name.substr(4) + "=" + value);
      continue;
    }
    if (value.empty()) throw argument_error("{} is empty. Give it a value or leave it out.", name);
    try {
      parser.command.get_option(format_option(name))->add_result(value)->run_callback();
    } catch (const CLI::ParseError& error) {
      const std::string_view cause = error.what();
      throw argument_error("{} cannot be {} ({}).", name, quote(value),
                           cause.starts_with("--") ? make_printable(cause.substr(cause.find(' ') + 1))
                                                   : "it is not of that option's type");
    }
  }
  parser.look.look = look;
  parser.look.effects = effects;
  LookFile file = parser.look.resolve_look(parser.command);
  return {std::move(file.look), parser.look.render, parser.look.output, parser.machine.read_options()};
}

}  // namespace exrink
