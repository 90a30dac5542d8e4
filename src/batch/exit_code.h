#pragma once

#include "exrink/error.h"

namespace exrink {

enum class ExitCode { ok = 0, different = 1, usage = 2, input = 3, output = 4, internal = 5 };

inline ExitCode get_exit_code(const Error& error) {
  switch (error.kind()) {
    case ErrorKind::invalid_argument:
      return ExitCode::usage;
    case ErrorKind::input:
    case ErrorKind::out_of_memory:
      return ExitCode::input;
    case ErrorKind::output:
      return ExitCode::output;
    case ErrorKind::canceled:  // The program never cancels.
    case ErrorKind::internal:
      break;
  }
  return ExitCode::internal;
}

}  // namespace exrink
