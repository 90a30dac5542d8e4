#include <ImfStringAttribute.h>
#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

const std::string kFill = " --lines-only ghost show=visible opacity=1 ";

/// The beauty, the depth, and two ranks in the channels `prefix + component`.
Part make_part_with_ranks(const std::string& prefix, const std::string& components = "R G B A") {
  return make_part({{Pass::beauty, "", "R G B A"}, {Pass::depth, "", "Z"}, {Pass::ranks, prefix, components}});
}

Part make_part_with_cryptomatte(const std::string& manifest = kManifest) {
  Part result = make_part_with_ranks("CryptoObject00.");
  declare_cryptomatte(result, "3ae39a5", "CryptoObject", manifest);
  return result;
}

void check_selects(const Sandbox& sandbox, const std::string& arguments, const Part& expected = make_matte(true)) {
  INFO(arguments);
  CHECK(find_first_mismatch(draw_exr(sandbox, "in.exr" + kFill + arguments), expected, 1e-3F) == "");
}

TEST_CASE("every renderer's Cryptomatte is found") {
  const Sandbox sandbox;
  const std::vector<std::array<std::string, 3>> spellings = {
      {"ViewLayer.CryptoObject", "ViewLayer.CryptoObject00.", "r g b a"},
      {"View Layer.CryptoObject", "View_Layer_CryptoObject00.", "red green blue alpha"},
      {"crypto_object", "crypto_object00.", "R G B A"},
      {"crypto_asset", "crypto_asset00.", "red green blue alpha"},
      {"cryptomatte", "cryptomatte00.", "R G B A"},
      {"ActorHitProxyMask", "ActorHitProxyMask00.", "R G B A"}};
  for (const auto& spelling : spellings) {
    const auto& [name, prefix, components] = spelling;
    INFO(spelling[0]);
    Part input = make_part_with_ranks(prefix, components);
    declare_cryptomatte(input, "0123abc", name);
    write_exr(sandbox.path("in.exr"), {input});
    check_selects(sandbox, "'select=b?n*'");
    const auto report = nlohmann::json::parse(sandbox.run_exrink("inspect in.exr --json").out);
    CHECK(report.at("cryptomatte").at(name).dump() == R"(["bunny","default"])");
  }
}

TEST_CASE("names select, exclude and color") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_part_with_cryptomatte()});
  check_selects(sandbox, "select=default", make_matte(false));
  check_selects(sandbox, "select=bunny method=mask");
  check_selects(sandbox, "exclude=default");
  const Part ink = draw_exr(sandbox, "in.exr" + kFill + "palette.bunny=1,0,0 'palette.*=0,1,0' 'palette.def*=0,0,1'");
  CHECK(ink.at("R", 10, 10) == 1);
  CHECK(ink.at("B", 35, 30) == 1);
  check_draw_warns(sandbox, "in.exr outline select=buny,default", {"buny", "bunny"});
}

TEST_CASE("a matte is the sum over unsorted ranks, and ID 0 is no object") {
  const Sandbox sandbox;
  const auto coverage = [](int x, int) { return static_cast<float>(x) / 128; };
  const auto hash = [](uint32_t bits) { return [=](int, int) { return std::bit_cast<float>(bits); }; };
  Part input(kFrame, kFrame);
  input.add("cm00.R", hash(0)).add("cm00.G", [](int, int) { return 0.125F; });
  input.add("cm00.B", hash(kNearHash)).add("cm00.A", coverage);
  input.add("cm01.R", hash(kFarHash)).add("cm01.G", [&](int x, int y) { return 0.875F - 2 * coverage(x, y); });
  input.add("cm01.B", hash(kNearHash)).add("cm01.A", coverage);
  declare_cryptomatte(input, "abcdef0", "cm");
  write_exr(sandbox.path("in.exr"), {input});
  check_selects(sandbox, "select=bunny",
                Part(kFrame, kFrame).add("A", [&](int x, int y) { return 2 * coverage(x, y); }));
  check_selects(sandbox, "", Part(kFrame, kFrame).add("A", [](int, int) { return 0.875F; }));
}

TEST_CASE("an exact name needs no manifest and no metadata") {
  const Sandbox sandbox;
  for (const Part& input : {make_part_with_cryptomatte(""), make_part_with_ranks("CryptoObject00.")}) {
    write_exr(sandbox.path("in.exr"), {input});
    check_selects(sandbox, "select=bunny");
  }
}

TEST_CASE("a name with trailing spaces is selected as listed, unless another object has the trimmed name") {
  const Sandbox sandbox;
  const auto manifest = [](std::string_view far_name) {
    return std::format(R"({{"a  ":"{:08x}","{}":"{:08x}"}})", kNearHash, far_name, kFarHash);
  };
  write_exr(sandbox.path("in.exr"), {make_part_with_cryptomatte(manifest("b"))});
  check_selects(sandbox, "'select=a  '");
  write_exr(sandbox.path("in.exr"), {make_part_with_cryptomatte(manifest("a"))});
  check_selects(sandbox, "select=a", make_matte(false));
  check_selects(sandbox, R"('select=a\ \ ')");
}

TEST_CASE("the Cryptomatte that holds the selected name is chosen, with or without manifests") {
  const Sandbox sandbox;
  for (const bool has_manifest : {true, false}) {
    Part input = make_part_with_ranks("CryptoMaterial00.");
    input.add("CryptoObject00.R", [](int, int) { return 2.0F; }).add("CryptoObject00.G", [](int, int) { return 1.0F; });
    declare_cryptomatte(input, "1111111", "CryptoMaterial", has_manifest ? kManifest : "");
    declare_cryptomatte(input, "2222222", "CryptoObject", has_manifest ? R"({"a":"40000000","b":"40400000"})" : "");
    write_exr(sandbox.path("in.exr"), {input});
    check_selects(sandbox, "select=bunny palette.a=red palette.b=blue");
  }
}

/// Writes shot/in.exr and its manifest shot/names.json, and returns the frame.
Part write_frame_with_sidecar(const Sandbox& sandbox) {
  Part input = make_part_with_cryptomatte("");
  input.header.insert("cryptomatte/3ae39a5/manif_file", Imf::StringAttribute("names.json"));
  sandbox.write("shot/names.json", kManifest);
  write_exr(sandbox.path("shot/in.exr"), {input});
  return input;
}

TEST_CASE("a manifest may be a sidecar file") {
  const Sandbox sandbox;
  const Part input = write_frame_with_sidecar(sandbox);
  CHECK(find_first_mismatch(draw_exr(sandbox, "shot/in.exr" + kFill + "'select=bun*'"), make_matte(true)) == "");
  write_exr(sandbox.path("in.exr"), {input});
  check_selects(sandbox, "select=bunny");
  check_draw_warns(sandbox, "in.exr outline 'select=bun*'", {"names.json"});
}

TEST_CASE("a truncated manifest gives a warning, and exact names still work") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_part_with_cryptomatte(kManifest.substr(0, 15))});
  check_selects(sandbox, "select=bunny");
  check_draw_warns(sandbox, "in.exr outline select=bunny", {"in.exr", "manifest"});
}

TEST_CASE("Cryptomattes with a common prefix are distinguished, with their metadata in a later part") {
  const Sandbox sandbox;
  Part first = make_part(
      {{Pass::beauty, "", "R G B A"}, {Pass::ranks, "cm00.", "R G B A"}, {Pass::ranks, "cmHierarchy00.", "R G B A"}},
      "rgba");
  first.add("cmHierarchy00.R", [](int, int) { return std::bit_cast<float>(0x3f123456U); });
  Part second = make_part({{Pass::depth, "", "Z"}}, "depth");
  declare_cryptomatte(second, "1111111", "cmHierarchy", R"({"root":"3f123456"})");
  declare_cryptomatte(second, "2222222", "cm");
  write_exr(sandbox.path("in.exr"), {first, second});
  check_selects(sandbox, "'select=bun*'");
  const Part both = Part(kFrame, kFrame).add("A", [&](int x, int y) { return first.at("cm00.G", x, y); });
  check_selects(sandbox, "select=root", both);
  check_selects(sandbox, "--cryptomatte cmHierarchy", both);
}

TEST_CASE("a Cryptomatte may be a separate file, and its preview is not the beauty") {
  const Sandbox sandbox;
  Part mattes =
      make_part({{Pass::distractor, "CryptoObject.", "R G B A"}, {Pass::ranks, "CryptoObject00.", "R G B A"}});
  declare_cryptomatte(mattes, "3ae39a5", "CryptoObject");
  write_exr(sandbox.path("mattes.exr"), {mattes});
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  check_selects(sandbox, "select=bunny --cryptomatte mattes.exr");
  CHECK(nlohmann::json::parse(sandbox.run_exrink("inspect mattes.exr --json").out).at("passes").at("beauty").is_null());
}

TEST_CASE("IDs corrupted by lossy storage are rejected only when the job needs them") {
  const Sandbox sandbox;
  Part input = make_part_with_cryptomatte();
  SUBCASE("half") {
    for (auto& [name, channel] : input.channels) channel.type = Imf::HALF;
  }
  SUBCASE("PXR24") { input.header.compression() = Imf::PXR24_COMPRESSION; }
  SUBCASE("DWA") { input.header.compression() = Imf::DWAB_COMPRESSION; }
  write_exr(sandbox.path("in.exr"), {input});
  check_draw_fails(sandbox, "in.exr outline select=bunny", 3, {"in.exr", "destroyed"});
  CHECK(count_inked_pixels(draw_exr(sandbox, "in.exr --lines-only")) > 100);
}

TEST_CASE("DWA preserves ranks whose channels it does not classify as colors") {
  const Sandbox sandbox;
  Part input = make_part_with_ranks("CryptoObject00.", "r g b a");
  declare_cryptomatte(input, "3ae39a5", "CryptoObject");
  input.header.compression() = Imf::DWAA_COMPRESSION;
  write_exr(sandbox.path("in.exr"), {input});
  REQUIRE(read_exr(sandbox.path("in.exr"))[0].at("CryptoObject00.r", 10, 10) == std::bit_cast<float>(kNearHash));
  check_selects(sandbox, "select=bunny");
}

TEST_CASE("Cryptomatte metadata is written only with its channels") {
  const Sandbox sandbox;
  write_exr(sandbox.path("source.exr"), {make_part_with_cryptomatte()});
  CHECK(draw_exr(sandbox, "source.exr").header.findTypedAttribute<Imf::StringAttribute>("cryptomatte/3ae39a5/name") ==
        nullptr);
  for (const std::string compression : {"zip", "pxr24", "dwaa"}) {
    run_checked(sandbox, "$EXRINK draw source.exr -o in.exr --keep-passes --compression " + compression);
    check_selects(sandbox, "'select=bun*'");
  }
}

TEST_CASE("a kept Cryptomatte still finds its names from another directory") {
  const Sandbox sandbox;
  write_frame_with_sidecar(sandbox);
  run_checked(sandbox, "$EXRINK draw shot/in.exr -o in.exr --keep-passes");
  check_selects(sandbox, "'select=bun*'");
}

}  // namespace
}  // namespace exrink::test
