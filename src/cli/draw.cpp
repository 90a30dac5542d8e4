#include <CLI/CLI.hpp>

#include <memory>
#include <string>
#include <vector>

#include "batch/batch_job.h"
#include "cli/look_options.h"
#include "effects/registry.h"

namespace exrink {
namespace {

constexpr const char* kEffectsHelp = R"(Effects paint in the order given; with none, and no look, the effect is edges.
  )";

constexpr const char* kDrawExamples = R"(
Examples:
  exrink draw frame.exr -o inked.png
  exrink draw frame.exr -o xray.exr edges width=1.5 outline show=hidden width=3 ghost color=ff8800
  exrink draw frame.exr -o hero.exr glow 'select=hero*,sword' radius=24
  exrink draw shot.####.exr -o ink/shot.####.exr --frames 1001-1100 --look toon --set width=3
  exrink draw frame.exr -o lines.svg --look hidden-line)";

struct DrawArguments {
  LookOptions look;
  BatchJob job;
  MachineOptions machine;
};

void add_running_options(CLI::App& command, DrawArguments& arguments) {
  BatchJob& job = arguments.job;
  command.option_defaults()->group(kRunningGroup);
  command.add_option("--frames", job.frames, "1-100, 1-100x2 or 1,5,10-20. Default: those on disk")->type_name("SPEC");
  command.add_option("--shard", job.shard, "The Ith of N even parts of --frames")->type_name("I/N");
  command.add_flag("--skip-existing", arguments.look.output.skip_existing,
                   "Leave outputs that are complete, and made from the same inputs and settings");
  command.add_flag("--strict", arguments.look.render.strict, "A warning fails its frame");
  command
      .add_option_function<std::string>(
          "--progress", [&job](const std::string& text) { job.progress = parse_progress_style(text); },
          "bar, json, deadline, openjd or none")
      ->type_name("STYLE");
  arguments.machine.add_to(command);
  command.add_flag("--stats", job.prints_stats, "Print the time of each stage");
}

}  // namespace

Action define_draw(CLI::App& command) {
  const auto arguments = std::make_shared<DrawArguments>();
  command.add_option("IN", arguments->job.input, "An EXR frame, or a sequence such as shot.####.exr")
      ->required()
      ->type_name("");
  command.add_option("-o,--output", arguments->job.output, "An .exr, .png, .jpg, .tif or .svg file or sequence")
      ->required()
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->type_name("OUT");
  arguments->look.add_look_options(command);
  arguments->look.add_output_options(command, "Output");
  add_running_options(command, *arguments);
  command.footer([] { return kEffectsHelp + describe_effects() + kDrawExamples; });
  return [arguments, &command] {
    const LookFile file = arguments->look.resolve_look(command);
    arguments->job.file_options = arguments->look.output;
    arguments->job.is_strict = arguments->look.render.strict;
    const Context context = arguments->machine.create_context();
    return run_batch(context, get_or_throw(Renderer::create(context, file.look, arguments->look.render)),
                     arguments->job);
  };
}

}  // namespace exrink
