// `exrink compare` on sequences and directories: pairing, accepting, and the files that it writes.

#include <doctest/doctest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/text.h"
#include "support/comparison.h"

namespace exrink::test {
namespace {

using Json = nlohmann::json;

const std::string kMarkup = "<img src=x onerror=alert(1)>";
const std::string kMarkupTerminators = "]]>&\"</script><!--";

Part make_changed_gradient() { return CompareFixture::replace_green(CompareFixture::make_gradient(), 70, 20, 9); }

std::string join_statuses(const CommandResult& result) {
  std::vector<std::string> statuses;
  const Json document = Json::parse(result.out);
  for (const Json& image : document["images"]) statuses.push_back(image["status"]);
  return join_strings(statuses, " ");
}

/// Frame 1 matches, 2 differs, 3 is missing and 4 is extra.
struct SequenceFixture : CompareFixture {
  SequenceFixture() {
    for (const char* name : {"old/f.0001.exr", "old/f.0002.exr", "old/f.0003.exr", "new/f.0001.exr", "new/f.0004.exr"})
      write_image(name, {make_gradient()});
    write_image("new/f.0002.exr", {make_changed_gradient()});
  }
};

/// One image with special characters in its names, two layers of which differ, after one that matches.
struct SpecialNamesFixture : CompareFixture {
  SpecialNamesFixture() {
    write_image("old/ same.exr", {make_gradient()});
    write_image("new/ same.exr", {make_gradient()});
    write_image("old/" + kMarkup + ".exr",
                {make_gradient().add(kMarkupTerminators + ".Z", [](int, int) { return 1.0F; })});
    write_image("new/" + kMarkup + ".exr",
                {make_changed_gradient().add(kMarkupTerminators + ".Z", [](int, int) { return 2.0F; })});
    write_image("new/]]>&\"\x01\xff.exr", {make_gradient()});
  }
};

TEST_CASE_FIXTURE(SequenceFixture, "sequences pair by frame, and directories by name") {
  write("old/README.md", "not an image");
  write("new/.hidden/f.exr", "not looked at");
  for (const char* inputs : {"old new", "old/ new/", "old/f.####.exr new/f.%04d.exr"}) {
    const CommandResult result = run_exrink("compare --json " + std::string(inputs));
    CHECK(result.exit_code == 1);
    CHECK(join_statuses(result) == "match different missing extra");
  }
  const std::string sequences = "compare old/f.####.exr new/f.####.exr --frames ";
  CHECK(run_exrink(sequences + "1").exit_code == 0);
  CHECK(run_exrink(sequences + "1,3").exit_code == 1);
  CHECK(run_exrink(sequences + "1,4").exit_code == 1);
  CHECK(run_exrink(sequences + "1,5").exit_code == 3);
}

TEST_CASE_FIXTURE(SequenceFixture, "an unreadable file does not stop the others, and gives the highest exit code") {
  write("new/f.0001.exr", "junk");
  write_image("old/sub/f.exr", {make_gradient()});
  const CommandResult result = run_exrink("compare old new --json");
  CHECK(result.exit_code == 3);
  CHECK(join_statuses(result) == "error different missing extra missing");
}

TEST_CASE_FIXTURE(SequenceFixture, "a comparison without images is an error") {
  run_shell("mkdir empty");
  for (const char* inputs : {"empty empty", "old empty", "empty new", "old absent", "a.####.exr b.####.exr",
                             "absent.exr new/f.0001.exr", "old/f.0001.exr absent.exr", "empty empty --accept"}) {
    CAPTURE(inputs);
    CHECK(run_exrink("compare --junit out.xml " + std::string(inputs)).exit_code == 3);
    CHECK(contains(read("out.xml"), "errors=\"1\""));
  }
  CHECK(run_exrink("compare old new/f.0001.exr").exit_code == 2);
}

TEST_CASE_FIXTURE(SequenceFixture, "--diff writes an image for each frame that differs") {
  CHECK(run_exrink("compare old new --diff d").exit_code == 1);
  CHECK(run_exrink("compare old/f.####.exr new/f.####.exr --diff d/@@.jpg").exit_code == 1);
  CHECK(run_shell("ls d").out == "02.jpg\nf.0002.exr.png\n");
  CHECK(run_exrink("compare old new --diff d.png").exit_code == 2);
  CHECK(run_exrink("compare old new --diff new/d").exit_code == 2);
  CHECK(run_exrink("compare old/f.####.exr new/f.####.exr --diff d.png").exit_code == 2);
  CHECK(run_exrink("compare old new --report old --junit results.xml").exit_code == 4);
  CHECK(exists("results.xml"));
  CHECK(run_exrink("compare old new --junit missing/../old/f.0001.exr").exit_code == 2);

  const std::string stale = read("d/f.0002.exr.png");
  write_image("new/f.0002.exr", {make_gradient()});
  CHECK(run_exrink("compare old new --diff d").exit_code == 1);
  CHECK((read("d/f.0002.exr.png") != stale));
}

TEST_CASE_FIXTURE(SequenceFixture, "the printed command accepts what is new or differs, and deletes nothing") {
  const std::string command = Json::parse(run_exrink("compare old new --json").out)["accept_command"];
  const CommandResult result = run_shell("exrink() { \"$EXRINK\" \"$@\"; }; " + command);
  CHECK(result.exit_code == 0);
  CHECK(
      contains(result.out, "accepted: new/f.0002.exr -> old/f.0002.exr\naccepted: new/f.0004.exr -> old/f.0004.exr\n"));
  CHECK(result.stderr_contains("'old/f.0003.exr' has no test image, and is kept"));
  CHECK(read("old/f.0002.exr") == read("new/f.0002.exr"));
  CHECK(join_statuses(run_exrink("compare old new --json")) == "match match missing match");
}

TEST_CASE_FIXTURE(SequenceFixture, "--accept creates golden files and directories") {
  CHECK(run_exrink("compare first/run new --accept").exit_code == 0);
  CHECK(run_exrink("compare first/run new").exit_code == 0);
  CHECK(run_exrink("compare one.exr new/f.0002.exr --accept").exit_code == 0);
  CHECK(read("one.exr") == read("new/f.0002.exr"));
  CHECK(run_exrink("compare one.png new/f.0002.exr --accept").exit_code == 2);
}

TEST_CASE_FIXTURE(CompareFixture, "--accept copies no file that cannot be read to its end") {
  Part first = make_changed_gradient();
  Part second = make_gradient();
  first.header.setName("first");
  second.header.setName("second");
  write_image("test.exr", {first, second});
  first.channels = second.channels;
  write_image("golden.exr", {first, second});
  const std::string golden = read("golden.exr");
  std::string damaged = read("test.exr");
  write("test.exr", damaged.replace(damaged.size() - 30, 20, 20, 'x'));

  REQUIRE(run_exrink("compare golden.exr test.exr --channels first").exit_code == 1);
  CHECK(run_exrink("compare golden.exr test.exr --channels first --accept").exit_code == 3);
  CHECK(run_exrink("compare golden.exr test.exr --accept").exit_code == 3);
  CHECK(run_exrink("compare new.exr test.exr --accept").exit_code == 3);
  CHECK(read("golden.exr") == golden);
  CHECK(run_shell("ls -A").out == "golden.exr\ntest.exr\n");
}

TEST_CASE_FIXTURE(SpecialNamesFixture, "names are escaped in JSON and JUnit") {
  const CommandResult result = run_exrink("compare old new --json --json-file out.json --junit out.xml");
  REQUIRE(result.exit_code == 1);
  CHECK(read("out.json") == result.out);
  const Json images = Json::parse(result.out)["images"];
  CHECK(images[1]["name"] == kMarkup + ".exr");
  CHECK(images[1]["channels"][1]["name"] == kMarkupTerminators + ".Z");
  CHECK(images[2]["name"] == "]]>&\"\\x01\\xff.exr");

  CHECK(run_shell("xmllint --noout out.xml").exit_code == 0);
  const auto query = [&](const std::string& xpath) {
    return std::string(trim_whitespace(run_shell("xmllint --xpath " + quote_for_shell(xpath) + " out.xml").out));
  };
  CHECK(contains(query("string(//testcase[2]/@name)"), kMarkup + ".exr"));
  CHECK(contains(query("string(//testcase[2]/failure)"), kMarkupTerminators + ".Z"));
  CHECK(contains(query("//testsuite/@failures = count(//failure) and //testsuite/@tests = 3"), "true"));
}

TEST_CASE_FIXTURE(CompareFixture,
                  "a report of many failures lists all, and embeds a bounded number of images at reduced resolution") {
  constexpr int kImages = 610;
  const Part black = Part(200, 200).add("G", [](int, int) { return 0.0F; });
  write_image("golden.exr", {black});
  write_image("test.exr", {replace_green(black, 199, 101, 1)});
  for (int frame = 0; frame < kImages; ++frame) {
    std::filesystem::create_hard_link(path("golden.exr"), path("old." + std::to_string(frame) + ".exr"));
    std::filesystem::create_hard_link(path("test.exr"), path("new." + std::to_string(frame) + ".exr"));
  }
  REQUIRE(run_exrink("compare old.@.exr new.@.exr --report report.html").exit_code == 1);
  const std::string page = read("report.html");
  const auto parse_embedded_json = [&](const std::string& id) {
    const size_t begin = page.find('>', page.find("id=\"" + id + "\"")) + 1;
    return Json::parse(page.substr(begin, page.find('<', begin) - begin));
  };
  CHECK(parse_embedded_json("run")["images"].size() == kImages);
  CHECK_FALSE(contains(page, "id=\"views-600\""));
  const Json tiles = parse_embedded_json("views-599")[0]["tiles"];
  REQUIRE(tiles.size() == 2);
  CHECK(tiles[0]["step"] == 2);
  const Json& detail = tiles[1];
  CHECK(detail["step"] == 1);
  CHECK(detail["x"].get<int>() + detail["width"].get<int>() == 200);
  CHECK(detail["y"].get<int>() + detail["height"].get<int>() / 2 == 101);
}

}  // namespace
}  // namespace exrink::test
