#pragma once

#include "batch/exit_code.h"

namespace exrink {

/// Readies the process to run unattended. Call it first in `main`, before any thread starts or file is opened.
///
/// - A closed standard stream is reopened on /dev/null, or an output would take its number and get the messages.
/// - A broken pipe and a limit on file size fail the write, and no longer kill the process.
/// - SIGINT, SIGTERM and SIGHUP remove the unfinished outputs, and then kill the process as they would have.
void prepare_process();

/// Exits without the libraries' own clean-up, which is a noticeable fraction of the time for a small frame.
[[noreturn]] void end_process(ExitCode code);

}  // namespace exrink
