// Passes that are damaged, empty or encoded unusually give the lines of clean passes.

#include <doctest/doctest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "support/draw_checks.h"
#include "support/shape_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

const Layer kBeautyLayer{Pass::beauty, "", "R G B A"};
const Layer kDepthLayer{Pass::depth, "", "Z"};
const Layer kNormalLayer{Pass::normal, "N.", "X Y Z"};
const Layer kRanksLayer{Pass::ranks, "CryptoObject00.", "r g b a"};

Part draw_frame(const Part& frame, const std::string& arguments) {
  const DrawFixture fixture;
  fixture.write_input(frame);
  Part ink = fixture.draw_ink(arguments);
  REQUIRE(count_inked_pixels(ink) > 0);
  return ink;
}

Part make_cryptomatte_frame() {
  Part frame = make_part({kBeautyLayer, kDepthLayer, kNormalLayer, kRanksLayer});
  declare_cryptomatte(frame, "abcdef0", "CryptoObject");
  return frame;
}

/// Applies a horizontal box filter of three pixels, as a resize does.
void blur_channel(Part& frame, const std::string& name) {
  const Part original = frame;
  frame.add(name, [&](int x, int y) {
    return (original.at(name, x - 1, y) + original.at(name, x, y) + original.at(name, x + 1, y)) / 3;
  });
}

TEST_CASE("a Cryptomatte whose IDs were filtered is left out with a warning, and refused where it is required") {
  const DrawFixture fixture;
  Part frame = make_cryptomatte_frame();
  for (const std::string& name : kRanksLayer.channels()) blur_channel(frame, name);
  fixture.write_input(frame);
  check_draw_warns(fixture.sandbox, "in.exr", {"CryptoObject", "destroyed"});
  CHECK(find_first_mismatch(fixture.draw_ink(""), fixture.draw_ink("--cryptomatte none")) == "");
  check_draw_fails(fixture.sandbox, "in.exr outline select=bunny", 3, {"CryptoObject"});
}

TEST_CASE("a detected pass that is unusable does not stop a job that has other passes") {
  const DrawFixture fixture;
  fixture.write_input(make_part({kBeautyLayer, kNormalLayer, {Pass::normal, "Depth.", "R G B"}}));
  check_draw_warns(fixture.sandbox, "in.exr", {"Depth"});
  CHECK(find_first_mismatch(fixture.draw_ink(""), fixture.draw_ink("--depth none")) == "");
  check_draw_fails(fixture.sandbox, "in.exr --depth Depth", 3, {"Depth"});
}

TEST_CASE("IDs that a lossy codec or a filter has blended are detected in every storage") {
  const DrawFixture fixture;
  fixture.write_input(make_default_part());
  for (const std::string conversion :
       {"--ch R=id,G=id,B=0 --mulc 0.1,0.05,0 --compression dwaa -o ids.exr",
        "--ch Y=id --mulc 0.1 -d uint8 -o ids.jpg", "--ch Y=id --mulc 0.1 --blur 3x3 -d uint8 -o ids.png"}) {
    run_checked(fixture.sandbox, "oiiotool in.exr " + conversion);
    check_draw_fails(fixture.sandbox, "in.exr --id " + conversion.substr(conversion.rfind(' ') + 1), 3,
                     {"filtered or lossily"});
  }
}

TEST_CASE("random IDs on objects one pixel wide are not taken for blends") {
  std::mt19937 random(3);
  std::vector<float> ids(200);
  std::ranges::generate(ids, [&] { return static_cast<float>(random() % 100000 + 1) / 100003; });
  Part frame(200, 16);
  CHECK(count_inked_pixels(draw_frame(frame.add("id", [&](int x, int) { return ids[x]; }), "--strict")) == 200 * 16);
}

TEST_CASE("the channel that a message suggests is that of each frame of a sequence") {
  const Sandbox sandbox;
  write_exr(sandbox.path("z.0001.exr"),
            {make_part({kBeautyLayer}, "rgba"), make_part({{Pass::normal, "", "R G B"}}, "depth")});
  check_draw_fails(sandbox, "z.####.exr", 3, {"--depth depth.R,"});
  check_draw_fails(sandbox, "z.####.exr --depth z.####.exr:depth", 3, {"depth.R"});
  draw_exr(sandbox, "z.####.exr --depth depth.R");
}

TEST_CASE("an ID pass of zeros does not take precedence over a Cryptomatte") {
  Part frame = make_cryptomatte_frame();
  const Part expected = draw_frame(frame, "outline --strict");
  frame.add("IndexOB.X", [](int, int) { return 0.0F; });
  CHECK(find_first_mismatch(draw_frame(frame, "outline --strict"), expected) == "");
  CHECK(find_first_mismatch(draw_frame(frame, "outline palette.1=red"), expected) == "");
}

TEST_CASE("background markers in an ID pass are not objects") {
  const Part clean = make_part({kBeautyLayer, {Pass::id, "", "id"}});
  const Part expected = draw_frame(clean, "outline");
  for (const float marker : {FLT_MAX, 0x1.fffep127F, -FLT_MAX, INFINITY, NAN, -1.0F}) {
    CAPTURE(marker);
    Part frame = clean;
    frame.add("id", [&](int x, int y) { return clean.at("id", x, y) == 0 ? marker : clean.at("id", x, y); });
    CHECK(find_first_mismatch(draw_frame(frame, "outline --strict"), expected) == "");
  }
}

TEST_CASE("the name 'default' is background in Unreal's Cryptomatte alone") {
  for (const std::string name : {"ActorHitProxyMask", "CryptoObject"}) {
    Part frame = make_part({kBeautyLayer, {Pass::ranks, name + "00.", "r g b a"}});
    declare_cryptomatte(frame, "abcdef0", name);
    const Part ink = draw_frame(frame, "ghost show=visible opacity=1");
    CHECK(ink.at("A", 10, 10) == 1);
    CHECK(ink.at("A", 35, 30) == (name == "CryptoObject" ? 1 : 0));
  }
}

TEST_CASE("IDs that are coded as colors give the lines of numeric IDs") {
  const Part numeric = make_part({kBeautyLayer, {Pass::id, "", "id"}});
  const Part expected = draw_frame(numeric, "outline color=red");
  Part colors = make_part({kBeautyLayer});
  // The objects differ in blue alone.
  colors.add("ObjectID.R", [&](int x, int y) { return numeric.at("id", x, y) > 0 ? 0.2F : 0; });
  colors.add("ObjectID.G", [](int, int) { return 0.0F; });
  colors.add("ObjectID.B", [&](int x, int y) { return numeric.at("id", x, y) / 255; });
  CHECK(find_first_mismatch(draw_frame(colors, "outline color=red --strict"), expected) == "");

  const DrawFixture fixture;
  fixture.write_input(colors);
  run_checked(fixture.sandbox, "oiiotool in.exr --ch R=ObjectID.R,G=ObjectID.G,B=ObjectID.B -d uint8 -o ids.png");
  CHECK(find_first_mismatch(fixture.draw_ink("--id ids.png outline color=red --strict"), expected) == "");
}

TEST_CASE("white-near and window depth give the silhouettes of distance") {
  const Part distance = make_part({kBeautyLayer, kDepthLayer});
  const Part expected = draw_frame(distance, "");
  const auto check_encoding = [&](const std::string& name, float background, auto encode) {
    Part frame = distance;
    frame.add("Z", [&](int x, int y) {
      const float z = distance.at("Z", x, y);
      return z > 0 && z < 100 ? encode(z) : background;
    });
    CHECK(find_first_mismatch(draw_frame(frame, "--strict --depth-is " + name), expected, 0.01F) == "");
  };
  check_encoding("white-near", 0, [](float z) { return 1 - z / 1000; });
  check_encoding("window", 1, [](float z) { return (1 - 0.1F / z) / (1 - 0.1F / 1000); });
}

TEST_CASE("passes are found under the names of Unreal and Mitsuba, and in a part that is named as one") {
  const Part expected = draw_frame(make_part({kBeautyLayer, kDepthLayer, kNormalLayer}), kGeometryEffects);
  const DrawFixture fixture;
  const auto check_parts = [&](const std::vector<Part>& parts) {
    write_exr(fixture.sandbox.path("in.exr"), parts);
    CHECK(find_first_mismatch(fixture.draw_ink(kGeometryEffects + "--strict"), expected) == "");
  };
  check_parts({make_part({kBeautyLayer, kDepthLayer, {Pass::normal, "FinalImageCameraNormal.", "R G B"}})});
  check_parts({make_part({{Pass::beauty, "", "R G B"}, {Pass::depth, "dd.y.", "T"}, {Pass::normal, "nn.", "X Y Z"}})});
  check_parts({make_part({kBeautyLayer, kNormalLayer, {Pass::distractor, "", "Z"}}, "rgba.main"),
               make_part({kDepthLayer}, "depth.main")});
}

TEST_CASE("a layer that looks like a pass and is not used, and a kind without its pass, are reported") {
  const DrawFixture fixture;
  fixture.write_input(make_part({kBeautyLayer, kDepthLayer, {Pass::normal, "nrm_smooth.", "X Y Z"}}));
  check_draw_warns(fixture.sandbox, "in.exr", {"nrm_smooth", "--normal"});
  check_draw_warns(fixture.sandbox, "in.exr --normal none edges kinds=silhouette,crease", {"crease", "normal"});
  check_draw_warns(fixture.sandbox, "in.exr --normal none edges kinds=silhouette,material", {"material"});
  run_checked(fixture.sandbox, "$EXRINK draw in.exr -o out.exr --strict --normal nrm_smooth");
}

TEST_CASE("a channel is found by its layer's name without the view layer's") {
  Part frame = make_part({{Pass::beauty, "ViewLayer.Combined.", "R G B A"}, {Pass::depth, "ViewLayer.Depth.", "Z"}});
  for (const std::string channel : {"R", "G", "B"})
    frame.add("ViewLayer.DiffDir." + channel, [](int, int) { return 0.5F; });
  CHECK(find_first_mismatch(draw_frame(frame, "edges width=4 width-map=DiffDir.R"),
                            draw_frame(frame, "edges width=2")) == "");
}

TEST_CASE("unsigned normals are recognized in whichever rows the object lies") {
  for (const int top : {2, 41, 97, 160, 251, 388}) {
    CAPTURE(top);
    const Box object{4, top, 28, top + 8};
    const auto make_frame = [&](float gain, float offset) {
      Part frame(32, 400);
      const auto add_axis = [&](const std::string& name, float left, float right) {
        frame.add(name,
                  [&](int x, int y) { return object.contains(x, y) ? (x < 16 ? left : right) * gain + offset : 0; });
      };
      add_axis("N.X", -0.375F, 0.375F);
      add_axis("N.Y", 0, 0);
      add_axis("N.Z", 0.9375F, 0.9375F);
      return frame;
    };
    CHECK(find_first_mismatch(draw_frame(make_frame(0.5F, 0.5F), ""), draw_frame(make_frame(1, 0), ""), 0.01F) == "");
  }
}

TEST_CASE("an invisible effect on a noisy layer does not change another effect's pixels") {
  Part frame = shapes::render(
      96, 96,
      shapes::combine_scenes({shapes::make_sphere(48, 48, 30), shapes::make_rectangle(48, 48, 80, 2, 30, 2, 1)}));
  const auto is_set = [](int x, int y) {
    return (static_cast<uint32_t>(x * 96 + y) * 2654435761U * (x + 7 * y + 1U)) >> 31 != 0;
  };
  frame.add("Custom.Depth.Z", [&](int x, int y) { return is_set(x, y) ? 50.0F : 1e10F; });
  frame.add("Custom.IndexOB.X", [&](int x, int y) { return is_set(x, y) ? 1.0F : 0.0F; });
  CHECK(find_first_mismatch(draw_frame(frame, "edges ghost opacity=0"), draw_frame(frame, "edges")) == "");
}

}  // namespace
}  // namespace exrink::test
