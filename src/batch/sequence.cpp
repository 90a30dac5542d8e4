#include "batch/sequence.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <format>
#include <ranges>
#include <set>
#include <system_error>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace exrink {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxDigits = 16;

struct Mark {
  size_t length = 0;
  int digits = 0;
};

/// The frame mark that `text` starts with, if any.
Mark parse_mark(std::string_view text) {
  const auto end_of_digits = [&](size_t from) {
    return std::min(text.find_first_not_of("0123456789", from), text.size());
  };
  const auto padded = [&](size_t from, size_t end, size_t length) {
    const int digits = from == end ? 1 : parse_number<int>(text.substr(from, end - from)).value_or(0);
    return digits <= kMaxDigits && digits > 0 ? Mark{length, digits} : Mark{};
  };
  if (text[0] == '#' || text[0] == '@') {
    const size_t count = std::min(text.find_first_not_of(text[0]), text.size());
    if (text[0] == '@' && end_of_digits(count) > count) return {};
    return {count, count == 1 && text[0] == '#' ? 4 : static_cast<int>(count)};
  }
  if (text.starts_with("$F")) return padded(2, end_of_digits(2), end_of_digits(2));
  const size_t end = end_of_digits(1);
  return text[0] == '%' && text.substr(end).starts_with('d') ? padded(1, end, end + 1) : Mark{};
}

struct FrameRange {
  int64_t first;
  int64_t last;
  int64_t step;
};

FrameRange parse_range(std::string_view term, std::string_view spec) {
  const size_t step_at = term.find_first_of("x:");
  const std::string_view ends = term.substr(0, step_at);
  const size_t dash = ends.find('-', 1);
  const auto first = parse_number<int>(trim_whitespace(ends.substr(0, dash)));
  const auto last = dash == std::string::npos ? first : parse_number<int>(trim_whitespace(ends.substr(dash + 1)));
  const auto step =
      step_at == std::string::npos ? 1 : parse_number<int>(trim_whitespace(term.substr(step_at + 1))).value_or(0);
  if (!first || !last || step < 1 || *first > *last) {
    throw argument_error("--frames {}: {} is no rising range of frames. Write 1-100, 1-100x2 or 1,5,10-20.",
                         quote(spec), quote(term));
  }
  return {*first, *last, step};
}

}  // namespace

FramePattern::FramePattern(const std::string& path, Marks marks) {
  if (std::error_code ignored; fs::exists(path, ignored)) {
    prefix_ = path;
    return;
  }
  const size_t name_begin = path.rfind('/') + 1;
  std::string text = path.substr(0, name_begin);
  size_t mark_begin = 0;
  bool has_strong_mark = false;
  for (std::string_view rest = std::string_view(path).substr(name_begin); !rest.empty();) {
    const bool is_escaped = rest.size() > 1 && rest[0] == '\\' && std::string_view("#@%$").contains(rest[1]);
    if (is_escaped) rest.remove_prefix(1);
    const Mark mark = parse_mark(rest);
    const std::string_view token = rest.substr(0, std::max<size_t>(mark.length, 1));
    rest.remove_prefix(token.size());
    const bool is_weak = !rest.empty() && std::isalnum(static_cast<unsigned char>(rest[0])) != 0 &&
                         (token.size() == 1 || token == "%d" || token == "$F");
    if (mark.length > 0 && !is_escaped && (is_weak ? marks == Marks::any && !has_strong_mark : marks != Marks::none)) {
      std::tie(mark_begin, mark_, digit_count_, has_strong_mark) =
          std::tuple(text.size(), token, mark.digits, !is_weak);
    }
    text += token;
  }
  prefix_ = text.substr(0, mark_begin);
  suffix_ = text.substr(mark_begin + mark_.size());
}

std::string FramePattern::format_path(int frame, int digit_count) const {
  return std::format("{}{:0{}}{}", prefix_, frame, digit_count, suffix_);
}

std::string FramePattern::format_path(std::optional<int> frame) const {
  return is_sequence() && frame ? format_path(*frame, digit_count_) : prefix_ + mark_ + suffix_;
}

std::string FramePattern::find_file(std::optional<int> frame) const {
  std::error_code ignored;
  const std::string padded = format_path(frame);
  if (!is_sequence() || !frame || fs::exists(padded, ignored)) return padded;
  for (int digit_count = 1; digit_count <= kMaxDigits; ++digit_count) {
    if (std::string path = format_path(*frame, digit_count); fs::exists(path, ignored)) return path;
  }
  return padded;
}

SequenceScan FramePattern::scan_directory() const {
  const std::string directory = prefix_.substr(0, prefix_.rfind('/') + 1);
  std::set<std::pair<int, std::string>> files;
  std::error_code error;
  for (fs::directory_iterator entry(directory.empty() ? "." : directory, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string path = directory + entry->path().filename().string();
    const int digit_count = static_cast<int>(path.size()) - static_cast<int>(prefix_.size() + suffix_.size());
    if (digit_count < 1 || digit_count > kMaxDigits) continue;
    const auto frame = parse_number<int>(path.substr(prefix_.size(), digit_count));
    if (frame && format_path(*frame, digit_count) == path) files.emplace(*frame, path);
    if (files.size() > limits::kFrames)
      throw input_error("{} has over {} frames, the limit. Choose some with --frames.",
                        quote(format_path(std::nullopt)), limits::kFrames);
  }
  SequenceScan scan;
  for (const auto& [frame, path] : files) {
    if (scan.frames.empty() || scan.frames.back() != frame) {
      scan.frames.push_back(frame);
    } else if (scan.warnings.empty()) {
      scan.warnings.emplace_back(
          std::format("{} and {} are both frame {}; only {} is used. Remove or rename the others.",
                      quote(scan.paths.back()), quote(path), frame, quote(find_file(frame))));
    }
    scan.paths.push_back(path);
  }
  return scan;
}

Warnings warn_of_gaps(const std::string& pattern, std::span<const int> frames) {
  constexpr size_t kMaxListedGaps = 8;
  std::vector<std::string> gaps;
  for (const auto [before, after] : frames | std::views::pairwise) {
    if (after - 1 == before) continue;
    if (gaps.size() == kMaxListedGaps) {
      gaps.back() += " and more";
      break;
    }
    gaps.push_back(before + 1 == after - 1 ? std::format("{}", before + 1)
                                           : std::format("{}-{}", before + 1, after - 1));
  }
  if (gaps.empty()) return {};
  return {std::format("{} has gaps: frames {} are missing. Render them, or list the intended frames with --frames.",
                      quote(pattern), join_strings(gaps, ","))};
}

PathResolver make_resolver(std::optional<int> frame) {
  return [frame](const std::string& path) { return FramePattern(path).find_file(frame); };
}

std::vector<int> parse_frames(std::string_view spec) {
  std::vector<int> frames;
  std::unordered_set<int> seen;
  int64_t count = 0;
  for (const std::string& term : split(spec, ',')) {
    const FrameRange range = parse_range(trim_whitespace(term), spec);
    count += (range.last - range.first) / range.step + 1;
    if (count > static_cast<int64_t>(limits::kFrames)) {
      throw argument_error("--frames {} is over the limit of {} frames. Split the run.", quote(spec), limits::kFrames);
    }
    for (int64_t frame = range.first; frame <= range.last; frame += range.step) {
      if (seen.insert(static_cast<int>(frame)).second) frames.push_back(static_cast<int>(frame));
    }
  }
  return frames;
}

std::string format_frames(std::vector<int> frames) {
  std::ranges::sort(frames);
  std::vector<std::string> ranges;
  for (size_t first = 0, last = 0; first < frames.size(); first = ++last) {
    while (last + 1 < frames.size() && frames[last + 1] - int64_t{1} == frames[last]) ++last;
    ranges.push_back(first == last ? std::format("{}", frames[first])
                                   : std::format("{}-{}", frames[first], frames[last]));
  }
  return join_strings(ranges, ",");
}

std::vector<int> select_shard(const std::vector<int>& frames, std::string_view shard) {
  const std::vector<std::string> words = split(shard, '/');
  const int64_t index = parse_number<int>(words[0]).value_or(0);
  const int64_t count = parse_number<int>(words.back()).value_or(0);
  if (words.size() != 2 || index < 1 || index > count)
    throw argument_error("--shard {}: give I/N with I from 1 to N, as in 2/5.", quote(shard));
  return {frames.begin() + std::ssize(frames) * (index - 1) / count,
          frames.begin() + std::ssize(frames) * index / count};
}

}  // namespace exrink
