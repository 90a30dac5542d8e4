#include <CLI/CLI.hpp>

#include <algorithm>
#include <memory>
#include "cli/look_options.h"
#include "look/look_file.h"
#include "preview/server.h"

namespace exrink {
namespace {

struct PreviewArguments {
  PreviewJob job;
  LookOptions look;
  MachineOptions machine;
};

}  // namespace

Action define_preview(CLI::App& command) {
  const auto arguments = std::make_shared<PreviewArguments>();
  PreviewJob& job = arguments->job;
  command.add_option("IN", job.input, "An EXR frame, or a sequence such as shot.####.exr")->required()->type_name("");
  command.add_option("--save", job.save_path, "The look file that the page saves. Without --look, it starts from it")
      ->type_name("FILE.toml");
  arguments->look.add_look_options(command);
  // A look file may set any output option, but only these change what the page shows.
  arguments->look.add_output_options(command, "");
  for (const char* name : {"--lines-only", "--ocio-display", "--ocio-view"}) command.get_option(name)->group("Output");
  command.option_defaults()->group(kRunningGroup);
  command.add_option("--port", job.port, "On 127.0.0.1. Default: a free one")
      ->check(CLI::Range(0, 65535).description(""))
      ->type_name("N");
  command.add_flag_callback("--no-browser", [&job] { job.opens_browser = false; }, "Only print the URL");
  command.add_option("--cache", job.cache_megabytes, "The memory for decoded frames. Default: 2048")
      ->check(CLI::Range(0, 1 << 24).description(""))
      ->type_name("MB");
  arguments->machine.add_to(command);
  command.footer("Examples:\n  exrink preview frame.exr --save mine.toml\n  exrink preview shot.####.exr --look anime");
  return [arguments, &job, &command]() -> ExitCode {
    LookOptions& options = arguments->look;
    if (std::error_code ignored;
        options.look.empty() && options.words.empty() && std::filesystem::exists(job.save_path, ignored))
      options.look = job.save_path;
    job.look = options.resolve_look(command);
    if (!std::ranges::contains(get_built_in_looks(), options.look, &BuiltInLook::name)) job.look_path = options.look;
    job.is_look_edited = !options.words.empty() || !options.overrides.empty();
    job.options = options.render;
    job.view = {options.output.ocio_display, options.output.ocio_view};
    job.option_words = format_render_options(command);
    serve_preview(arguments->machine.create_context(), job);
  };
}

}  // namespace exrink
