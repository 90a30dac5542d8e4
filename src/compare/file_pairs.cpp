#include "compare/file_pairs.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>

#include "base/limits.h"
#include "base/text.h"
#include "batch/sequence.h"

namespace exrink {
namespace {

namespace fs = std::filesystem;

/// What counts as an image in a directory. docs/compare.md lists them.
constexpr std::array<std::string_view, 28> kImageExtensions = {
    "exr", "sxr",  "mxr", "png", "jpg", "jpeg", "tif", "tiff", "tx",  "hdr", "dpx", "cin",  "tga",  "bmp",
    "gif", "webp", "ppm", "pgm", "pbm", "pnm",  "pfm", "psd",  "jp2", "sgi", "dds", "heic", "avif", "svg"};

bool is_present(const std::string& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type() != fs::file_type::not_found;
}

/// Nothing for a path that is neither there nor a sequence.
std::optional<InputKind> detect_kind(const std::string& path, const std::string& other_path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return InputKind::directory;
  // Beside an existing file, a name such as take#2.png is that of a file too.
  const auto marks = fs::is_regular_file(other_path, ignored) ? FramePattern::Marks::strong : FramePattern::Marks::any;
  const bool has_same_name =
      fs::is_regular_file(other_path, ignored) && fs::path(path).filename() == fs::path(other_path).filename();
  if (!has_same_name && FramePattern(path, marks).is_sequence()) return InputKind::sequence;
  return is_present(path) ? std::optional(InputKind::file) : std::nullopt;
}

std::string_view get_name(InputKind kind) {
  return kind == InputKind::file ? "file" : kind == InputKind::sequence ? "sequence" : "directory";
}

/// The images at any depth, relative to the directory, but for hidden files and directories.
std::set<std::string> list_images(const std::string& directory) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory, fs::directory_options::follow_directory_symlink, error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const fs::path& path = entry->path();
    std::error_code ignored;  // A broken link is listed, and fails when it is opened.
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::ranges::count(kImageExtensions, fold_name(path.extension().string())) > 0 &&
               !entry->is_directory(ignored)) {
      names.insert(path.lexically_relative(directory).string());
    }
    if (names.size() > limits::kFrames)
      throw input_error("{} holds over {} images, the limit. Compare its directories one by one.", quote(directory),
                        limits::kFrames);
  }
  if (error) throw input_error("{} cannot be listed: {}. Check the path.", quote(directory), error.message());
  return names;
}

void require_images(const CompareJob& comparison, bool any_golden, bool any_test) {
  if (!any_test)
    throw input_error("there are no test images in {}. Check the path, and that the render ran.",
                      quote(comparison.test));
  if (!any_golden && !comparison.accept)
    throw input_error("there are no golden images in {}. Check the path, or create them with --accept.",
                      quote(comparison.golden));
}

std::vector<FilePair> list_directory_pairs(const CompareJob& comparison) {
  const std::set<std::string> golden =
      comparison.accept && !is_present(comparison.golden) ? std::set<std::string>() : list_images(comparison.golden);
  const std::set<std::string> test = list_images(comparison.test);
  require_images(comparison, !golden.empty(), !test.empty());
  std::set<std::string> names = golden;
  names.insert(test.begin(), test.end());
  std::vector<FilePair> pairs;
  for (const std::string& name : names) {
    pairs.push_back({name, fs::path(comparison.golden) / name, fs::path(comparison.test) / name, std::nullopt,
                     golden.contains(name), test.contains(name)});
  }
  return pairs;
}

std::vector<int> list_frames(const CompareJob& comparison, const FramePattern& golden, const FramePattern& test,
                             Warnings& warnings) {
  if (comparison.frames) return parse_frames(*comparison.frames);
  const std::array scans = {golden.scan_directory(), test.scan_directory()};
  std::vector<int> frames;
  std::ranges::set_union(scans[0].frames, scans[1].frames, std::back_inserter(frames));
  for (const SequenceScan& scan : scans) warnings.append_range(scan.warnings);
  warnings.append_range(warn_of_gaps(comparison.test, frames));
  return frames;
}

std::vector<FilePair> list_sequence_pairs(const CompareJob& comparison, Warnings& warnings) {
  const FramePattern golden(comparison.golden);
  const FramePattern test(comparison.test);
  std::vector<FilePair> pairs;
  for (const int frame : list_frames(comparison, golden, test, warnings)) {
    const std::string golden_path = golden.find_file(frame);
    const std::string test_path = test.find_file(frame);
    pairs.push_back({fs::path(test_path).filename(), golden_path, test_path, frame, is_present(golden_path),
                     is_present(test_path)});
  }
  require_images(comparison, std::ranges::any_of(pairs, &FilePair::has_golden),
                 std::ranges::any_of(pairs, &FilePair::has_test));
  return pairs;
}

}  // namespace

InputKind detect_input_kind(const CompareJob& comparison) {
  const std::optional<InputKind> golden = detect_kind(comparison.golden, comparison.test);
  const std::optional<InputKind> test = detect_kind(comparison.test, comparison.golden);
  const bool one_sequence = (golden == InputKind::sequence) != (test == InputKind::sequence);
  if (one_sequence || (golden && test && golden != test)) {
    throw argument_error("{} is a {} but {} is a {}. Give two files, two sequences or two directories.",
                         quote(comparison.golden), get_name(golden.value_or(InputKind::file)), quote(comparison.test),
                         get_name(test.value_or(InputKind::file)));
  }
  const InputKind kind = test.value_or(golden.value_or(InputKind::file));
  if (comparison.frames && kind != InputKind::sequence)
    throw argument_error("--frames needs sequences, but {} is a {}. Write the frame number as ####.",
                         quote(comparison.test), get_name(kind));
  return kind;
}

std::vector<FilePair> list_pairs(const CompareJob& comparison, InputKind kind, Warnings& warnings) {
  if (kind == InputKind::directory) return list_directory_pairs(comparison);
  if (kind == InputKind::sequence) return list_sequence_pairs(comparison, warnings);
  const bool is_new = comparison.accept && !is_present(comparison.golden);
  return {{comparison.test, comparison.golden, comparison.test, std::nullopt, !is_new}};
}

}  // namespace exrink
