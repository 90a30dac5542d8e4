#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace exrink {

/// Writes a result to standard output. Throws an output Error if it cannot.
void print_result(std::string_view text);

/// Writes to standard error in one piece. A failure is ignored, so that a lost log costs no frame.
void print_status(std::string_view text);

/// Returns the option for a library parameter: "--view-layer" for "view_layer".
std::string format_option(std::string_view parameter);

/// Returns `message` as printable text, with its parameters spelled as options.
std::string format_for_console(const Message& message);

/// Writes "exrink: LEVEL: MESSAGE" to standard error.
void print_message(std::string_view level, const Message& message);

}  // namespace exrink
