#include "compare/accept.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <system_error>

#include "api/compare_files.h"
#include "base/files.h"
#include "base/text.h"
#include "io/output_file.h"

namespace exrink {
namespace {

namespace fs = std::filesystem;

std::string get_format_name(const std::string& path) {
  const std::string extension = fold_name(fs::path(path).extension().string());
  return extension == "jpeg" ? "jpg" : extension == "tiff" ? "tif" : extension;
}

bool has_same_format(const FilePair& files) { return get_format_name(files.golden) == get_format_name(files.test); }

void replace_with_copy(const std::string& path, const InputFile& source) {
  constexpr uint64_t kBlockBytes = 1U << 20U;
  OutputFile copy(path, Durability::synced, OutputFile::Links::replace);
  for (uint64_t offset = 0; offset < source.size(); offset += kBlockBytes)
    copy.append(source.read_text(offset, kBlockBytes));
  source.require_unchanged();
  copy.commit();
}

/// Returns the directory entry that `path` names, without following a link in its last component.
fs::path resolve_entry(const fs::path& path) {
  return resolve_path(fs::absolute(path).parent_path()) / path.filename();
}

/// Whether the chain of symbolic links from `path` passes through `entry`.
bool leads_through(fs::path path, const fs::path& entry) {
  std::error_code error;
  for (int count = 0; count < kMaxLinks && fs::is_symlink(path, error); ++count) {
    path = resolve_entry(path.parent_path() / fs::read_symlink(path, error));
    if (path == entry) return true;
  }
  return false;
}

}  // namespace

bool can_accept(const PairResult& result) {
  return (result.status == Status::different || result.status == Status::extra) && has_same_format(result.files) &&
         !result.files.sources[0];
}

void require_same_format(const FilePair& files) {
  if (has_same_format(files)) return;
  throw argument_error("--accept copies files as they are, so {} cannot become {}. Give both the same extension.",
                       quote(files.test), quote(files.golden));
}

GoldenAcceptor::GoldenAcceptor(const Runtime& runtime, const std::vector<PairResult>& results) : runtime_(runtime) {
  for (const PairResult& result : results)
    paths_by_target_.emplace(resolve_path(result.files.golden), result.files.golden);
}

void GoldenAcceptor::accept_image(PairResult& result) const {
  const FilePair& files = result.files;
  try {
    const auto test = open_complete_file(runtime_, files.test);  // The comparison may have read only some channels.
    const auto [first, end] = paths_by_target_.equal_range(resolve_path(files.golden));
    std::vector<std::string> links;
    for (const std::string& other : std::ranges::subrange(first, end) | std::views::values) {
      if (other == files.golden) continue;
      if (resolve_entry(other) == resolve_entry(files.golden)) {
        throw output_error("{} is also the golden image {}, through a link to a directory. Give each its own file.",
                           quote(files.golden), quote(other));
      }
      if (std::error_code ignored; fs::is_symlink(other, ignored) && leads_through(other, resolve_entry(files.golden)))
        links.push_back(other);
    }
    // Other golden images that are links to this one keep their pixels.
    for (const std::string& link : links) replace_with_copy(link, InputFile(link));
    replace_with_copy(files.golden, *test);
    result.accepted = true;
    result.code = ExitCode::ok;
  } catch (const Error& error) {
    result.fail(error);
  }
}

}  // namespace exrink
