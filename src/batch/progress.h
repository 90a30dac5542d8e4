#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace exrink {

/// `automatic` is `bar` on a terminal, and else `lines`: one line a frame.
enum class ProgressStyle { automatic, bar, lines, json, deadline, openjd, none };

/// Reads the value of `--progress`. Throws a usage Error.
ProgressStyle parse_progress_style(std::string_view name);

/// What became of one frame.
struct FrameReport {
  std::optional<int> frame;  ///< Empty for a lone file.
  std::string input;
  std::string output;
  bool skipped = false;
  std::optional<Error> error;
  Warnings warnings;
  double seconds = 0;
};

/// Tells of a run on standard error. Every style gives the warnings and errors; `json` has them inside its objects, so
/// that each line parses. Not thread-safe.
class Progress {
 public:
  Progress(ProgressStyle style, size_t total);

  /// Prints a warning about the run as a whole.
  void report_warning(const Message& warning);

  /// Counts the frame and prints its messages, less the warnings that an earlier frame drew.
  void report(const FrameReport& frame);
  /// Ends the bar, and gives the failed frames of a sequence as a value for `--frames`.
  void finish(bool is_sharded);

 private:
  using Clock = std::chrono::steady_clock;

  void print_messages(const FrameReport& frame);
  void draw_bar();
  void erase_bar();
  [[nodiscard]] std::string json_line(const FrameReport& frame) const;
  [[nodiscard]] std::string status_line(const FrameReport& frame) const;
  [[nodiscard]] size_t percent() const { return total_ == 0 ? 100 : 100 * done_ / total_; }

  ProgressStyle style_;
  size_t total_;
  size_t done_ = 0;
  size_t skipped_ = 0;
  size_t failed_ = 0;
  std::vector<int> failed_frames_;
  std::string first_error_;
  std::set<std::string> warned_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point bar_drawn_;
  size_t bar_columns_ = 0;  ///< 0 while no bar is on the screen.
};

}  // namespace exrink
