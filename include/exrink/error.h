#pragma once

#include <expected>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace exrink {

// Marks a symbol that the shared library exports.
#define EXRINK_API [[gnu::visibility("default")]]

/// The text of an error or warning. It marks the parameters that it names, so that a front end can spell them in its
/// own syntax: `view_layer` in the library is --view-layer on the command line.
class EXRINK_API Message {
 public:
  using ParameterFormatter = std::string (*)(std::string_view name);
  /// Encloses a parameter name in markup. User text never contains it, because control characters are escaped.
  static constexpr char kParameterDelimiter = '\x01';

  Message(std::string markup) : markup_(std::move(markup)) {}  // NOLINT(google-explicit-constructor)

  /// Returns the text with each parameter name passed through `formatter`, or in backticks if that is null.
  [[nodiscard]] std::string format_text(ParameterFormatter formatter = nullptr) const;
  [[nodiscard]] const std::string& markup() const { return markup_; }
  bool operator==(const Message&) const = default;

 private:
  std::string markup_;
};

using Warnings = std::vector<Message>;

enum class ErrorKind {
  invalid_argument,  ///< An option, look or image view is invalid.
  input,             ///< An input is unreadable, over a limit, or lacks a required pass.
  output,            ///< An output cannot be written.
  out_of_memory,
  canceled,
  internal,  ///< A defect in exrink.
};

/// A failure whose message names the file, the cause and the remedy.
class EXRINK_API Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, Message message, Warnings warnings = {});

  [[nodiscard]] ErrorKind kind() const { return kind_; }
  [[nodiscard]] const Message& message() const { return message_; }
  /// The warnings that were issued before the failure.
  [[nodiscard]] const Warnings& warnings() const { return warnings_; }

 private:
  ErrorKind kind_;
  Message message_;
  Warnings warnings_;
};

/// Public functions return failures; they do not throw.
template <class T>
using Result = std::expected<T, Error>;

}  // namespace exrink
