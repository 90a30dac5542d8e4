#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "base/error.h"

namespace exrink {

/// The longest chain of symbolic links that Linux follows.
inline constexpr int kMaxLinks = 40;

/// Returns the system's description of the current `errno`.
std::string describe_errno();

/// Returns `path` without symbolic links or dots, as it will resolve once missing directories are created.
std::filesystem::path resolve_path(const std::filesystem::path& path);

/// Returns the device and inode of the file at `path`, or nothing if it does not exist.
std::optional<std::string> get_file_identity(const std::string& path);

/// Reads a whole file. Throws an Error of `kind` if it is unreadable or larger than `limit` bytes.
std::string read_file(const std::filesystem::path& path, size_t limit, ErrorKind kind);

}  // namespace exrink
