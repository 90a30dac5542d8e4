#include "compare/pair_result.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "batch/console.h"

namespace exrink {

void PairResult::assign(ComparisonResult compared, Message::ParameterFormatter formatter) {
  for (const Message& reason : compared.reasons) fail(Status::different, make_printable(reason.format_text(formatter)));
  differences = std::move(compared.differences);
  noise = std::move(compared.noise);
  flip = std::move(compared.flip);
}

void PairResult::fail(Status how, std::string reason) {
  status = how;
  code = ExitCode::different;
  reasons.push_back(std::move(reason));
}

void PairResult::fail(const Error& error) {
  status = Status::error;
  code = get_exit_code(error);
  reasons = {format_for_console(error.message())};
}

std::string_view get_name(Status status) {
  constexpr std::array<std::string_view, 5> kNames = {"match", "different", "missing", "extra", "error"};
  return kNames[static_cast<size_t>(status)];
}

ExitCode get_exit_code(const std::vector<PairResult>& results) {
  ExitCode highest = ExitCode::ok;
  for (const PairResult& result : results) highest = std::max(highest, result.code);
  return highest;
}

}  // namespace exrink
