// Frame selection, thread count and progress reporting.

#include <doctest/doctest.h>
#include <sched.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <format>
#include <string>
#include <vector>

#include "base/cpu_count.h"
#include "base/error.h"
#include "base/text.h"
#include "batch/sequence.h"
#include "support/farm_sequence.h"

namespace exrink::test {
namespace {

using Frames = std::vector<int>;

const std::string kDraw = "draw in/shot.####.exr -o out/shot.####.exr ";

std::vector<nlohmann::json> parse_json_lines(const std::string& text) {
  std::vector<nlohmann::json> lines;
  for (const std::string& line : split(text, '\n')) {
    if (!line.empty()) lines.push_back(nlohmann::json::parse(line));
  }
  return lines;
}

TEST_CASE("a frame spec gives its frames in order, each once") {
  CHECK(parse_frames("1-4") == Frames{1, 2, 3, 4});
  CHECK(parse_frames("1-6x2") == Frames{1, 3, 5});
  CHECK(parse_frames("1-7:3") == Frames{1, 4, 7});
  CHECK(parse_frames("9, 1,8-10") == Frames{9, 1, 8, 10});
  CHECK(parse_frames("-3--2,-1-1") == Frames{-3, -2, -1, 0, 1});
  CHECK(parse_frames("2147483646-2147483647x5") == Frames{2147483646});
  for (const char* invalid : {"", "1,", "a", "5-1", "1-5x0", "1-5x-1", "1-", "1.5", "1-2-3", "99999999999"}) {
    CAPTURE(invalid);
    CHECK_THROWS_AS(parse_frames(invalid), Error);
  }
}

TEST_CASE("frames are written as a spec") {
  CHECK(format_frames({7, 1, 2, 3, -2, -3}) == "-3--2,1-3,7");
  CHECK(format_frames({}).empty());
}

TEST_CASE("shards are even and contiguous, and together hold each frame once") {
  const Frames frames = parse_frames("1001-1048");
  for (const size_t count : {1U, 5U, 48U, 50U}) {
    Frames all;
    for (size_t index = 1; index <= count; ++index) {
      const Frames shard = select_shard(frames, std::format("{}/{}", index, count));
      CHECK(shard.size() - frames.size() / count <= 1);
      all.insert(all.end(), shard.begin(), shard.end());
    }
    CHECK(all == frames);
  }
  for (const char* invalid : {"", "0/5", "6/5", "1", "1/0", "1/2/3", "a/b"})
    CHECK_THROWS_AS(select_shard(frames, invalid), Error);
}

TEST_CASE("every frame placeholder pads its number") {
  CHECK(FramePattern("a.####.exr").format_path(7) == "a.0007.exr");
  CHECK(FramePattern("a.#.exr").format_path(7) == "a.0007.exr");
  CHECK(FramePattern("a.##.exr").format_path(123) == "a.123.exr");
  CHECK(FramePattern("a.@.exr").format_path(7) == "a.7.exr");
  CHECK(FramePattern("a.%03d.exr").format_path(7) == "a.007.exr");
  CHECK(FramePattern("a.$F4.exr").format_path(-7) == "a.-007.exr");
  CHECK(FramePattern("take#2/a@2x.####.exr").format_path(7) == "take#2/a@2x.0007.exr");
  CHECK(FramePattern("a.####@2x.png").format_path(7) == "a.0007@2x.png");
  CHECK_FALSE(FramePattern("take#2/100%.exr").is_sequence());
}

TEST_CASE("the frames on disk are found with any padding") {
  const Sandbox sandbox;
  for (const char* name :
       {"a.0010.exr", "a.0002.exr", "a.-001.exr", "a.12345.exr", "a.3.exr", "a.0004.png", "b.0005.exr", "a.00x6.exr"})
    sandbox.write(name, "");
  CHECK(FramePattern(sandbox.path("a.####.exr")).scan_directory().frames == Frames{-1, 2, 3, 10, 12345});
}

TEST_CASE("the smallest cgroup quota limits the thread count") {
  const Sandbox sandbox;
  CHECK_FALSE(read_cgroup_cpu_limit(sandbox.path("")));
  SUBCASE("version 2") {
    sandbox.write("proc/self/cgroup", "0::/farm/job:7\n");
    sandbox.write("sys/fs/cgroup/farm/job:7/cpu.max", "max 100000\n");
    CHECK_FALSE(read_cgroup_cpu_limit(sandbox.path("")));
    sandbox.write("sys/fs/cgroup/farm/job:7/cpu.max", "550000 100000\n");
    CHECK(read_cgroup_cpu_limit(sandbox.path("")) == 6);
    sandbox.write("sys/fs/cgroup/farm/cpu.max", "300000 100000\n");
    CHECK(read_cgroup_cpu_limit(sandbox.path("")) == 3);
  }
  SUBCASE("version 1, in a container that sees its cgroup as the root") {
    sandbox.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n");
    sandbox.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    sandbox.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK_FALSE(read_cgroup_cpu_limit(sandbox.path("")));
    sandbox.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    CHECK(read_cgroup_cpu_limit(sandbox.path("")) == 1);
  }
}

TEST_CASE("affinity limits the threads") {
  cpu_set_t original;
  REQUIRE(sched_getaffinity(0, sizeof original, &original) == 0);
  cpu_set_t single_cpu;
  CPU_ZERO(&single_cpu);
  CPU_SET(sched_getcpu(), &single_cpu);
  REQUIRE(sched_setaffinity(0, sizeof single_cpu, &single_cpu) == 0);
  CHECK(get_default_thread_count() == 1);
  sched_setaffinity(0, sizeof original, &original);
}

TEST_CASE("a run's frames are checked before anything is written") {
  const Sandbox sandbox;
  write_sequence(sandbox, 2);
  CHECK(sandbox.run_exrink(kDraw + "--shard 1/2").exit_code == 2);
  CHECK(sandbox.run_exrink(kDraw + "--frames 2-1").exit_code == 2);
  CHECK(sandbox.run_exrink(kDraw + "--progress xml").exit_code == 2);
  CHECK(sandbox.run_exrink("draw in/shot.####.exr -o out/one.exr").exit_code == 2);
  CHECK(sandbox.run_exrink("draw in/none.####.exr -o out/shot.####.exr").exit_code == 3);
  CHECK(sandbox.run_exrink(kDraw + "--frames 1-2 --shard 1/5").exit_code == 0);  // More workers than frames.
  CHECK_FALSE(sandbox.exists("out"));
}

TEST_CASE("negative frames are drawn") {
  const Sandbox sandbox;
  for (const char* name : {"a.-002.exr", "a.-001.exr"}) write_exr(sandbox.path(name), {make_moving_boxes(1)});
  CHECK(sandbox.run_exrink("draw a.####.exr -o out/b.@.exr --frames -2--1").exit_code == 0);
  CHECK((sandbox.exists("out/b.-2.exr") && sandbox.exists("out/b.-1.exr")));
}

TEST_CASE("a pass may come from a separate sequence") {
  const Sandbox sandbox;
  write_sequence(sandbox, 3);
  for (int frame = 1; frame <= 3; ++frame) {
    Part depth = make_moving_boxes(frame + 20);
    std::erase_if(depth.channels, [](const auto& channel) { return channel.first != "Z"; });
    write_exr(sandbox.path(std::format("z{}.exr", frame)), {depth});
  }
  REQUIRE(sandbox.run_exrink(kDraw + "--depth z@.exr").exit_code == 0);
  REQUIRE(sandbox.run_exrink("draw in/shot.0002.exr -o same.exr --depth z2.exr").exit_code == 0);
  REQUIRE(sandbox.run_exrink("draw in/shot.0002.exr -o other.exr --depth z1.exr").exit_code == 0);
  const auto read_red = [&](const std::string& name) {
    return read_exr(sandbox.path(name))[0].channels.at("R").values;
  };
  CHECK(read_red("out/shot.0002.exr") == read_red("same.exr"));
  CHECK(read_red("out/shot.0002.exr") != read_red("other.exr"));
}

TEST_CASE("each progress format") {
  const Sandbox sandbox;
  write_sequence(sandbox, 4);
  SUBCASE("without a terminal the default is one line per frame") {
    const CommandResult result = sandbox.run_exrink(kDraw);
    CHECK(result.out.empty());
    CHECK(count_occurrences(result.err, "\n") == 4);
    CHECK(result.stderr_contains("out/shot.0003.exr written"));
  }
  SUBCASE("none") { CHECK(sandbox.run_exrink(kDraw + "--progress none").err.empty()); }
  SUBCASE("bar") {
    const CommandResult result = sandbox.run_exrink(kDraw + "--progress bar");
    CHECK((result.stderr_contains("\r[") && result.stderr_contains("frames/s") && result.stderr_contains(" left") &&
           result.stderr_contains("4/4")));
    CHECK(count_occurrences(result.err, "\n") == 1);
  }
  SUBCASE("deadline") {
    CHECK(sandbox.run_exrink(kDraw + "--progress deadline").err ==
          "Progress: 25%\nProgress: 50%\nProgress: 75%\nProgress: 100%\n");
  }
  SUBCASE("openjd") {
    const CommandResult result = sandbox.run_exrink(kDraw + "--progress openjd --frames 1-5");
    CHECK((result.stderr_contains("\nopenjd_progress: 20\n") && result.stderr_contains("\nopenjd_progress: 100\n")));
    CHECK(count_occurrences(result.err, "openjd_status: ") == 5);
    CHECK(result.stderr_contains("\nopenjd_fail: 1 of 5 frames failed"));
  }
  SUBCASE("json, where failures too are JSON") {
    const auto lines = parse_json_lines(sandbox.run_exrink(kDraw + "--progress json --frames 1-5").err);
    REQUIRE(lines.size() == 6);
    for (size_t i = 0; i < 5; ++i) {
      CHECK(lines[i].at("done") == i + 1);
      CHECK(lines[i].at("status") == (lines[i].at("frame") == 5 ? "failed" : "written"));
      CHECK(lines[i].at("code") == (lines[i].at("frame") == 5 ? 3 : 0));
    }
    CHECK(lines[5].at("written") == 4);
    CHECK(lines[5].at("failed_frames") == "5");
  }
}

TEST_CASE("a warning is printed once per sequence, and --strict fails each frame that causes it") {
  const Sandbox sandbox;
  write_sequence(sandbox, 3);
  const CommandResult single_frame = sandbox.run_exrink("draw in/shot.0001.exr -o one.exr outline select=99");
  const CommandResult sequence = sandbox.run_exrink(kDraw + "--progress none outline select=99");
  CHECK(sequence.exit_code == 0);
  CHECK(single_frame.stderr_contains("warning:"));
  CHECK(count_occurrences(sequence.err, "warning:") == count_occurrences(single_frame.err, "warning:"));

  const CommandResult strict =
      sandbox.run_exrink("draw in/shot.####.exr -o strict/shot.####.exr --strict outline select=99");
  CHECK(strict.exit_code == 3);
  CHECK(strict.stderr_contains("--frames 1-3\n"));
  CHECK(compute_directory_digests(sandbox, "strict").empty());
  CHECK(sandbox.run_exrink(kDraw + "--strict --skip-existing outline select=99").exit_code == 3);
}

TEST_CASE("file names with special characters work, and are escaped in messages and JSON") {
  for (const std::string name : {"two words", "it's \"so\"", "-dash", "\u00e9\u65e5\u672c", "red\x1b[31m\nline"}) {
    CAPTURE(make_printable(name));
    const Sandbox sandbox;
    write_exr(sandbox.path(name + ".1.exr"), {make_moving_boxes(1)});
    sandbox.write("name", name);
    const std::string arguments = R"sh(--frames 1-2 --output="$(cat name)/@.exr" -- "$(cat name).@.exr")sh";
    const CommandResult text_result = sandbox.run_exrink("draw " + arguments);
    CHECK(text_result.exit_code == 3);
    CHECK(sandbox.exists(name + "/1.exr"));
    CHECK(text_result.stderr_contains(make_printable(name) + ".2.exr"));
    const CommandResult json = sandbox.run_exrink("draw --progress json " + arguments);
    CHECK_FALSE((text_result.stderr_contains("\x1b") || json.stderr_contains("\x1b")));
    CHECK(std::ranges::any_of(parse_json_lines(json.err),
                              [&](const auto& line) { return line.value("input", "") == name + ".1.exr"; }));
  }
}

TEST_CASE("a placeholder in a directory name, or in the name of an existing file, is literal") {
  for (const std::string name : {"take#2", "logo@2x", "100%d"}) {
    CAPTURE(name);
    const Sandbox sandbox;
    std::filesystem::create_directory(sandbox.path(name));
    for (const std::string& file : {name + ".exr", name + "/a.exr", name + "/a.0001.exr"})
      write_exr(sandbox.path(file), {make_moving_boxes(1)});
    CHECK(sandbox.run_exrink(std::format("draw '{0}.exr' -o b.exr", name)).exit_code == 0);
    CHECK(sandbox.run_exrink(std::format("draw '{0}/a.exr' -o 'new{0}/b.exr'", name)).exit_code == 0);
    CHECK(sandbox.run_exrink(std::format("draw '{0}/a.####.exr' -o 'new{0}/b.####.exr'", name)).exit_code == 0);
    CHECK((sandbox.exists("b.exr") && sandbox.exists("new" + name + "/b.exr") &&
           sandbox.exists("new" + name + "/b.0001.exr")));
  }
}

}  // namespace
}  // namespace exrink::test
