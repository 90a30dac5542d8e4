#include "base/error.h"

#include <algorithm>
#include <stdexcept>

#include "base/text.h"

namespace exrink {

std::string Message::format_text(ParameterFormatter formatter) const {
  std::string text;
  bool is_parameter = false;
  for (const std::string& piece : split(markup_, kParameterDelimiter)) {
    text += !is_parameter ? piece : formatter != nullptr ? formatter(piece) : "`" + piece + "`";
    is_parameter = !is_parameter;
  }
  return text;
}

Error::Error(ErrorKind kind, Message message, Warnings warnings)
    : std::runtime_error(message.format_text()),
      kind_(kind),
      message_(std::move(message)),
      warnings_(std::move(warnings)) {}

std::string mark_parameters(std::string_view format) {
  std::string markup(format);
  std::ranges::replace(markup, '`', Message::kParameterDelimiter);
  return markup;
}

void throw_if_canceled(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(ErrorKind::canceled, Message("the operation was canceled."));
}

Error convert_current_exception(std::string_view subject) {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorKind::out_of_memory,
            format_message("{} needs more memory than is available. Lower `threads`, or check that the input is valid.",
                           subject)};
  } catch (const std::exception& error) {
    return {ErrorKind::internal,
            format_message("internal error while processing {}: {}. This is a defect in exrink, not in the input; "
                           "please report it.",
                           subject, make_printable(error.what()))};
  }
}

}  // namespace exrink
