#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/error.h"

namespace exrink {

enum class Durability {
  synced,    ///< The data is on the disk before the file gets its name.
  unsynced,  ///< For a file that the process itself deletes.
};

/// A file that appears under its name whole, or not at all. It is written under a hidden, locked name beside it and
/// then renamed; the lock tells a live writer's file from a killed one's. Methods throw an output Error.
class OutputFile {
 public:
  /// Whether a `path` that is a symbolic link has its target replaced, or is replaced itself.
  enum class Links { follow, replace };

  /// Creates missing directories.
  explicit OutputFile(const std::string& path, Durability durability = Durability::synced, Links links = Links::follow);
  /// Removes the temporary file, unless it was committed.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void append(std::string_view bytes) { write_at(size_, bytes); }
  void write_at(uint64_t offset, std::string_view bytes);
  void commit();

  [[nodiscard]] uint64_t size() const { return size_; }
  /// For a library that writes by itself.
  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// The Error for a failure to write, whose cause is in `errno`.
  [[nodiscard]] Error failure() const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  void claim_temporary();
  void start_writeback();

  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  Durability durability_;
  uint64_t size_ = 0;
  uint64_t flushed_size_ = 0;  ///< The bytes whose writeback has been started.
};

/// Writes `bytes` as a whole file.
void write_file(const std::string& path, std::string_view bytes);

/// Removes what killed writers of `path` have left.
void remove_stale_temporaries(const std::string& path);

/// Removes this process's temporary files and blocks all further output, for a process that is about to die.
void abandon_outputs();

}  // namespace exrink
