// The beauty's color space, the pixel aspect ratio, and which attributes an output gets.

#include <ImfIntAttribute.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "support/draw_checks.h"
#include "support/shape_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

const std::string kFill = " ghost method=mask show=visible select=3 opacity=1 color=";
const Imf::Chromaticities kAcesCg({0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F});

void check_fill_color(const Part& image, const std::array<float, 3>& expected) {
  for (size_t c = 0; c < 3; ++c) CHECK(std::abs(image.at(std::string(1, "RGB"[c]), 10, 10) - expected[c]) < 0.002F);
}

TEST_CASE("ink is converted to the beauty's color space, however that is declared") {
  const Sandbox sandbox;
  std::vector parts = {make_default_part()};
  std::string options;
  SUBCASE("colorInteropID, before chromaticities") {
    parts[0].header.insert("colorInteropID", Imf::StringAttribute("lin_ap1_scene"));
    Imf::addChromaticities(parts[0].header, {});
  }
  SUBCASE("Unreal's attribute") {
    parts[0].header.insert("unreal/colorSpace/destination", Imf::StringAttribute("ACEScg"));
  }
  SUBCASE("an attribute of part 0") {
    parts = {make_part({{Pass::id, "", "id"}}, "id"), make_part({{Pass::beauty, "", "R G B A"}}, "rgba")};
    parts[0].header.insert("colorInteropID", Imf::StringAttribute("lin_ap1_scene"));
  }
  SUBCASE("the beauty's own file") {
    Part beauty = make_default_part();
    Imf::addChromaticities(beauty.header, kAcesCg);
    write_exr(sandbox.path("beauty.exr"), {beauty});
    Imf::addChromaticities(parts[0].header, {});
    options = " --beauty beauty.exr";
  }
  SUBCASE("the option, before any tag") {
    Imf::addChromaticities(parts[0].header, {});
    options = " --input-color-space ACEScg";
  }
  write_exr(sandbox.path("in.exr"), parts);
  const Part output = draw_exr(sandbox, "in.exr" + options + kFill + "ff0000");
  check_fill_color(output, {0.6131F, 0.0702F, 0.0206F});  // Rec. 709 red in ACEScg, with Bradford adaptation.
  if (Imf::hasChromaticities(output.header)) CHECK(Imf::chromaticities(output.header) == kAcesCg);
  // The output's tags declare the same space.
  run_checked(sandbox, "mv out.exr beauty.exr");
  check_fill_color(draw_exr(sandbox, "in.exr --beauty beauty.exr" + kFill + "ff0000"), {0.6131F, 0.0702F, 0.0206F});
  check_draw_fails(sandbox, "in.exr --input-color-space srgb_texture", 2, {"srgb_texture", "lin_ap1_scene"});
}

TEST_CASE("three integers are 8-bit sRGB if one is over 16, and linear otherwise") {
  const DrawFixture fixture;
  fixture.write_input(make_default_part());
  check_fill_color(fixture.draw_ink(kFill + "255,128,0"), {1, 0.2159F, 0});
  check_fill_color(fixture.draw_ink(kFill + "16,2,0"), {16, 2, 0});
  check_fill_color(fixture.draw_ink(kFill + "32.0,2,0"), {32, 2, 0});
  const auto write_look = [&](const std::string& color) {
    fixture.sandbox.write("look.toml",
                          "[[effect]]\ntype = 'ghost'\nshow = 'visible'\nopacity = 1\ncolor = " + color + "\n");
  };
  write_look("[255, 128, 0]");
  check_fill_color(fixture.draw_ink("--look look.toml"), {1, 0.2159F, 0});
  write_look("[32.0, 2.0, 0.0]");
  check_fill_color(fixture.draw_ink("--look look.toml"), {32, 2, 0});
  write_look("0x0aff00");  // 720640 in decimal, which has six digits too.
  check_fill_color(fixture.draw_ink("--look look.toml"), {0.003F, 1, 0});
  write_look("720640");
  check_draw_fails(fixture.sandbox, "in.exr --look look.toml", 2, {"look.toml", "quotes"});
}

TEST_CASE("additive ink over a transparent beauty shows in a PNG, and keeps an alpha of 0 in an EXR") {
  const DrawFixture fixture;
  fixture.write_input(make_part({{Pass::id, "", "id"}}));
  const std::string effect = kFill + "0.5,0.25,0.0 blend=add";
  CHECK(draw_exr(fixture.sandbox, "in.exr" + effect).at("A", 10, 10) == 0);
  run_checked(fixture.sandbox,
              "$EXRINK draw in.exr -o out.png --type uint16" + effect +
                  " && oiiotool --no-autopremult out.png --colorconvert sRGB linear --premult -d float -o read.exr");
  check_fill_color(read_exr(fixture.sandbox.path("read.exr"))[0], {0.5F, 0.25F, 0});
}

TEST_CASE("lines have one width in every direction on a display with the frame's pixel aspect ratio") {
  for (const float ratio : {0.5F, 2.0F}) {
    CAPTURE(ratio);
    const DrawFixture fixture;
    Part frame = shapes::render(128, 128, shapes::make_rectangle(64, 64, 60, 60, 0));
    frame.header.pixelAspectRatio() = ratio;
    fixture.write_input(frame);
    for (const std::string effect : {"edges width=6", "edges width=6 min-length=2", "glow radius=12"}) {
      CAPTURE(effect);
      const Part ink = fixture.draw_ink(effect);
      const double in_row = shapes::sum_weighted_alpha(ink, [](double, double y) { return y == 64.5; });
      const double in_column = shapes::sum_weighted_alpha(ink, [](double x, double) { return x == 64.5; });
      CHECK(in_row * ratio == approx_relative(in_column, 0.05));
      if (effect.starts_with("edges")) CHECK(in_column == approx_relative(12, 0.02));
      CHECK(ink.header.pixelAspectRatio() == ratio);
    }
  }
}

TEST_CASE("display formats keep the pixel aspect ratio") {
  const DrawFixture fixture;
  Part frame = make_default_part();
  frame.header.pixelAspectRatio() = 2;
  fixture.write_input(frame);
  run_checked(fixture.sandbox, "for format in png tif jpg svg; do $EXRINK draw in.exr -o out.$format || exit; done");
  const auto read_integer = [](const std::string& bytes, size_t offset, size_t size) {
    double value = 0;
    for (const char byte : bytes.substr(offset, size)) value = value * 256 + static_cast<unsigned char>(byte);
    return value;
  };
  // Both formats store pixels per unit: a pixel twice as wide has half the horizontal density.
  const std::string png = fixture.sandbox.read("out.png");
  CHECK(read_integer(png, png.find("pHYs") + 8, 4) == 2 * read_integer(png, png.find("pHYs") + 4, 4));
  const std::string jpeg = fixture.sandbox.read("out.jpg");
  CHECK(read_integer(jpeg, jpeg.find("JFIF") + 10, 2) == 2 * read_integer(jpeg, jpeg.find("JFIF") + 8, 2));
  CHECK(run_checked(fixture.sandbox, "oiiotool out.tif --echo '{TOP.PixelAspectRatio}'").out == "2\n");
  CHECK(fixture.sandbox.read("out.svg").contains(R"(width="96" height="40")"));
}

TEST_CASE("an output has only the attributes that are true of it") {
  const Sandbox sandbox;
  Part input = make_part({{Pass::beauty, "", "R G B A"},
                          {Pass::depth, "", "Z"},
                          {Pass::beauty, "right.", "R G B A"},
                          {Pass::depth, "right.", "Z"}});
  Imf::addMultiView(input.header, {"left", "right"});
  input.header.insert("acesImageContainerFlag", Imf::IntAttribute(1));
  write_exr(sandbox.path("in.exr"), {input});
  const Part single = draw_exr(sandbox, "in.exr --eye right");
  CHECK(single.header.find("acesImageContainerFlag") == single.header.end());
  CHECK_FALSE(Imf::hasMultiView(single.header));

  const Part stereo = draw_exr(sandbox, "in.exr --eye right --keep-passes");
  CHECK(validate_exr(sandbox.path("out.exr")) == "");
  CHECK(find_first_mismatch(stereo, single) == "");
  CHECK_FALSE(Imf::hasMultiView(stereo.header));
  CHECK(stereo.header.typedAttribute<Imf::StringAttribute>("view").value() == "right");
  CHECK(find_first_mismatch(read_exr(sandbox.path("out.exr")).at(1), input) == "");
}

TEST_CASE("the parts of an output agree on the shared attributes") {
  const Sandbox sandbox;
  Part beauty = make_default_part();
  Imf::addChromaticities(beauty.header, kAcesCg);
  write_exr(sandbox.path("beauty.exr"), {beauty});
  std::vector parts = {make_part({{Pass::depth, "", "Z"}}, "depth"), make_part({{Pass::id, "", "id"}}, "id")};
  for (Part& part : parts) Imf::addChromaticities(part.header, {});
  write_exr(sandbox.path("in.exr"), parts);
  draw_exr(sandbox, "in.exr --beauty beauty.exr --keep-passes");
  CHECK(validate_exr(sandbox.path("out.exr")) == "");
  for (const Part& part : read_exr(sandbox.path("out.exr"))) CHECK(Imf::chromaticities(part.header) == kAcesCg);
}

}  // namespace
}  // namespace exrink::test
