// What `exrink compare` counts as a difference between two files.

#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/comparison.h"

namespace exrink::test {
namespace {

Part make_id_part(const std::string& name, float value, Imf::PixelType type) {
  return Part(8, 8).add(name, [=](int, int) { return value; }, type);
}

Part set_part_name(Part part, const std::string& name) {
  part.header.setName(name);
  return part;
}

TEST_CASE_FIXTURE(CompareFixture, "the same pixels match however they are stored") {
  const Part golden = make_gradient();
  Part test = golden;
  SUBCASE("another codec") { test.header.compression() = Imf::PIZ_COMPRESSION; }
  SUBCASE("tiles") { test.header.setTileDescription({16, 24}); }
  SUBCASE("bottom up") { test.header.lineOrder() = Imf::DECREASING_Y; }
  SUBCASE("float for half") { test.channels["R"].type = Imf::FLOAT; }
  SUBCASE("other metadata and a single part's name") {
    test.header.pixelAspectRatio() = 2;
    test.header.setName("other");
  }
  SUBCASE("a larger data window, filled with zeros") {
    test = Part({-3, -5, 110, 103}, {0, 0, 100, 100});
    for (const char* name : {"R", "G", "B"}) test.add(name, [&](int x, int y) { return golden.at(name, x, y); });
  }
  const CommandResult result = compare_parts({golden}, {test});
  CHECK(result.exit_code == 0);
  CHECK(result.out == "match: test.exr\n");
}

TEST_CASE_FIXTURE(CompareFixture, "a difference of one half-precision ULP is detected and located") {
  const CommandResult result =
      compare_parts({replace_green(make_gradient(), 7, 41, 1)}, {replace_green(make_gradient(), 7, 41, 1 + 0x1p-10F)});
  CHECK(result.exit_code == 1);
  CHECK(result.out ==
        "different: test.exr\n"
        "  1 pixel (0.01%) differs within 1x1 at (7, 41)\n"
        "  'G': 1 pixel within 1x1 at (7, 41); largest error 0.0009766 at (7, 41): 1 became 1.0009766; "
        "RMS 9.766e-06, PSNR 100.2 dB\n"
        "  overall: largest error 0.0009766 at (7, 41); RMS 5.638e-06, PSNR 105.0 dB\n"
        "To accept: exrink compare golden.exr test.exr --accept\n");
}

TEST_CASE_FIXTURE(CompareFixture, "a NaN or an infinity differs from any other value under every option") {
  const auto get_exit_code = [&](float golden, float test) {
    Part other = replace_green(make_gradient(), 5, 5, test);
    other.channels["G"].type = Imf::FLOAT;  // So that equal values have other bits.
    return compare_parts({replace_green(make_gradient(), 5, 5, golden)}, {other},
                         "--tolerance 1e30 --allow-percent 100")
        .exit_code;
  };
  for (const float special : {NAN, INFINITY, -INFINITY}) {
    CHECK(get_exit_code(special, 1) == 1);
    CHECK(get_exit_code(1, special) == 1);
    CHECK(get_exit_code(special, special) == 0);
  }
  CHECK(get_exit_code(NAN, -NAN) == 0);
  CHECK(get_exit_code(NAN, INFINITY) == 1);
  CHECK(get_exit_code(INFINITY, -INFINITY) == 1);
}

TEST_CASE_FIXTURE(CompareFixture, "the tolerance is relative above 1, and zeros have no sign") {
  const auto get_exit_code = [&](float golden, float test, const std::string& options) {
    return compare_parts({replace_green(make_gradient(), 5, 5, golden)}, {replace_green(make_gradient(), 5, 5, test)},
                         options)
        .exit_code;
  };
  CHECK(get_exit_code(0.5F, 0.75F, "--tolerance 0.25") == 0);
  CHECK(get_exit_code(0.5F, 0.76F, "--tolerance 0.25") == 1);
  CHECK(get_exit_code(-100, -125, "--tolerance 0.25") == 0);
  CHECK(get_exit_code(100, 126, "--tolerance 0.25") == 1);
  CHECK(get_exit_code(0.0F, -0.0F, "") == 0);
}

TEST_CASE_FIXTURE(CompareFixture, "IDs take no tolerance") {
  const auto make_uint_part = [](uint32_t value) {
    return make_id_part("number", std::bit_cast<float>(value), Imf::UINT);
  };
  const CommandResult result =
      compare_parts({make_uint_part(16777216)}, {make_uint_part(16777217)}, "--tolerance 1000");
  CHECK(result.exit_code == 1);
  CHECK(contains(result.out, "16777216 became 16777217"));
  CHECK(compare_parts({make_id_part("number", 16777216, Imf::FLOAT)}, {make_uint_part(16777217)}, "--tolerance 1000")
            .exit_code == 1);
  CHECK(compare_parts({make_id_part("number", 16777216, Imf::FLOAT)}, {make_uint_part(16777216)}).exit_code == 0);
  for (const char* name : {"ViewLayer.IndexOB.X", "CryptoObject00.R", "CryptoObject02.B", "ActorHitProxyMask00.R",
                           "FinalImageMyStencil.R"}) {
    CAPTURE(name);
    CHECK(compare_parts({make_id_part(name, 3, Imf::FLOAT)}, {make_id_part(name, 4, Imf::FLOAT)}, "--tolerance 1000")
              .exit_code == 1);
  }
  const std::string coverage = "CryptoObject00.G";
  CHECK(compare_parts({make_id_part(coverage, 0.5F, Imf::FLOAT)}, {make_id_part(coverage, 0.6F, Imf::FLOAT)},
                      "--tolerance 0.2")
            .exit_code == 0);
}

TEST_CASE_FIXTURE(CompareFixture, "a different file structure is a difference") {
  const auto black = [](int, int) { return 0.0F; };
  const Part second = set_part_name(Part(100, 100).add("Z", black), "depth");
  std::vector<Part> golden = {set_part_name(make_gradient(), "beauty"), second};
  std::vector<Part> test = golden;
  std::string reason;
  SUBCASE("a display window") {
    golden = {Part(8, 8).add("R", black)};
    test = {Part(9, 8).add("R", black)};
    reason = "the display window is 9x8 at (0, 0), but the golden one is 8x8 at (0, 0)";
  }
  SUBCASE("a renamed channel") {
    test[1] = set_part_name(Part(100, 100).add("Y", black), "depth");
    reason = "the test image lacks 1 channel: 'depth.Z'\n  the golden image lacks 1 channel: 'depth.Y'";
  }
  SUBCASE("a missing channel") {
    test[0].channels.erase("B");
    reason = "the test image lacks 1 channel: 'beauty.B'";
  }
  SUBCASE("an extra channel of zeros") {
    test[0].add("A", black);
    reason = "the golden image lacks 1 channel: 'beauty.A'";
  }
  SUBCASE("a renamed part") {
    test[1].header.setName("z");
    reason = "the test image lacks 1 part: 'depth'\n  the golden image lacks 1 part: 'z'";
  }
  SUBCASE("a missing part") {
    test.pop_back();
    reason = "the test image lacks 1 part: 'depth'";
  }
  SUBCASE("an extra part") {
    test.push_back(set_part_name(second, "more"));
    reason = "the golden image lacks 1 part: 'more'";
  }
  SUBCASE("a changed second part") {
    test[1].channels["Z"].values.back() = 1e9F;
    reason = "'depth.Z': 1 pixel within 1x1 at (99, 99)";
  }
  SUBCASE("overscan") {
    golden = {Part(8, 8).add("R", black)};
    test = {Part({-2, 0, 8, 8}, {0, 0, 8, 8}).add("R", [](int x, int) { return x == -2 ? 5.0F : 0.0F; })};
    reason = "within 1x8 at (-2, 0)";
  }
  const CommandResult result = compare_parts(golden, test, "--tolerance 1 --report report.html --diff diff.png");
  CHECK(result.exit_code == 1);
  CHECK_MESSAGE(contains(result.out, reason), result.out);
}

TEST_CASE_FIXTURE(CompareFixture, "parts pair by name, in any order") {
  const Part a = set_part_name(make_gradient(), "a");
  const Part b = set_part_name(replace_green(make_gradient(), 1, 1, 9), "b");
  CHECK(compare_parts({a, b}, {b, a}).exit_code == 0);
}

TEST_CASE_FIXTURE(CompareFixture, "--allow-percent accepts scattered pixels, but not a missing line") {
  const auto make_marked_gradient = [](int count, int step_x, int step_y) {
    Part part = make_gradient();
    for (int i = 0; i < count; ++i) part = replace_green(part, 50 + i * step_x, 22 + i * step_y, 9);
    return part;
  };
  for (const int step_x : {-1, 1}) {
    const CommandResult result =
        compare_parts({make_marked_gradient(20, step_x, 1)}, {make_gradient()}, "--allow-percent 1");
    CHECK(result.exit_code == 1);
    CHECK(contains(result.out, "a patch of 20"));
  }
  CHECK(compare_parts({make_marked_gradient(16, 1, 0)}, {make_gradient()}, "--allow-percent 1").exit_code == 1);
  CHECK(compare_parts({make_marked_gradient(15, 1, 0)}, {make_gradient()}, "--allow-percent 1").exit_code == 0);
  CHECK(compare_parts({make_marked_gradient(20, 1, 1)}, {make_gradient()}, "--allow-percent 1 --max-patch 21")
            .exit_code == 0);
  CHECK(compare_parts({make_marked_gradient(29, 0, 2)}, {make_gradient()}, "--allow-percent 0.29").exit_code == 0);
  CHECK(compare_parts({make_marked_gradient(30, 0, 2)}, {make_gradient()}, "--allow-percent 0.29").exit_code == 1);
}

TEST_CASE_FIXTURE(CompareFixture, "--channels chooses channels and layers, and must match") {
  const Part golden = make_gradient().add("view.Depth.Z", [](int, int) { return 1.0F; });
  const Part test = make_gradient().add("view.Depth.Z", [](int, int) { return 2.0F; });
  for (const char* list : {"R,G,B", "RGBA", "'?'"})
    CHECK(compare_parts({golden}, {test}, "--channels " + std::string(list)).exit_code == 0);
  for (const char* list : {"view", "view.Depth", "Depth", "R,'*.Z'"})
    CHECK(compare_parts({golden}, {test}, "--channels " + std::string(list)).exit_code == 1);
  CHECK(compare_parts({golden}, {make_gradient()}, "--channels R").exit_code == 0);
  CHECK(compare_parts({golden}, {make_gradient()}, "--channels Depth").exit_code == 1);
  const CommandResult misspelled = compare_parts({golden}, {test}, "--channels R,Depht");
  CHECK(misspelled.exit_code == 3);
  CHECK(misspelled.stderr_contains("'Depht' matches no channel"));
}

TEST_CASE_FIXTURE(CompareFixture, "two identically damaged files do not match") {
  write_exr(path("whole.exr"), {make_gradient()});
  std::string bytes = read("whole.exr");
  SUBCASE("truncated") { bytes.resize(bytes.size() - 10); }
  SUBCASE("overwritten") { bytes.replace(bytes.size() - 30, 20, 20, 'x'); }
  write("a.exr", bytes);
  write("b.exr", bytes);
  const CommandResult result = run_exrink("compare a.exr b.exr");
  CHECK(result.exit_code == 3);
  CHECK(result.stderr_contains("'a.exr' is cut short or damaged"));
  CHECK(run_exrink("compare whole.exr b.exr").exit_code == 3);
}

TEST_CASE_FIXTURE(CompareFixture, "--diff marks only differing pixels, and PNG files compare too") {
  const Part test = replace_green(replace_green(make_gradient(), 99, 99, NAN), 3, 60, 9);
  REQUIRE(compare_parts({make_gradient()}, {test}, "--diff diff.exr").exit_code == 1);
  const Part diff = read_exr(path("diff.exr")).at(0);
  REQUIRE(diff.window() == test.window());
  std::vector<std::pair<int, int>> bright;
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < 100; ++x) {
      if (diff.at("R", x, y) > 0.2F) bright.emplace_back(x, y);
    }
  }
  CHECK(bright == decltype(bright){{3, 60}, {99, 99}});
  CHECK(diff.at("G", 3, 60) == 0);
  CHECK(diff.at("G", 50, 50) > 0);

  REQUIRE(run_exrink("compare golden.exr test.exr --diff marked.png").exit_code == 1);
  REQUIRE(run_exrink("compare golden.exr golden.exr --diff plain.png").exit_code == 0);
  CHECK(run_exrink("compare plain.png plain.png").exit_code == 0);
  CHECK(parse_first_image(run_exrink("compare plain.png marked.png --json"))["pixels"] == 2);
}

TEST_CASE_FIXTURE(CompareFixture, "every page of a TIFF counts") {
  REQUIRE(run_shell("for v in 0 1; do oiiotool --create 8x8 3 --dup --addc $v --siappend -d uint8 -o $v.tif; done")
              .exit_code == 0);
  CHECK(run_exrink("compare 0.tif 0.tif").exit_code == 0);
  const CommandResult result = run_exrink("compare 0.tif 1.tif");
  CHECK(result.exit_code == 1);
  CHECK(contains(result.out, "page 2"));
}

TEST_CASE_FIXTURE(CompareFixture, "an invalid command line gives exit code 2, and writes nothing") {
  for (const char* options :
       {"--tolerance=-1", "--tolerance nan", "--allow-percent 101", "--max-patch 0", "--channels ''", "--frames 1-2",
        "--diff d.svg", "--diff d.txt", "--diff ./golden.exr", "--report test.exr", "--json-file out.xml"}) {
    CAPTURE(options);
    CHECK(compare_parts({make_gradient()}, {make_gradient()}, std::string(options) + " --junit out.xml").exit_code ==
          2);
    CHECK_FALSE(exists("out.xml"));
  }
}

}  // namespace
}  // namespace exrink::test
