// Input that is too large or damaged is rejected quickly and in little memory; large real input is not.

#include <ImfStringAttribute.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <format>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "support/farm_sequence.h"

namespace exrink::test {
namespace {

#ifdef EXRINK_SANITIZED  // A sanitizer reserves terabytes of addresses, and is slow.
constexpr const char* kResourceLimits = "timeout -s KILL 120";
#else
constexpr const char* kResourceLimits = "ulimit -v 2000000; timeout -s KILL 10";
#endif

CommandResult draw_with_limits(const Sandbox& sandbox, const std::string& options = "") {
  return sandbox.run_shell(
      std::format("{} \"$EXRINK\" draw in.exr -o out.exr --threads 2 {}", kResourceLimits, options));
}

void check_limit_error(const Sandbox& sandbox, const CommandResult& result, int exit_code) {
  CAPTURE(result.err);
  CHECK(result.exit_code == exit_code);
  CHECK(result.stderr_contains("limit"));
  CHECK_FALSE(sandbox.exists("out.exr"));
}

std::string encode_exr(const Sandbox& sandbox, const std::vector<Part>& parts) {
  write_exr(sandbox.path("in.exr"), parts);
  return sandbox.read("in.exr");
}

template <class T>
void overwrite(std::string& file, size_t position, T value) {
  std::memcpy(&file[position], &value, std::min(sizeof value, file.size() - position));
}

/// Returns the offset of the value of the header attribute `attribute`, after its name, type and size.
size_t find_attribute_value(const std::string& file, const std::string& attribute) {
  const size_t type = file.find(attribute + '\0') + attribute.size() + 1;
  return file.find('\0', type) + 1 + sizeof(int32_t);
}

Part pad_channels(Part part, size_t count) {
  while (part.channels.size() < count)
    part.add(std::format("aov{}.V", part.channels.size()), [](int, int) { return 0.0F; }, Imf::HALF);
  return part;
}

TEST_CASE("a frame 32K wide or tall is drawn, and one with 4,096 channels") {
  const Sandbox sandbox;
  for (const Part& part : {make_moving_boxes(9, 32768, 8), make_moving_boxes(1, 8, 32768),
                           pad_channels(make_moving_boxes(1, 16, 16), 4096)}) {
    write_exr(sandbox.path("in.exr"), {part});
    const CommandResult result = draw_with_limits(sandbox);
    REQUIRE_MESSAGE(result.exit_code == 0, result.err);
    CHECK(read_exr(sandbox.path("out.exr"))[0].window() == part.window());
  }
}

TEST_CASE("a window past the limits is rejected") {
  const Sandbox sandbox;
  const std::string valid_file = encode_exr(sandbox, {make_moving_boxes(1)});
  using Corners = std::array<int32_t, 4>;
  for (const char* window : {"dataWindow", "displayWindow"}) {
    for (const Corners& corners : {Corners{0, 0, limits::kSide, 71}, Corners{0, 0, 99'999, 99'999},
                                   Corners{limits::kCoordinate, 0, limits::kCoordinate + 95, 71}}) {
      std::string file = valid_file;
      overwrite(file, find_attribute_value(file, window), corners);
      sandbox.write("in.exr", file);
      check_limit_error(sandbox, draw_with_limits(sandbox), 3);
    }
  }
}

TEST_CASE("a small file that claims a huge frame is rejected as damaged") {
  const Sandbox sandbox;
  std::string file = encode_exr(sandbox, {make_moving_boxes(1)});
  overwrite(file, find_attribute_value(file, "dataWindow"), std::array<int32_t, 4>{0, 0, 39'999, 39'999});
  sandbox.write("in.exr", file);
  const CommandResult result = draw_with_limits(sandbox);
  CHECK(result.exit_code == 3);
  CHECK_MESSAGE(result.stderr_contains("damaged"), result.err);
}

TEST_CASE("too many channels or parts are rejected") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {pad_channels(make_moving_boxes(1, 2, 2), limits::kChannels + 1)});
  check_limit_error(sandbox, draw_with_limits(sandbox), 3);

  std::vector<Part> parts(limits::kParts + 1, pad_channels(Part(1, 1), 1));
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i].header.setName(std::to_string(i));
    parts[i].header.compression() = Imf::NO_COMPRESSION;
  }
  write_exr(sandbox.path("in.exr"), parts);
  check_limit_error(sandbox, draw_with_limits(sandbox), 3);
}

TEST_CASE("a header past the limit is rejected") {
  const Sandbox sandbox;
  Part part = make_moving_boxes(1);
  part.header.insert("note", Imf::StringAttribute("short"));
  std::string file = encode_exr(sandbox, {part});
  overwrite(file, find_attribute_value(file, "note") - sizeof(int32_t), static_cast<int32_t>(limits::kHeaderBytes + 1));
  sandbox.write("in.exr", file);
  std::filesystem::resize_file(sandbox.path("in.exr"),
                               2 * limits::kHeaderBytes);  // A sparse file, which uses no disk space.
  check_limit_error(sandbox, draw_with_limits(sandbox), 3);
}

/// Adds a Cryptomatte in which every pixel is "bunny", with `manifest` under `key`.
Part add_cryptomatte(Part part, const std::string& key, const std::string& manifest) {
  part.header.insert("cryptomatte/a1b2c3d/name", Imf::StringAttribute("crypto_object"));
  part.header.insert("cryptomatte/a1b2c3d/" + key, Imf::StringAttribute(manifest));
  part.add("crypto_object00.r", [](int, int) { return std::bit_cast<float>(0x13851a76); });
  part.add("crypto_object00.g", [](int, int) { return 1.0F; });
  for (const char* name : {"crypto_object00.b", "crypto_object00.a"}) part.add(name, [](int, int) { return 0.0F; });
  return part;
}

TEST_CASE("a manifest or a look file past the limit is rejected") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {add_cryptomatte(make_moving_boxes(1), "manif_file", "huge")});
  sandbox.write("huge", "");
  std::filesystem::resize_file(sandbox.path("huge"), limits::kManifestBytes + 1);
  check_limit_error(sandbox, draw_with_limits(sandbox, "outline 'select=b*'"), 3);
  std::filesystem::resize_file(sandbox.path("huge"), limits::kLookBytes + 1);
  check_limit_error(sandbox, draw_with_limits(sandbox, "--look huge"), 2);
}

TEST_CASE("too many frames or effects, or too large a border, are rejected") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_moving_boxes(1)});
  check_limit_error(sandbox,
                    sandbox.run_exrink(std::format("draw in.@.exr -o out.@.exr --frames 0-{}", limits::kFrames)), 2);

  const CommandResult large_border = draw_with_limits(sandbox, "--reference-height 1 glow radius=1000");
  CHECK(large_border.stderr_contains(std::to_string(limits::kBorder)));
  check_limit_error(sandbox, large_border, 3);

  std::string effects;
  for (size_t i = 0; i < limits::kEffects; ++i) effects += " ghost show=all";
  check_limit_error(sandbox, draw_with_limits(sandbox, effects + " edges"), 2);
  CHECK(draw_with_limits(sandbox, effects).exit_code == 0);
}

/// Each codec as scanlines, as tiles and in two parts.
std::vector<std::string> make_valid_files(const Sandbox& sandbox) {
  std::vector<std::string> files;
  for (int codec = Imf::NO_COMPRESSION; codec <= Imf::DWAB_COMPRESSION; ++codec) {
    Part lines = make_moving_boxes(5, 40, 36);
    lines.header.compression() = static_cast<Imf::Compression>(codec);
    files.push_back(encode_exr(sandbox, {lines}));

    Part tiles = lines;
    tiles.header.setTileDescription(Imf::TileDescription(24, 16));
    files.push_back(encode_exr(sandbox, {tiles}));

    Part mattes = add_cryptomatte(Part({-2, 3, 30, 38}, lines.window()), "manifest", R"({"bunny":"13851a76"})");
    mattes.header.setName("mattes");
    lines.header.setName("rgba");
    files.push_back(encode_exr(sandbox, {lines, mattes}));
  }
  return files;
}

/// Flips bytes, truncates the file, or injects an invalid size or offset. It samples with `%`, so that a seed gives the
/// same result with every standard library.
std::string corrupt_file(std::string file, std::mt19937& random) {
  constexpr size_t kPrefixBytes = 900;  // About the headers, the table of offsets and the first chunk's leader.
  const auto choose_position = [&] {
    return random() % (random() % 2 == 0 ? std::min(file.size(), kPrefixBytes) : file.size());
  };
  const auto choose_invalid_number = [&] {
    constexpr std::array<int32_t, 12> kNumbers = {0,      1,       -1,       7,       255,       4096,
                                                  65'535, 131'000, -100'000, 1 << 24, INT32_MAX, INT32_MIN};
    return kNumbers[random() % kNumbers.size()];
  };
  const auto inject_number = [&](size_t position) { overwrite(file, position, choose_invalid_number()); };
  // The first offset is the first 64-bit number after the headers, and leads to the end of its own table.
  const auto find_offset_table = [&] {
    size_t position = find_attribute_value(file, "screenWindowWidth");
    for (uint64_t offset = 0;; ++position) {
      std::memcpy(&offset, &file[position], sizeof offset);
      if (offset > position && offset < position + 512 && (offset - position) % sizeof offset == 0)
        return std::pair(position, offset);
    }
  };
  switch (random() % 7) {
    case 0:
    case 1:
      for (size_t flip_count = 1 + random() % 4; flip_count > 0; --flip_count) {
        const size_t position = choose_position();
        file[position] = static_cast<char>(file[position] ^ (1 + random() % 255));
      }
      break;
    case 2:
      file.resize(choose_position());
      break;
    case 3:
      inject_number(choose_position());
      break;
    case 4: {
      const size_t window = find_attribute_value(file, random() % 2 == 0 ? "dataWindow" : "displayWindow");
      inject_number(window + sizeof(int32_t) * (random() % 4));
      break;
    }
    case 5: {
      const auto [begin, end] = find_offset_table();
      const size_t entry = begin + random() % (end - begin) / sizeof(uint64_t) * sizeof(uint64_t);
      overwrite(file, entry,
                random() % 2 == 0 ? static_cast<int64_t>(choose_position()) : int64_t{choose_invalid_number()});
      break;
    }
    default:  // The first chunk's coordinates and size, or the sizes with which its codec starts.
      inject_number(find_offset_table().second + sizeof(int32_t) * (random() % 12));
  }
  return file;
}

TEST_CASE("corruptions of each codec end with exit 0 or 3") {
  const Sandbox sandbox;
  const std::vector<std::string> files = make_valid_files(sandbox);
  const std::array options = {"", "--keep-passes", "outline glow radius=4", "edges dash=4,2 taper=3"};
  const int iteration_count = get_iteration_count("EXRINK_CORRUPTIONS", 120);
  int rejected_count = 0;
  for (int seed = 0; seed < iteration_count; ++seed) {
    std::mt19937 random(seed);
    const std::string file = corrupt_file(files[seed % files.size()], random);
    const std::string option = options[random() % options.size()];
    sandbox.write("in.exr", file);
    std::filesystem::remove(sandbox.path("out.exr"));
    const CommandResult result = draw_with_limits(sandbox, option);
    if (result.exit_code == 3) ++rejected_count;
    const bool is_valid_result =
        result.exit_code == 0 ? sandbox.exists("out.exr")
                              : result.exit_code == 3 && result.stderr_contains("in.exr") && !sandbox.exists("out.exr");
    const std::string saved_path = std::format("{}/corruptions/{}.exr", EXRINK_BUILD_DIR, seed);
    if (!is_valid_result) sandbox.write(saved_path, file);
    CHECK_MESSAGE(is_valid_result, saved_path, " with '", option, "' gave exit ", result.exit_code, ": ", result.err);
  }
  CHECK(rejected_count > 0);
  CHECK(rejected_count < iteration_count);
  MESSAGE(iteration_count, " corruptions: ", rejected_count, " rejected");
}

}  // namespace
}  // namespace exrink::test
