// The messages, exit codes and remaining files when `draw` fails.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <doctest/doctest.h>

#include <array>
#include <string>
#include <utility>

#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

TEST_CASE("an input that cannot be read gives exit code 3") {
  const Sandbox sandbox;
  check_draw_fails(sandbox, "absent.exr", 3, {"absent.exr"});
  sandbox.write("nothing.exr", "");
  check_draw_fails(sandbox, "nothing.exr", 3, {"nothing.exr", "empty"});
  sandbox.write("text.exr", "This is a note, and no image at all.\n");
  check_draw_fails(sandbox, "text.exr", 3, {"text.exr", "not"});
  sandbox.write("directory.exr/file", "");
  check_draw_fails(sandbox, "directory.exr", 3, {"directory.exr", "directory"});
}

TEST_CASE("a frame truncated at any length gives exit code 3, and the previous output is kept") {
  const Sandbox sandbox;
  for (const Imf::Compression codec :
       {Imf::NO_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::DWAA_COMPRESSION}) {
    Part input = make_default_part(kFrame.expanded(30));
    input.header.compression() = codec;
    write_exr(sandbox.path("whole.exr"), {input});
    const std::string bytes = sandbox.read("whole.exr");
    sandbox.write("refused.exr", "older");
    for (const size_t length : {size_t{6}, size_t{100}, bytes.size() * 55 / 100, bytes.size() - 1}) {
      INFO("codec ", codec, ", length ", length);
      sandbox.write("cut.exr", bytes.substr(0, length));
      check_draw_fails(sandbox, "cut.exr", 3, {"cut.exr"});
      CHECK(sandbox.read("refused.exr") == "older");
    }
  }
}

TEST_CASE("deep and subsampled files are rejected with a conversion hint") {
  const Sandbox sandbox;
  write_exr(sandbox.path("flat.exr"), {make_part({{Pass::beauty, "", "R G B A"}, {Pass::depth, "", "Z"}})});
  run_checked(sandbox, "oiiotool flat.exr --deepen -o samples.exr");
  check_draw_fails(sandbox, "samples.exr", 3, {"samples.exr", "deep", "--flatten"});
  {
    Imf::Header header(4, 4);
    Imf::FrameBuffer slices;
    std::array<float, 16> values{};
    for (const auto& [name, step] : {std::pair("Y", 1), {"RY", 2}, {"BY", 2}, {"Z", 1}}) {
      header.channels().insert(name, Imf::Channel(Imf::FLOAT, step, step));
      slices.insert(name, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(values.data()), 4, 16, step, step));
    }
    Imf::OutputFile file(sandbox.path("chroma.exr").c_str(), header);
    file.setFrameBuffer(slices);
    file.writePixels(4);
  }
  check_draw_fails(sandbox, "chroma.exr", 3, {"chroma.exr", "subsampled"});
}

TEST_CASE("a missing pass gives exit code 3, with the flag to give") {
  const Sandbox sandbox;
  write_exr(sandbox.path("rgba.exr"), {make_part({{Pass::beauty, "", "R G B A"}})});
  check_draw_fails(sandbox, "rgba.exr", 3, {"rgba.exr", "--depth"});
  write_exr(sandbox.path("depth.exr"), {make_part({{Pass::beauty, "", "R G B A"}, {Pass::depth, "", "Z"}})});
  check_draw_fails(sandbox, "depth.exr outline select=3", 3, {"depth.exr", "--id"});
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  check_draw_fails(sandbox, "in.exr outline select=bunny", 3, {"in.exr", "Cryptomatte"});
  check_draw_fails(sandbox, "in.exr outline exclude=bunny", 3, {"in.exr", "Cryptomatte"});
  check_draw_fails(sandbox, "in.exr outline show=hidden", 3, {"in.exr", "--custom"});
  check_draw_fails(sandbox, "in.exr ghost", 3, {"in.exr", "--custom"});
  check_draw_fails(sandbox, "in.exr outline custom=Hero", 3, {"in.exr", "Hero"});
}

TEST_CASE("a suspicious job gives a warning, which is an error under --strict") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  check_draw_warns(sandbox, "in.exr outline select=99", {"outline", "nothing"});
  check_draw_warns(sandbox, "in.exr outline show=all", {"show=all"});
  check_draw_warns(sandbox, "in.exr outline palette.bunny=red", {"Cryptomatte"});
  CHECK(sandbox.run_exrink("draw in.exr -o out.exr --strict edges outline glow").exit_code == 0);
}

TEST_CASE("an invalid command line gives exit code 2") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  check_draw_fails(sandbox, "in.exr edges widht=3", 2, {"widht", "'width'"});
  check_draw_fails(sandbox, "in.exr outlien", 2, {"outlien", "'outline'"});
  check_draw_fails(sandbox, "in.exr edges width=201", 2, {"width=201", "0.25 to 200"});
  check_draw_fails(sandbox, "in.exr in2.exr", 2, {"in2.exr", "####"});
  check_draw_fails(sandbox, "in.exr --width 3", 2, {"width=VALUE"});
  check_draw_fails(sandbox, "in.exr outline select=Glass Ball", 2, {"'select=Glass Ball'"});
  CHECK(sandbox.run_exrink("in.exr -o out.png").stderr_contains("exrink draw in.exr"));
  check_draw_fails(sandbox, "in.exr --simd mmx", 2, {"mmx", "scalar"});
  check_draw_fails(sandbox, "in.exr --threads -1", 2, {"--threads"});
  check_draw_fails(sandbox, "in.exr --depth-is sideways", 2, {"inverse"});
  check_draw_fails(sandbox, "in.exr --no-such-option", 2, {"--no-such-option"});
  CHECK(sandbox.run_exrink("draw in.exr").exit_code == 2);
  CHECK(sandbox.run_exrink("draw in.exr -o out.docx").exit_code == 2);
  CHECK(sandbox.run_exrink("draw in.exr -o out.png --keep-passes").exit_code == 2);
  const CommandResult unquoted = sandbox.run_exrink("draw in.exr -o ####.exr");
  CHECK(unquoted.exit_code == 2);
  CHECK(unquoted.stderr_contains("uote"));
}

TEST_CASE("an output that is an input, under any name, gives exit code 2") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  const std::string bytes = sandbox.read("in.exr");
  run_checked(
      sandbox,
      "ln -s in.exr soft.exr && ln in.exr hard.exr && cp in.exr other.exr && cp in.exr f1.exr && ln in.exr f11.exr");
  for (const std::string arguments :
       {"in.exr -o ./in.exr", "in.exr -o soft.exr", "in.exr -o hard.exr", "other.exr --depth in.exr:Z -o in.exr",
        "other.exr -o in.exr outline custom=in.exr", "in.exr -o missing/../soft.exr",
        "other.exr --custom in.exr -o in.exr", "f@.exr -o f1@.exr", "f@.exr -o f1@.exr --frames 1,11 --shard 1/2"}) {
    CHECK_MESSAGE(sandbox.run_exrink("draw " + arguments).exit_code == 2, arguments);
  }
  CHECK((sandbox.read("in.exr") == bytes));
}

TEST_CASE("an output that cannot be written gives exit code 4, and missing directories are created") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  for (const std::string type : {"exr", "png", "jpg", "tif"}) {
    INFO(type);
    const CommandResult under_file = sandbox.run_exrink("draw in.exr -o in.exr/out." + type);
    CHECK(under_file.exit_code == 4);
    CHECK(under_file.stderr_contains("in.exr/out." + type));

    sandbox.write("full/out." + type, "older");
    CHECK(sandbox.run_shell("trap '' XFSZ; ulimit -f 0; $EXRINK draw in.exr -o full/out." + type).exit_code == 4);
    CHECK(sandbox.run_shell("cat full/out.*; rm full/out." + type + "; ls -A full").out == "older");

    CHECK(sandbox.run_exrink("draw in.exr -o new/directories/out." + type).exit_code == 0);
    CHECK(sandbox.exists("new/directories/out." + type));
  }
}

}  // namespace
}  // namespace exrink::test
