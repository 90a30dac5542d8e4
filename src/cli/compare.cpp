#include <CLI/CLI.hpp>

#include <cmath>
#include <memory>
#include <string>

#include <format>
#include "cli/commands.h"
#include "compare/compare.h"
#include "metrics/compare_options.h"

namespace exrink {
namespace {

constexpr const char* kCompareExamples = R"(Examples:
  exrink compare golden.exr frame.exr --diff diff.png
  exrink compare golden/shot.####.exr out/shot.####.exr --tolerance 0.001 --allow-percent 0.1
  exrink compare golden/ out/ --metric noise --report report.html --junit results.xml
  exrink compare golden/ out/ --accept

Exit status: 0 the images match, 1 they differ, 2 the command line is wrong, 3 an input cannot be read,
4 an output cannot be written.)";

struct CompareArguments {
  CompareJob comparison;
  std::string frames;

  MachineOptions machine;
};

void add_compare_options(CLI::App& command, CompareArguments& options) {
  const auto add = [&](const char* name, const char* type, const char* help) {
    command.add_option(name)->description(help)->type_name(type);
  };
  add("--metric", "exact|noise|flip", "Every value; all but sampling noise; or the perceived error. Default: exact");
  add("--tolerance", "T", "For exact: a value may be off by T * max(1, abs(golden)); an ID never. Default: 0");
  add("--allow-percent", "P", "For exact: that percentage of the pixels may differ, if scattered");
  add("--max-patch", "N", "For exact: this many touching pixels are never allowed. Default: 16");
  add("--significance", "P", "For noise: the chance that noise alone fails an image. Default: 1e-6");
  add("--max-flip", "MEAN", "For flip: the largest mean error that passes. Default: 0.05");
  add("--channels", "LIST", "Only these channels or layers; * and ? are wildcards");
  command
      .add_option("--config", options.comparison.config,
                  "A TOML file of options by image name, and other golden directories")
      ->type_name("FILE");
  command.add_option("--frames", options.frames, "1-100, 1-100x2 or 1,5,10-20. Default: the frames of either side")
      ->type_name("SPEC");
}

void add_outputs(CLI::App& command, CompareJob& comparison) {
  command.add_option("--diff", comparison.diff, "An image of where they differ; for many, a sequence or a directory")
      ->type_name("OUT");
  command.add_option("--report", comparison.report, "One self-contained page for the whole run")->type_name("OUT.html");
  command.add_flag("--json", comparison.json, "Print the results as JSON");
  command.add_option("--json-file", comparison.json_file, "Write the results as JSON")->type_name("FILE");
  command.add_option("--junit", comparison.junit, "Write the results as JUnit XML")->type_name("FILE");
  command.add_flag("--accept", comparison.accept, "Copy each new or differing test image over its golden one");
}

}  // namespace

Action define_compare(CLI::App& command) {
  const auto options = std::make_shared<CompareArguments>();
  command.add_option("GOLDEN", options->comparison.golden, "The approved file, sequence or directory")
      ->type_name("")
      ->required();
  command.add_option("TEST", options->comparison.test, "The one to check")->type_name("")->required();
  add_compare_options(command, *options);
  add_outputs(command, options->comparison);
  options->machine.add_to(command);
  command.footer(kCompareExamples);

  return [options, &command] {
    CompareJob& comparison = options->comparison;
    if (command.count("--frames") > 0) comparison.frames = options->frames;
    for (const std::string_view name : kCompareOptionNames) {
      if (const CLI::Option* option = command.get_option(std::format("--{}", name)); option->count() > 0)
        comparison.options.push_back({std::string(name), option->results().back()});
    }
    return run_comparison(options->machine.create_context(), comparison);
  };
}

}  // namespace exrink
