#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <format>
#include <span>
#include <string>

#include "base/error.h"

namespace exrink {

/// A regular file, open for reading on one descriptor, so that replacing its path does not affect the reader. Any
/// number of threads may read it at once. It is not mapped, because a mapped file that shrinks on a shared disk kills
/// the process.
class InputFile {
 public:
  /// Throws an input Error.
  explicit InputFile(std::string path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  /// As it was when the file was opened, like every other property.
  [[nodiscard]] uint64_t size() const { return static_cast<uint64_t>(status_.st_size); }

  /// Returns a path that leads to this descriptor's file, for a library that opens files itself.
  [[nodiscard]] std::string get_descriptor_path() const { return std::format("/proc/self/fd/{}", descriptor_); }

  /// Returns whether all of `bytes` could be filled.
  [[nodiscard]] bool read(uint64_t offset, std::span<std::byte> bytes) const;
  /// Returns up to `max_count` bytes from `offset`. Throws an input Error.
  [[nodiscard]] std::string read_text(uint64_t offset, uint64_t max_count) const;

  /// Returns a digest of the size and of samples of the content. It is the same for every copy of the file.
  [[nodiscard]] std::string compute_sample_digest() const;

  /// Returns the inode and the modification time. Unlike the device, they are the same on every client of a file
  /// server.
  [[nodiscard]] std::string format_identity() const;

  /// Whether this file was written, renamed or linked later than `other`.
  [[nodiscard]] bool is_changed_after(const InputFile& other) const;

  /// Throws an input Error if the file has been written since it was opened.
  void require_unchanged() const;

 private:
  std::string path_;
  int descriptor_;
  struct stat status_{};
};

}  // namespace exrink
