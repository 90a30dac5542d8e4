#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <array>
#include "base/error.h"
#include "batch/exit_code.h"
#include "exrink/compare.h"
#include "image/image_source.h"

namespace exrink {

/// A golden image and the test image that should match it.
struct FilePair {
  std::string name;
  std::string golden;
  std::string test;
  std::optional<int> frame;
  /// False for one that its sequence or directory lacks. A file that was named is expected, whether it is there or not.
  bool has_golden = true;
  bool has_test = true;
  CompareOptions options;
  /// The golden and the test image, where they are in memory and not in those files.
  std::array<SourcePointer, 2> sources;
  std::vector<std::string> alternatives;  ///< Other golden images, which need not exist.
};

enum class Status { match, different, missing, extra, error };

struct PairResult {
  FilePair files;
  Status status = Status::match;
  std::vector<std::string> reasons;  ///< Why it is no match.
  std::optional<PixelDifferences> differences;
  std::optional<NoiseResult> noise;
  std::optional<FlipResult> flip;
  std::string alternative;  ///< The golden image that matched in place of `files.golden`, if any.
  ExitCode code = ExitCode::ok;
  bool accepted = false;
  double seconds = 0;

  /// Takes the outcome of the comparison. `formatter` spells the parameters in its reasons.
  void assign(ComparisonResult compared, Message::ParameterFormatter formatter);
  void fail(Status how, std::string reason);
  void fail(const Error& error);
};

std::string_view get_name(Status status);

/// The highest of their codes.
ExitCode get_exit_code(const std::vector<PairResult>& results);

}  // namespace exrink
