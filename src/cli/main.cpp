#include <CLI/CLI.hpp>

#include <algorithm>
#include <format>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "batch/console.h"
#include "batch/process.h"
#include "cli/commands.h"
#include "effects/registry.h"

namespace exrink {
namespace {

/// CLI11's complaint, with the way out.
std::string explain(const CLI::App& program, const CLI::ParseError& error) {
  const CLI::App& command = program.get_subcommands().empty() ? program : *program.get_subcommands()[0];
  const std::string help = std::format("See 'exrink {}--help'.", &command == &program ? "" : command.get_name() + " ");
  if (const std::vector<std::string> extras = program.remaining(true); !extras.empty()) {
    const std::string& word = extras[0];
    if (&command == &program && word.contains('.'))
      return std::format("a command must come first, as in: exrink draw {} -o inked.png. {}", quote_for_shell(word),
                         help);
    if (const std::string key = word.substr(0, word.find('='));
        key.starts_with("--") && find_key(key.substr(2)) != nullptr)
      return std::format("{} is a key, not an option. Write {}=VALUE after an effect, or --set {}=VALUE. {}",
                         quote(key), make_printable(key.substr(2)), make_printable(key.substr(2)), help);
    std::vector<std::string> known;
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    for (const CLI::App* subcommand : command.get_subcommands({})) known.push_back(subcommand->get_name());
    return std::format(
        "{} is not expected here. Did you mean '{}'? Write ./ before a file name that starts with a dash. {}",
        quote(word), find_nearest_words(word, known, 1)[0], help);
  }
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() > 1 && option->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw)
      return std::format("{} is given {} times, but takes one value. {}", option->get_name(), option->count(), help);
  }
  const bool lacks_value = dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr;
  return std::format(
      "{}. {}{}", error.what(),
      lacks_value ? "A shell takes a word that starts with # for a comment, so quote it: '####.exr'. " : "", help);
}

/// An unset shell variable gives an empty value, which must not pass for an absent option.
void reject_empty_values(const CLI::App& command, std::span<char*> arguments) {
  const auto reject = [](const std::string& name) {
    throw argument_error("{} has an empty value. Give it one or leave it out; check for an unset shell variable.",
                         make_printable(name));
  };
  for (const CLI::Option* option : command.get_options()) {
    // The parser gives `--name=` the next word as its value.
    const auto is_bare = [&](std::string_view word) { return word == option->get_name() + "="; };
    if (std::ranges::contains(option->results(), "") || std::ranges::any_of(arguments, is_bare))
      reject(option->get_name());
  }
}

ExitCode run(int argc, char** argv) {
  CLI::App program("Draws outlines on multi-layer EXR renders.", "exrink");
  program.set_version_flag("--version", "exrink " EXRINK_VERSION);
  program.require_subcommand(1);
  program.option_defaults()->take_last();
  program.get_formatter()->column_width(34);
#if CLI11_VERSION_MAJOR > 2 || CLI11_VERSION_MINOR >= 6
  program.get_formatter()->enable_footer_formatting(false);  // It would reflow the tables.
#endif
  std::map<const CLI::App*, Action> actions;
  const auto add = [&](const char* name, const char* summary, Action (*define)(CLI::App&)) {
    CLI::App* command = program.add_subcommand(name, summary);
    actions[command] = define(*command);
  };
  add("draw", "Ink a frame or a sequence", define_draw);
  add("preview", "Develop a look in the browser", define_preview);
  add("inspect", "Show a frame's passes, IDs and names", define_inspect);
  add("compare", "Check images against golden ones", define_compare);
  add("looks", "List the built-in looks, or print one", define_looks);
  program.footer(
      "Examples:\n  exrink draw frame.exr -o inked.png\n  exrink inspect frame.exr\n  exrink compare golden/ renders/ "
      "--report report.html");
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return ExitCode::ok;
  } catch (const CLI::ParseError& error) {
    for (const CLI::App* command : program.get_subcommands()) reject_empty_values(*command, {argv, argv + argc});
    throw Error(ErrorKind::invalid_argument, explain(program, error));
  }
  reject_empty_values(*program.get_subcommands()[0], {argv, argv + argc});
  return actions.at(program.get_subcommands()[0])();
}

}  // namespace
}  // namespace exrink

int main(int argc, char** argv) {
  using namespace exrink;
  prepare_process();
  try {
    end_process(run(argc, argv));
  } catch (const std::exception&) {
    const Error error = convert_current_exception("the command");
    print_message("error", error.message());
    end_process(get_exit_code(error));
  }
}
