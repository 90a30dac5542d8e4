#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "exrink/passes.h"

namespace exrink {

/// The frames of a sequence that are on disk.
struct SequenceScan {
  std::vector<int> frames;         ///< Ascending, each once.
  std::vector<std::string> paths;  ///< Every file, including those that repeat a frame with other padding.
  Warnings warnings;               ///< About those repeats.
};

/// A path that may stand for one file per frame, by `####`, `@`, `%04d` or `$F4` in its last component.
class FramePattern {
 public:
  /// Which marks count. A weak mark is a lone `#`, `@`, `%d` or `$F` before a letter or digit, as in take#2 or me@home.
  enum class Marks { any, strong, none };

  /// The name of a file that exists is literal, whatever marks it has. Otherwise the last strong mark counts, or else
  /// the last weak one. An `@` before a digit, as in icon@2x.png, and a mark after a backslash never count.
  explicit FramePattern(const std::string& path, Marks marks = Marks::any);

  [[nodiscard]] bool is_sequence() const { return digit_count_ > 0; }

  /// Returns the path of `frame` with the pattern's padding, in which a minus sign counts as a digit. Without a mark or
  /// a number, returns the path itself.
  [[nodiscard]] std::string format_path(std::optional<int> frame) const;

  /// The same for an input: if that file does not exist but one with other padding does, returns that one.
  [[nodiscard]] std::string find_file(std::optional<int> frame) const;

  /// Lists the files that match, with any padding. Throws an input Error past the limit on frames.
  [[nodiscard]] SequenceScan scan_directory() const;

 private:
  [[nodiscard]] std::string format_path(int frame, int digit_count) const;

  std::string prefix_;
  std::string mark_;
  std::string suffix_;
  int digit_count_ = 0;
};

/// Returns the resolver that finds the file of `frame` for the path of a pass.
PathResolver make_resolver(std::optional<int> frame);

/// Parses "1-100x2,105,-5--1": the frames in the order given, each once. Throws an invalid-argument Error.
std::vector<int> parse_frames(std::string_view spec);

/// Returns `frames` as a value for `--frames`.
std::string format_frames(std::vector<int> frames);

/// Returns a warning if the ascending `frames` of the sequence `pattern` have gaps.
Warnings warn_of_gaps(const std::string& pattern, std::span<const int> frames);

/// Returns the part "I/N" of `frames`. Throws an invalid-argument Error.
std::vector<int> select_shard(const std::vector<int>& frames, std::string_view shard);

}  // namespace exrink
