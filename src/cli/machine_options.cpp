#include <CLI/CLI.hpp>

#include <cstdlib>
#include <string_view>

#include "base/limits.h"
#include "base/text.h"
#include "cli/commands.h"

namespace exrink {

void MachineOptions::add_to(CLI::App& command) {
  command.add_option("--threads", options_.thread_count, "Default: the CPUs that affinity and cgroup quota allow")
      ->type_name("N")
      ->check(CLI::Range(1, limits::kThreads).description(""));
  command.add_option("--simd", options_.simd, "scalar, sse2, avx2, avx512 or neon. Default: the best")
      ->type_name("NAME");
}

ContextOptions MachineOptions::read_options() const {
  ContextOptions options = options_;
  const char* variable = std::getenv("EXRINK_PIPELINE");  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
  const std::string_view mode = variable == nullptr ? "" : variable;
  if (mode == "checked") {
    options.pipeline_mode = PipelineMode::checked;
  } else if (mode == "whole-frame") {
    options.pipeline_mode = PipelineMode::whole_frame;
  } else if (!mode.empty() && mode != "streaming") {
    throw argument_error("EXRINK_PIPELINE is {}. Set it to streaming, checked or whole-frame.", quote(mode));
  }
  return options;
}

}  // namespace exrink
