#include "batch/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <format>
#include <utility>

#include "base/text.h"
#include "batch/console.h"
#include "batch/exit_code.h"
#include "batch/sequence.h"

namespace exrink {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto kBarInterval = std::chrono::milliseconds(100);
constexpr size_t kBarCells = 24;

ProgressStyle resolve_style(ProgressStyle style, size_t total) {
  if (style != ProgressStyle::automatic) return style;
  return isatty(STDERR_FILENO) != 0 && total > 1 ? ProgressStyle::bar : ProgressStyle::lines;
}

size_t get_terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  return whole < 3600 ? std::format("{}:{:02}", whole / 60, whole % 60)
                      : std::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// The warning less what ties it to this frame: the input's name, and the frame's number before any extension.
std::string strip_frame_details(std::string warning, const FrameReport& frame) {
  const std::string input = make_printable(frame.input);
  for (size_t at = 0; !input.empty() && (at = warning.find(input, at)) != std::string::npos;)
    warning.erase(at, input.size());
  if (!frame.frame) return warning;
  const std::string number = std::format("{}.", std::llabs(*frame.frame));
  for (size_t at = 0; (at = warning.find(number, at)) != std::string::npos;) {
    const size_t end = at + number.size();
    while (at > 0 && warning[at - 1] == '0') --at;
    const bool before_extension = std::isalpha(static_cast<unsigned char>(warning[end])) != 0;
    if (before_extension) warning.erase(at, end - at);
    if (!before_extension) at = end;
  }
  return warning;
}

const char* get_outcome(const FrameReport& frame) {
  return frame.error ? "failed" : frame.skipped ? "skipped" : "written";
}

}  // namespace

ProgressStyle parse_progress_style(std::string_view name) {
  if (name == "bar") return ProgressStyle::bar;
  if (name == "json") return ProgressStyle::json;
  if (name == "deadline") return ProgressStyle::deadline;
  if (name == "openjd") return ProgressStyle::openjd;
  if (name == "none") return ProgressStyle::none;
  throw argument_error("--progress {} is no format. Give bar, json, deadline, openjd or none.", quote(name));
}

Progress::Progress(ProgressStyle style, size_t total) : style_(resolve_style(style, total)), total_(total) {}

void Progress::report_warning(const Message& warning) {
  if (style_ != ProgressStyle::json) return print_message("warning", warning);
  print_status(
      Json{{"event", "warning"}, {"message", format_for_console(warning)}}.dump(-1, ' ', /*ensure_ascii=*/true) + "\n");
}

void Progress::report(const FrameReport& frame) {
  ++done_;
  if (frame.skipped) ++skipped_;
  if (frame.error && failed_++ == 0) first_error_ = format_for_console(frame.error->message());
  if (frame.error && frame.frame) failed_frames_.push_back(*frame.frame);
  if (style_ != ProgressStyle::json) print_messages(frame);
  switch (style_) {
    case ProgressStyle::bar:
      if (bar_columns_ == 0 || done_ == total_ || Clock::now() - bar_drawn_ >= kBarInterval) draw_bar();
      break;
    case ProgressStyle::lines:
      if (frame.frame || !frame.error) print_status(status_line(frame) + "\n");
      break;
    case ProgressStyle::json:
      print_status(json_line(frame));
      break;
    case ProgressStyle::deadline:  // No name shares this line: Deadline looks for its pattern anywhere in one.
      print_status(std::format("Progress: {}%\n", percent()));
      break;
    case ProgressStyle::openjd:
      print_status(std::format("openjd_status: {}\nopenjd_progress: {}\n", status_line(frame), percent()));
      break;
    case ProgressStyle::automatic:
    case ProgressStyle::none:
      break;
  }
}

void Progress::finish(bool is_sharded) {
  if (std::exchange(bar_columns_, 0) > 0) print_status("\n");
  const std::string failed_frames = format_frames(failed_frames_);
  if (style_ == ProgressStyle::json) {
    const Json summary = {{"event", "finished"}, {"total", total_},   {"written", done_ - skipped_ - failed_},
                          {"skipped", skipped_}, {"failed", failed_}, {"failed_frames", failed_frames}};
    print_status(summary.dump() + "\n");
    return;
  }
  if (failed_ == 0) return;
  const std::string reason =
      failed_frames.empty()
          ? first_error_
          : std::format("{} of {} frames failed. Once the causes are fixed, run again {}with --frames {}", failed_,
                        total_, is_sharded ? "without --shard and " : "", failed_frames);
  if (style_ == ProgressStyle::openjd) print_status(std::format("openjd_fail: {}\n", make_printable(reason)));
  if (!failed_frames.empty()) print_message("error", reason);
}

void Progress::print_messages(const FrameReport& frame) {
  for (const Message& warning : frame.warnings) {
    if (!warned_.insert(strip_frame_details(warning.markup(), frame)).second) continue;
    erase_bar();
    print_message("warning", warning);
  }
  if (!frame.error) return;
  erase_bar();
  print_message("error", frame.error->message());
}

void Progress::draw_bar() {
  bar_drawn_ = Clock::now();
  const double elapsed = std::max(std::chrono::duration<double>(bar_drawn_ - start_).count(), 1e-6);
  // A skipped frame costs next to nothing, so it says nothing of the time that the others will take.
  const double rate = static_cast<double>(done_ - skipped_) / elapsed;
  const std::string time = done_ >= total_ ? format_duration(elapsed) + " in all"
                           : rate > 0      ? format_duration(static_cast<double>(total_ - done_) / rate) + " left"
                                           : "skipping";
  const std::string status = std::format("{}/{}  {:.1f} frames/s  {}", done_, total_, rate, time);
  const size_t columns = get_terminal_columns() - 1;  // A line that wraps cannot be drawn over.
  const size_t cells = std::min(kBarCells, columns - std::min(columns, status.size() + 3));
  std::string line = std::format("[{:<{}}] {}", std::string(cells * percent() / 100, '='), cells, status);
  line.resize(std::min(std::max(line.size(), bar_columns_), columns), ' ');
  bar_columns_ = line.size();
  print_status("\r" + line);
}

void Progress::erase_bar() {
  if (bar_columns_ > 0) print_status("\r" + std::string(std::exchange(bar_columns_, 0), ' ') + "\r");
}

std::string Progress::json_line(const FrameReport& frame) const {
  Json warnings = Json::array();
  for (const Message& warning : frame.warnings) warnings.push_back(format_for_console(warning));
  const Json line = {{"event", "frame"},
                     {"frame", frame.frame ? Json(*frame.frame) : Json()},
                     {"status", get_outcome(frame)},
                     {"input", frame.input},
                     {"output", frame.output},
                     {"done", done_},
                     {"total", total_},
                     {"seconds", std::round(frame.seconds * 1000) / 1000},
                     {"warnings", warnings},
                     {"error", frame.error ? Json(format_for_console(frame.error->message())) : Json()},
                     {"code", static_cast<int>(frame.error ? get_exit_code(*frame.error) : ExitCode::ok)}};
  // In ASCII, so that a path is inert on a terminal and still reads back as itself.
  return line.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + "\n";
}

std::string Progress::status_line(const FrameReport& frame) const {
  const std::string detail = frame.error     ? ""
                             : frame.skipped ? ": up to date"
                                             : std::format(" in {:.2f} s", frame.seconds);
  return std::format("[{}/{}] {} {}{}", done_, total_, make_printable(frame.output), get_outcome(frame), detail);
}

}  // namespace exrink
