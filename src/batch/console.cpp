#include "batch/console.h"

#include <algorithm>
#include <cstdio>
#include <format>

#include "base/files.h"
#include "base/text.h"

namespace exrink {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno != EPIPE)
    throw output_error("standard output cannot be written: {}. Redirect it elsewhere.", describe_errno());
}

void print_status(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

std::string format_option(std::string_view parameter) {
  std::string option = std::format("--{}", parameter);
  std::ranges::replace(option, '_', '-');
  return option;
}

std::string format_for_console(const Message& message) { return make_printable(message.format_text(format_option)); }

void print_message(std::string_view level, const Message& message) {
  print_status(std::format("exrink: {}: {}\n", level, format_for_console(message)));
}

}  // namespace exrink
