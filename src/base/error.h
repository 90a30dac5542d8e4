#pragma once

#include <expected>
#include <format>
#include <stop_token>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "exrink/error.h"

namespace exrink {

/// Returns `format` with each backtick replaced by `Message::kParameterDelimiter`.
std::string mark_parameters(std::string_view format);

/// Formats the markup of a Message. In `format`, but not in `args`, backticks enclose parameter names.
template <class... Args>
std::string format_message(std::format_string<const Args&...> format, const Args&... args) {
  return std::vformat(mark_parameters(format.get()), std::make_format_args(args...));
}

template <class... Args>
Error argument_error(std::format_string<const Args&...> format, const Args&... args) {
  return {ErrorKind::invalid_argument, format_message(format, args...)};
}

template <class... Args>
Error input_error(std::format_string<const Args&...> format, const Args&... args) {
  return {ErrorKind::input, format_message(format, args...)};
}

template <class... Args>
Error output_error(std::format_string<const Args&...> format, const Args&... args) {
  return {ErrorKind::output, format_message(format, args...)};
}

void throw_if_canceled(const std::stop_token& stop);

/// Converts the exception that is being handled. Anything but an Error or `std::bad_alloc` is an internal error.
/// `subject` names what was being processed.
Error convert_current_exception(std::string_view subject);

/// Runs `function` at the boundary of the public API, where exceptions become results.
template <class Function>
Result<std::invoke_result_t<Function>> catch_errors(std::string_view subject, Function function) try {
  if constexpr (std::is_void_v<std::invoke_result_t<Function>>) {
    function();
    return {};
  } else {
    return function();
  }
} catch (const std::exception&) {
  return std::unexpected(convert_current_exception(subject));
}

/// The inverse of `catch_errors`, for internal callers of the public API.
template <class T>
T get_or_throw(Result<T> result) {
  if (!result) throw Error(std::move(result).error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace exrink
