#include "base/input_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

namespace exrink {
namespace {

std::pair<int64_t, int64_t> to_pair(const timespec& time) { return {time.tv_sec, time.tv_nsec}; }

}  // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {  // A FIFO would block.
  if (descriptor_ < 0)
    throw input_error("{} cannot be read: {}. Check the path and its permissions.", quote(path_), describe_errno());
  if (fstat(descriptor_, &status_) == 0 && S_ISREG(status_.st_mode)) return;
  close(descriptor_);
  throw input_error("{} is a directory or a device. Give a file, or a sequence such as shot.####.exr.", quote(path_));
}

InputFile::~InputFile() { close(descriptor_); }

bool InputFile::read(uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count <= 0) return false;
    bytes = bytes.subspan(static_cast<size_t>(count));
    offset += static_cast<uint64_t>(count);
  }
  return true;
}

std::string InputFile::read_text(uint64_t offset, uint64_t max_count) const {
  std::string text(std::min(max_count, size() - std::min(offset, size())), '\0');
  if (read(offset, std::as_writable_bytes(std::span(text)))) return text;
  const std::string reason = describe_errno();
  require_unchanged();
  throw input_error("{} cannot be read: {}. Check the disk.", quote(path_), reason);
}

std::string InputFile::compute_sample_digest() const {
  // The start of an EXR has the offset of every chunk, which changes with the pixels under any compression.
  constexpr uint64_t kHeadBytes = 64U << 10U;
  constexpr uint64_t kSampleBytes = 2U << 10U;
  constexpr uint64_t kSampleCount = 16;
  std::string text = std::format("{} ", size()) + read_text(0, kHeadBytes);
  for (uint64_t i = 1; i <= kSampleCount && size() > kHeadBytes; ++i)
    text += read_text(kHeadBytes + (size() - kHeadBytes) * i / kSampleCount - kSampleBytes, kSampleBytes);
  return compute_digest(text);
}

std::string InputFile::format_identity() const {
  return std::format("{} {}", status_.st_ino, to_pair(status_.st_mtim));
}

bool InputFile::is_changed_after(const InputFile& other) const {
  // Unlike the modification time, the change time cannot be set back.
  return to_pair(status_.st_mtim) > to_pair(other.status_.st_mtim) ||
         to_pair(status_.st_ctim) > to_pair(other.status_.st_ctim);
}

void InputFile::require_unchanged() const {
  struct stat current{};
  const auto is_written = [&] {
    if (current.st_size != status_.st_size || to_pair(current.st_mtim) != to_pair(status_.st_mtim)) return true;
    // A writer may restore the modification time. The change time also follows links, renames and permissions.
    const auto get_metadata = [](const struct stat& status) {
      return std::tie(status.st_nlink, status.st_mode, status.st_uid, status.st_gid);
    };
    return to_pair(current.st_ctim) != to_pair(status_.st_ctim) && get_metadata(current) == get_metadata(status_) &&
           get_file_identity(path_) == get_file_identity(get_descriptor_path());
  };
  if (fstat(descriptor_, &current) == 0 && !is_written()) return;
  throw input_error("{} changed while it was being read. Let the render or the copy finish, and run again.",
                    quote(path_));
}

}  // namespace exrink
