// No frame is stale, left out or overwritten without a message.

#include <doctest/doctest.h>

#include <string>

#include "base/input_file.h"
#include "support/draw_checks.h"
#include "support/farm_sequence.h"

namespace exrink::test {
namespace {

const std::string kDrawSequence = "draw in/shot.####.exr -o out/shot.####.exr ";

TEST_CASE("--skip-existing redraws a frame whose input was replaced by an older file") {
  const Sandbox sandbox;
  write_sequence(sandbox, 2);
  run_checked(sandbox, "cp -p in/shot.0001.exr depth.exr");
  const std::string command = "$EXRINK " + kDrawSequence + "--depth depth.exr --skip-existing";
  run_checked(sandbox, command);
  CHECK(count_occurrences(run_checked(sandbox, command).err, " written") == 0);
  for (const std::string replaced : {"in/shot.0001.exr", "depth.exr"}) {
    const std::string before = sandbox.read("out/shot.0001.exr");
    run_checked(sandbox, "cp -p in/shot.0002.exr " + replaced + " && " + command);
    CHECK(sandbox.read("out/shot.0001.exr") != before);
  }
}

TEST_CASE("--skip-existing tells apart two older, uncompressed inputs that differ in one pixel") {
  const Sandbox sandbox;
  Part frame = make_moving_boxes(1, 256, 256);
  frame.header.compression() = Imf::NO_COMPRESSION;
  write_exr(sandbox.path("v001.exr"), {frame});
  frame.channels["R"].values[256 * 100] = 9;
  write_exr(sandbox.path("v002.exr"), {frame});
  run_checked(sandbox, "touch -d '1 hour ago' v001.exr");
  draw_exr(sandbox, "v001.exr --skip-existing edges opacity=0");
  CHECK(draw_exr(sandbox, "v002.exr --skip-existing edges opacity=0").at("R", 0, 100) == 9);
}

TEST_CASE("an open input keeps its contents when it is replaced, and reports a change in place") {
  const Sandbox sandbox;
  sandbox.write("input", "first");
  const InputFile replaced(sandbox.path("input"));
  run_checked(sandbox, "printf other > new && mv new input");
  CHECK(replaced.read_text(0, 5) == "first");
  CHECK_NOTHROW(replaced.require_unchanged());

  run_checked(sandbox, "touch -d '1 hour ago' input");
  const InputFile modified(sandbox.path("input"));
  run_checked(sandbox, "cp -p input time && sleep 0.02 && printf O | dd of=input conv=notrunc && touch -r time input");
  CHECK_THROWS_WITH(modified.require_unchanged(), doctest::Contains("changed while"));
}

TEST_CASE("draw and --accept synchronize an output's data before they rename it") {
  const Sandbox sandbox;
  write_sequence(sandbox, 1);
  sandbox.write("trace.c", R"(#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
int fdatasync(int descriptor) { fputs("[sync]", stderr); return syscall(SYS_fdatasync, descriptor); }
int rename(const char* from, const char* to) { fputs("[rename]", stderr); return renameat(-100, from, -100, to); }
)");
  run_checked(sandbox, "cc -shared -fPIC trace.c -o trace.so");
  for (const std::string arguments : {"draw in/shot.0001.exr -o out.exr", "compare golden.exr out.exr --accept"})
    CHECK(run_checked(sandbox, "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./trace.so $EXRINK " + arguments)
              .stderr_contains("[sync][rename]"));
}

TEST_CASE("frames with other padding or a minus sign are drawn and compared, and a gap is reported") {
  const Sandbox sandbox;
  write_sequence(sandbox, 3);
  run_checked(sandbox, "cd in && mv shot.0002.exr shot.-0001.exr && mv shot.0003.exr shot.0.exr");
  run_checked(sandbox, "$EXRINK " + kDrawSequence + "--strict");
  CHECK(compute_directory_digests(sandbox, "out").size() == 3);
  run_checked(sandbox, "cp -r in copy && cp in/shot.0001.exr copy/shot.-0001.exr");
  CHECK(sandbox.run_exrink("compare in/shot.####.exr copy/shot.####.exr").exit_code == 1);

  run_checked(sandbox, "cp in/shot.0001.exr in/shot.0004.exr");
  CHECK(run_checked(sandbox, "$EXRINK " + kDrawSequence).stderr_contains("frames 2-3 are missing"));
  CHECK(sandbox.run_exrink(kDrawSequence + "--strict").exit_code == 3);
  CHECK(sandbox.run_exrink("compare in/shot.####.exr in/shot.####.exr").stderr_contains("frames 2-3 are missing"));
}

TEST_CASE("a frame that lacks a pass of the other frames fails, also alone in its shard") {
  const Sandbox sandbox;
  write_sequence(sandbox, 4);
  Part frame = make_moving_boxes(3);
  std::erase_if(frame.channels, [](const auto& channel) { return channel.first.starts_with("N."); });
  write_exr(sandbox.path("in/shot.0003.exr"), {frame});
  for (const std::string options : {"", "--frames 1-4 --shard 3/4", "--frames 3"}) {
    const CommandResult result = sandbox.run_exrink(kDrawSequence + options);
    CHECK(result.exit_code == 3);
    CHECK(result.stderr_contains("normal"));
    CHECK_FALSE(sandbox.exists("out/shot.0003.exr"));
  }
  run_checked(sandbox, "$EXRINK " + kDrawSequence + "--normal none");
}

TEST_CASE("a render of the input sequence is not overwritten, even outside --frames") {
  const Sandbox sandbox;
  write_sequence(sandbox, 2);
  const auto before = compute_directory_digests(sandbox, "in");
  run_checked(sandbox, "ln -s in link");
  for (const std::string output : {"in/shot.0002.exr", "link/shot.0002.exr"})
    CHECK(sandbox.run_exrink("draw in/shot.####.exr --frames 1 -o " + output).exit_code == 2);
  CHECK(sandbox.run_exrink("draw in/shot.0001.exr --frames 2 -o in/shot.####.exr").exit_code == 2);
  CHECK(compute_directory_digests(sandbox, "in") == before);
}

TEST_CASE("--accept replaces a symbolic link, and keeps the golden image that it points to") {
  const Sandbox sandbox;
  write_sequence(sandbox, 2);
  run_checked(sandbox,
              "mkdir golden test && cp in/shot.0001.exr golden/a.exr && ln -s a.exr golden/b.exr && "
              "cp in/shot.0001.exr test/a.exr && cp in/shot.0002.exr test/b.exr");
  run_checked(sandbox, "$EXRINK compare golden test --accept");
  CHECK(compute_directory_digests(sandbox, "golden") == compute_directory_digests(sandbox, "test"));
}

TEST_CASE("names may contain the characters of frame marks") {
  const Sandbox sandbox;
  write_sequence(sandbox, 1);
  for (const std::string name : {"take#2.png", "me@home.png", "100%done.png"}) {
    run_checked(sandbox, "$EXRINK draw in/shot.0001.exr -o '" + name +
                             "' && $EXRINK draw in/shot.####.exr -o 's.####." + name + "'");
    CHECK(sandbox.exists(name));
    CHECK(sandbox.exists("s.0001." + name));
  }
  run_checked(sandbox, R"($EXRINK draw in/shot.0001.exr -o 'a.\#.png')");
  CHECK(sandbox.exists("a.#.png"));
}

TEST_CASE("empty values, repeated outputs and contradictory options are usage errors") {
  const Sandbox sandbox;
  write_sequence(sandbox, 1);
  for (const std::string options : {"--look ''", "--depth ''", "--frames ''", "--compression=", "-o other.exr",
                                    "--depth none --depth-is inverse", "--normal none --normal-is signed"})
    check_draw_fails(sandbox, "in/shot.0001.exr " + options, 2, {});
}

TEST_CASE("the command that inspect suggests succeeds as printed") {
  const Sandbox sandbox;
  Part frame(16, 16);
  write_exr(sandbox.path("-it's.exr"), {frame.add("my distance", [](int x, int) { return x < 8 ? 1.0F : 2.0F; })});
  const std::string text = run_checked(sandbox, "$EXRINK inspect --depth 'my distance' -- \"-it's.exr\"").out;
  run_checked(sandbox, "$EXRINK " + text.substr(text.rfind("exrink draw") + 7));
  CHECK(sandbox.exists("inked.png"));
}

TEST_CASE("the Slurm sample draws every frame of an array that starts at 0") {
  const Sandbox sandbox;
  write_sequence(sandbox, 5);
  run_checked(sandbox,
              "for task in 0 1 2; do SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_TASK_MAX=2 "
              "SLURM_ARRAY_TASK_COUNT=3 SLURM_CPUS_PER_TASK=1 sh '" EXRINK_SOURCE_DIR
              "/samples/farm/slurm-array.sh' 1-5 in/shot.####.exr -o out/shot.####.exr || exit; done");
  CHECK(compute_directory_digests(sandbox, "out").size() == 5);
}

TEST_CASE("compare covers SVG files and implied channels, and JUnit has times") {
  const Sandbox sandbox;
  write_sequence(sandbox, 2);
  run_checked(sandbox,
              "$EXRINK draw in/shot.0001.exr -o golden/a.svg && cp -r golden test && "
              "oiiotool --pattern constant:color=0.5,0.5,0.5,1 8x8 4 -d uint8 -o golden/b.png && "
              "oiiotool golden/b.png -o golden/c.tif --ch Y=R,A -o test/c.tif && oiiotool golden/b.png --ch Y=R -o "
              "test/b.png && $EXRINK compare golden test --junit junit.xml");
  CHECK(count_occurrences(sandbox.read("junit.xml"), " time=\"") == 5);
  run_checked(sandbox, "$EXRINK draw in/shot.0002.exr -o test/a.svg");
  CHECK(sandbox.run_exrink("compare golden test").exit_code == 1);
}

}  // namespace
}  // namespace exrink::test
