#pragma once

#include <functional>

#include <string>
#include "base/error.h"
#include "batch/exit_code.h"
#include "exrink/context.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace exrink {

struct FrameDescription;

/// Does what a parsed subcommand says. Throws an Error.
using Action = std::function<ExitCode()>;

/// Each adds its options to its subcommand, and returns what to run once they are parsed.
Action define_draw(CLI::App& command);
Action define_preview(CLI::App& command);
Action define_inspect(CLI::App& command);
Action define_compare(CLI::App& command);
Action define_looks(CLI::App& command);

/// Returns what `inspect --json` prints.
std::string format_frame_json(const std::string& path, const FrameDescription& frame);

/// `--threads` and `--simd`.
class MachineOptions {
 public:
  void add_to(CLI::App& command);
  /// Also reads $EXRINK_PIPELINE. Throws an invalid-argument Error.
  [[nodiscard]] ContextOptions read_options() const;
  [[nodiscard]] Context create_context() const { return get_or_throw(Context::create(read_options())); }

 private:
  ContextOptions options_;
};

}  // namespace exrink
