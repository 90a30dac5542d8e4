#include "compare/outputs.h"

#include <filesystem>
#include <system_error>

#include "base/files.h"
#include "base/overwrite_guard.h"
#include "base/text.h"
#include "batch/sequence.h"
#include "io/image_writers.h"

namespace exrink {
namespace {

namespace fs = std::filesystem;

bool is_inside(const std::string& path, const std::string& directory) {
  const fs::path relative = resolve_path(path).lexically_relative(resolve_path(directory));
  return !relative.empty() && *relative.begin() != "..";
}

bool diff_is_directory(const CompareJob& comparison, InputKind kind) {
  std::error_code ignored;
  if (fs::is_directory(comparison.diff, ignored) || comparison.diff.ends_with('/')) return true;
  return kind != InputKind::file && !fs::path(comparison.diff).has_extension();
}

void check_diff(const CompareJob& comparison, InputKind kind) {
  const std::string& diff = comparison.diff;
  if (kind == InputKind::directory && (is_inside(diff, comparison.golden) || is_inside(diff, comparison.test)))
    throw argument_error("--diff {} lies in a directory that is compared. Put it elsewhere.", quote(diff));
  if (diff_is_directory(comparison, kind)) return;
  if (kind == InputKind::directory)
    throw argument_error("--diff {} is one image, but directories are compared. Give a directory, such as diff/.",
                         quote(diff));
  if (kind == InputKind::sequence && !FramePattern(diff).is_sequence())
    throw argument_error(
        "--diff {} is one image, but sequences are compared. Write diff.####.png, or give a directory.", quote(diff));
  if (detect_format(diff) == Format::svg)
    throw argument_error("--diff {} cannot be an SVG. Write a PNG, JPEG, TIFF or EXR.", quote(diff));
}

}  // namespace

std::string get_diff_path(const CompareJob& comparison, InputKind kind, const FilePair& files) {
  if (!diff_is_directory(comparison, kind))
    return files.frame ? FramePattern(comparison.diff).format_path(files.frame) : comparison.diff;
  const std::string name = kind == InputKind::directory ? files.name : fs::path(files.test).filename().string();
  return fs::path(comparison.diff) / (name + ".png");
}

void check_outputs(const CompareJob& comparison, InputKind kind, const std::vector<FilePair>& pairs) {
  std::vector<std::string> outputs = {comparison.report, comparison.json_file, comparison.junit};
  std::erase(outputs, "");
  if (!comparison.diff.empty()) {
    check_diff(comparison, kind);
    for (const FilePair& files : pairs) outputs.push_back(get_diff_path(comparison, kind, files));
  }
  if (outputs.empty()) return;
  OverwriteGuard guard;
  for (const std::string& output : outputs) guard.add_output(output);
  for (const FilePair& files : pairs) {
    guard.check_input(files.golden);
    guard.check_input(files.test);
    for (const std::string& alternative : files.alternatives) guard.check_input(alternative);
  }
  if (!comparison.config.empty()) guard.check_input(comparison.config);
}

}  // namespace exrink
