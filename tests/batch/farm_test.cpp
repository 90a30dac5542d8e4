// A sequence's output is unaffected by sharding, signals, concurrent workers and disk failures.

#include <doctest/doctest.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <format>
#include <random>
#include <string>

#include "base/text.h"
#include "io/output_file.h"
#include "support/farm_sequence.h"

namespace exrink::test {
namespace {

/// Returns the command that draws the sequence into `directory`.
std::string make_draw_command(const std::string& directory, const std::string& options = "",
                              const std::string& format = "exr") {
  return std::format("\"$EXRINK\" draw in/shot.####.exr -o {}/shot.####.{} {}", directory, format, options);
}

/// Draws the sequence, requires success, and returns the digests of its frames.
auto draw_sequence(const Sandbox& sandbox, const std::string& directory, const std::string& options = "") {
  const CommandResult result = sandbox.run_shell(make_draw_command(directory, options));
  REQUIRE_MESSAGE(result.exit_code == 0, result.err);
  return compute_directory_digests(sandbox, directory);
}

TEST_CASE("a sequence has the same bytes in one process, on one thread, and in five shards under GNU parallel") {
  const Sandbox sandbox;
  write_sequence(sandbox, 48);
  const auto expected = draw_sequence(sandbox, "whole", "--threads 4 edges outline glow");
  CHECK(expected.size() == 48);
  CHECK(expected.at("shot.0001.exr") != expected.at("shot.0002.exr"));
  CHECK(draw_sequence(sandbox, "serial", "--threads 1 edges outline glow") == expected);

  const CommandResult shards = sandbox.run_shell(
      std::format("PARALLEL_HOME=$PWD {} 5 1-48 in/shot.####.exr -o shards/shot.####.exr edges outline glow",
                  quote_for_shell(EXRINK_SOURCE_DIR "/samples/farm/parallel.sh")));
  CHECK_MESSAGE(shards.exit_code == 0, shards.err);
  CHECK(compute_directory_digests(sandbox, "shards") == expected);
}

TEST_CASE("SIGKILL at random times leaves only complete files, and a rerun completes the sequence") {
  const Sandbox sandbox;
  write_sequence(sandbox, 12, 320, 240);
  const auto previous = draw_sequence(sandbox, "older", "edges width=5");
  const auto start = std::chrono::steady_clock::now();
  const auto expected = draw_sequence(sandbox, "expected");
  double max_delay = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  std::mt19937 random(1);
  const int kill_count = get_iteration_count("EXRINK_KILLS", 8);
  int temporary_file_count = 0;
  for (int killed = 0; killed < kill_count;) {
    sandbox.run_shell(killed % 2 == 0 ? "rm -rf out" : "cp older/* out");
    const double delay = 1e-4 + max_delay * std::uniform_real_distribution()(random);
    const int code = sandbox
                         .run_shell(std::format("timeout --foreground --preserve-status -s KILL {:.5f} {}", delay,
                                                make_draw_command("out")))
                         .exit_code;
    REQUIRE((code == 0 || code == 128 + SIGKILL));
    if (code == 0) max_delay = delay;  // The run finished before the signal.
    if (code != 0) ++killed;
    for (const auto& file : compute_directory_digests(sandbox, "out")) {
      const std::string& name = file.first;
      if (name.starts_with('.')) ++temporary_file_count;
      CHECK_MESSAGE((name.starts_with('.') || file.second == expected.at(name) || file.second == previous.at(name)),
                    name);
    }
    REQUIRE(draw_sequence(sandbox, "out", "--skip-existing") == expected);
  }
  MESSAGE(kill_count, " kills left ", temporary_file_count, " temporary files for the reruns to remove");
}

TEST_CASE("SIGINT, SIGTERM and SIGHUP stop a run in mid-frame and clean up") {
  const Sandbox sandbox;
  constexpr size_t kFrames = 2000;
  write_sequence(sandbox, 1, 640, 360);
  const std::string expected = draw_sequence(sandbox, "expected").at("shot.0001.exr");
  for (size_t frame = 2; frame <= kFrames; ++frame)
    std::filesystem::create_symlink("shot.0001.exr", sandbox.path(std::format("in/shot.{:04}.exr", frame)));
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    CAPTURE(signal);
    const CommandResult result = sandbox.run_shell(std::format(R"(rm -rf out; env --default-signal {} &
        until set -- out/.exrink-*; [ -e "$1" ] || ! kill -0 $!; do sleep 0.01; done
        kill -{} $!; wait $!)",
                                                               make_draw_command("out"), signal));
    CHECK(result.exit_code == 128 + signal);
    const auto remaining = compute_directory_digests(sandbox, "out");
    CHECK(remaining.size() < kFrames);
    for (const auto& file : remaining) CHECK_MESSAGE(file.second == expected, file.first);
  }
}

TEST_CASE("workers given the same frames all succeed and leave complete files") {
  const Sandbox sandbox;
  write_sequence(sandbox, 24);
  const CommandResult result =
      sandbox.run_shell(std::format("for worker in 1 2 3; do ({}; echo $?) & done; wait", make_draw_command("out")));
  CHECK_MESSAGE(result.out == "0\n0\n0\n", result.err);
  CHECK(compute_directory_digests(sandbox, "out") == draw_sequence(sandbox, "alone"));
}

TEST_CASE("a run keeps an active writer's temporary file, and removes an orphaned one even when it skips the frame") {
  const Sandbox sandbox;
  write_sequence(sandbox, 1);
  std::string temporary;
  {
    OutputFile concurrent_writer(sandbox.path("out/shot.0001.exr"));
    concurrent_writer.append("rival");
    temporary = "out/" + compute_directory_digests(sandbox, "out").begin()->first;
    CHECK(draw_sequence(sandbox, "out").size() == 2);
    concurrent_writer.commit();
    CHECK(sandbox.read("out/shot.0001.exr") == "rival");
  }
  const auto expected = draw_sequence(sandbox, "out");
  sandbox.write(temporary, "dead");
  CHECK(draw_sequence(sandbox, "out", "--skip-existing") == expected);
}

TEST_CASE("--skip-existing redraws only stale frames") {
  for (const std::string format : {"exr", "png", "jpg", "tif", "svg"}) {
    CAPTURE(format);
    const Sandbox sandbox;
    write_sequence(sandbox, 3);
    const auto count_redrawn = [&](const std::string& options) {
      const CommandResult result = sandbox.run_shell(make_draw_command("out", "--skip-existing " + options, format));
      CHECK_MESSAGE(result.exit_code == 0, result.err);
      return count_occurrences(result.err, " written");
    };
    CHECK(count_redrawn("") == 3);
    CHECK(count_redrawn("") == 0);
    CHECK(count_redrawn("--threads 1 --simd scalar --frames 1-3 --shard 1/1 edges width=2") == 0);

    sandbox.run_shell("touch -d '1 minute ago' out/* && touch -d '1 second ago' in/shot.0002.exr");
    CHECK(count_redrawn("") == 1);
    sandbox.run_shell("truncate -s -9 out/shot.0003.*");
    CHECK(count_redrawn("") == 1);

    sandbox.write("look.toml", "[[effect]]\ntype = 'edges'\nwidth = 3\n");
    CHECK(count_redrawn("--look look.toml") == 3);
    CHECK(count_redrawn("--look look.toml") == 0);
    sandbox.write("look.toml", "[[effect]]\ntype = 'edges'\nwidth = 4\n");
    CHECK(count_redrawn("--look look.toml") == 3);
  }
}

TEST_CASE("a frame with a newer pass file is redrawn") {
  const Sandbox sandbox;
  write_sequence(sandbox, 2);
  sandbox.run_shell("cp -a in z");
  const std::string options = "--skip-existing --depth z/shot.####.exr:Z";
  draw_sequence(sandbox, "out", options);
  sandbox.run_shell("touch -d '1 minute ago' out/* && touch z/shot.0002.exr");
  const CommandResult result = sandbox.run_shell(make_draw_command("out", options));
  CHECK((result.stderr_contains("0001.exr skipped") && result.stderr_contains("0002.exr written")));
}

TEST_CASE("a write failure gives exit code 4 and keeps the previous output") {
  for (const std::string format : {"exr", "png", "jpg", "tif", "svg"}) {
    CAPTURE(format);
    const Sandbox sandbox;
    write_sequence(sandbox, 1, 320, 240);
    REQUIRE(sandbox.run_shell(make_draw_command("out", "edges width=5", format)).exit_code == 0);
    const auto previous = compute_directory_digests(sandbox, "out");
    const std::string draw = make_draw_command("out", "", format);
    const auto check_write_failure = [&](const CommandResult& result, const std::string& cause) {
      CAPTURE(result.err);
      CHECK(result.out == "4\n");
      CHECK((result.stderr_contains(cause) && result.stderr_contains("out/shot.0001." + format)));
      CHECK(compute_directory_digests(sandbox, "out") == previous);
    };

    // Messages go through a pipe, to which the file size limit does not apply.
    check_write_failure(
        sandbox.run_shell(std::format("{{ {{ prlimit --fsize=200 {}; echo $? >&3; }} 2>&1 | cat >&2; }} 3>&1", draw)),
        "ulimit -f");

    const char* without_privilege = geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-all" : "";
    check_write_failure(
        sandbox.run_shell(std::format("chmod a-w out; {} {}; echo $?; chmod u+w out", without_privilege, draw)),
        "Permission denied");

    if (sandbox.run_shell("unshare -rm mount -t tmpfs none out").exit_code != 0) {
      MESSAGE("Skipped the full disk: this user may not mount a small one.");
      continue;
    }
    sandbox.write("full.sh", std::format(R"(cp -r out older && mount -t tmpfs -o size=1m none out && cp older/* out
        cat /dev/zero >out/filler 2>/dev/null
        {}; code=$?
        rm out/filler && diff -r older out && echo $code)",
                                         draw));
    check_write_failure(sandbox.run_shell("unshare -rm sh full.sh"), "No space left");
  }
}

TEST_CASE("closed or broken standard streams do not affect the output") {
  const Sandbox sandbox;
  write_sequence(sandbox, 3);
  const auto expected = draw_sequence(sandbox, "expected");
  CHECK(draw_sequence(sandbox, "no-error", "2>&-") == expected);
  CHECK(draw_sequence(sandbox, "no-streams", "<&- >&- 2>&-") == expected);
  CHECK(draw_sequence(sandbox, "full-log", "2>/dev/full") == expected);
  CHECK(sandbox.run_shell("mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && " + make_draw_command("no-reader", "2>&4"))
            .exit_code == 0);
  CHECK(compute_directory_digests(sandbox, "no-reader") == expected);
}

TEST_CASE("a truncated or missing frame is reported and does not affect the others") {
  const Sandbox sandbox;
  write_sequence(sandbox, 6);
  auto expected = draw_sequence(sandbox, "expected");
  sandbox.run_shell("truncate -s -100 in/shot.0001.exr; rm in/shot.0004.exr");
  const CommandResult result = sandbox.run_shell(make_draw_command("out", "--frames 1-6"));
  CHECK(result.exit_code == 3);
  CHECK((result.stderr_contains("in/shot.0001.exr") && result.stderr_contains("in/shot.0004.exr")));
  CHECK(result.err.ends_with("--frames 1,4\n"));
  expected.erase("shot.0001.exr");
  expected.erase("shot.0004.exr");
  CHECK(compute_directory_digests(sandbox, "out") == expected);

  sandbox.run_shell("mkdir -p blocked/shot.0002.exr");
  const CommandResult output_failure = sandbox.run_shell(make_draw_command("blocked", "--frames 1-6"));
  CHECK(output_failure.exit_code == 4);
  CHECK(output_failure.err.ends_with("--frames 1-2,4\n"));
}

}  // namespace
}  // namespace exrink::test
