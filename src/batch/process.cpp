#include "batch/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "io/output_file.h"

namespace exrink {
namespace {

void reopen_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);  // It takes the lowest free number: this one.
  }
}

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction inherited{};
  sigaction(SIGHUP, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // nohup ignores it on purpose.
  return signals;
}

/// Runs as a thread rather than a handler, so that it may take locks.
[[noreturn]] void die_cleanly_on(sigset_t signals) {
  int number = 0;
  while (sigwait(&signals, &number) != 0) continue;
  abandon_outputs();
  std::signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
  _exit(128 + number);  // A container's first process is immune to its own signals.
}

}  // namespace

void prepare_process() {
  reopen_closed_streams();
#ifdef M_TOP_PAD
  // glibc would grow and shrink each thread's heap a page at a time, with a system call for each.
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread so far.
  for (const int setting : {M_TOP_PAD, M_MMAP_THRESHOLD}) mallopt(setting, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);  // OpenEXR frees and allocates its buffers for each chunk.
  // NOLINTEND(concurrency-mt-unsafe)
#endif
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  try {
    std::thread(die_cleanly_on, signals).detach();
  } catch (const std::system_error&) {
    // With no thread to spare the signals kill at once, and the next run sweeps up.
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  }
}

void end_process(ExitCode code) {
#ifdef EXRINK_SANITIZED               // The check for leaks runs in a normal exit.
  std::exit(static_cast<int>(code));  // NOLINT(concurrency-mt-unsafe)
#else
  std::fflush(nullptr);
  std::_Exit(static_cast<int>(code));
#endif
}

}  // namespace exrink
