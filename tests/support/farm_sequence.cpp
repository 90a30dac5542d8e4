#include "support/farm_sequence.h"

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <format>

#include "base/hash.h"

namespace exrink::test {

namespace fs = std::filesystem;

Part make_moving_boxes(int frame, int width, int height) {
  const Box stationary{width / 2, height / 8, width * 7 / 8, height / 2};
  const Box moving{frame % width, height / 3, frame % width + width / 4, height * 3 / 4};
  const auto id = [&](int x, int y) { return moving.contains(x, y) ? 2.0F : stationary.contains(x, y) ? 1.0F : 0.0F; };
  Part part(width, height);
  for (const char* name : {"R", "G", "B"})
    part.add(name, [&](int x, int y) { return id(x, y) / 4 + static_cast<float>((x + y) % 16) / 64; }, Imf::HALF);
  part.add("A", [](int, int) { return 1.0F; }, Imf::HALF);
  part.add("Z", [&](int x, int y) { return 20 - 7 * id(x, y); });
  part.add("N.X", [&](int x, int y) { return id(x, y) == 1 ? 0.6F : 0.0F; }, Imf::HALF);
  part.add("N.Y", [](int, int) { return 0.0F; }, Imf::HALF);
  part.add("N.Z", [&](int x, int y) { return id(x, y) == 1 ? -0.8F : -1.0F; }, Imf::HALF);
  part.add("id", id);
  return part;
}

void write_sequence(const Sandbox& sandbox, int count, int width, int height) {
  fs::create_directories(sandbox.path("in"));
  for (int frame = 1; frame <= count; ++frame) {
    const std::string path = sandbox.path(std::format("in/shot.{:04}.exr", frame));
    write_exr(path, {make_moving_boxes(frame, width, height)});
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
  }
}

std::map<std::string, std::string> compute_directory_digests(const Sandbox& sandbox, const std::string& directory) {
  std::map<std::string, std::string> digests;
  if (!sandbox.exists(directory)) return digests;
  for (const fs::path& path : fs::directory_iterator(sandbox.path(directory)))
    digests[path.filename().string()] = compute_digest(sandbox.read(path.string()));
  return digests;
}

int count_occurrences(const std::string& text, const std::string& substring) {
  int count = 0;
  for (size_t position = text.find(substring); position != std::string::npos;
       position = text.find(substring, position + substring.size()))
    ++count;
  return count;
}

int get_iteration_count(const char* variable, int default_count) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? std::stoi(value) : default_count;
}

}  // namespace exrink::test
