#pragma once

#include <string>

#include "batch/exit_code.h"
#include "batch/progress.h"
#include "exrink/render.h"

namespace exrink {

/// Which frames to draw, as the command line gives them.
struct BatchJob {
  std::string input;
  std::string output;
  std::string frames;
  std::string shard;
  FileOptions file_options;
  ProgressStyle progress = ProgressStyle::automatic;
  bool is_strict = false;  ///< As the renderer is.
  bool prints_stats = false;
};

/// Draws every frame, continuing past failures, and returns the highest exit code. Throws an Error if none can start.
ExitCode run_batch(const Context& context, const Renderer& renderer, const BatchJob& job);

}  // namespace exrink
