#include "base/files.h"

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <format>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/text.h"

namespace exrink {

std::string describe_errno() { return std::generic_category().message(errno); }

std::filesystem::path resolve_path(const std::filesystem::path& path) {
  // Step by step, since ".." after a missing directory leads back to where there may be links.
  std::error_code error;
  std::filesystem::path real;
  for (const std::filesystem::path& step : std::filesystem::absolute(path, error)) {
    real = (real / step).lexically_normal();
    if (std::filesystem::path resolved = std::filesystem::canonical(real, error); !error) real = std::move(resolved);
  }
  return real;
}

std::optional<std::string> get_file_identity(const std::string& path) {
  const std::filesystem::path reached = !path.contains("..") ? std::filesystem::path(path) : resolve_path(path);
  struct stat status{};
  if (stat(reached.c_str(), &status) != 0) return std::nullopt;
  return std::format("{}:{}", status.st_dev, status.st_ino);
}

std::string read_file(const std::filesystem::path& path, size_t limit, ErrorKind kind) {
  std::ifstream stream(path, std::ios::binary);
  std::string text;
  std::array<char, 16384> block{};
  std::error_code unsized;  // A pipe has no size, and is measured as it is read.
  const uintmax_t size = std::filesystem::file_size(path, unsized);
  while (stream) {
    stream.read(block.data(), block.size());
    text.append(block.data(), static_cast<size_t>(stream.gcount()));
    if (text.size() > limit || (!unsized && size > limit)) {
      throw Error(kind, std::format("{} is over the limit of {} MB. Check that it is the right file.",
                                    quote(path.string()), limit >> 20U));
    }
  }
  if (!stream.eof()) {
    throw Error(kind, std::format("{} cannot be read: {}. Check the path.", quote(path.string()), describe_errno()));
  }
  return text;
}

}  // namespace exrink
