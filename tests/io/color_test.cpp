// Color spaces, and the curves and alpha conventions of display formats. oiiotool is the independent reader.

#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>
#include <doctest/doctest.h>

#include <cmath>
#include <string>
#include <vector>

#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

const std::string kRedFill = " ghost method=mask show=visible select=3 opacity=1 color=ff0000";

float encode_srgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

/// The values that a file stores, from 0 to 1, with no change to its alpha convention.
Part read_stored_values(const Sandbox& sandbox, const std::string& name) {
  CHECK(run_checked(sandbox, "oiiotool --no-autopremult " + name + " -d float -o stored.exr").err == "");
  return read_exr(sandbox.path("stored.exr")).at(0);
}

Part draw_and_read(const Sandbox& sandbox, const std::string& name, const std::string& arguments) {
  run_checked(sandbox, "$EXRINK draw -o " + name + " " + arguments);
  return read_stored_values(sandbox, name);
}

void check_color(const Part& image, int x, int y, const std::vector<float>& expected, float tolerance) {
  for (size_t c = 0; c < expected.size(); ++c) {
    const float actual = image.at(std::string(1, "RGBA"[c]), x, y);
    CHECK_MESSAGE(std::abs(actual - expected[c]) <= tolerance, "RGBA"[c], " is ", actual, ", not ", expected[c]);
  }
}

TEST_CASE("display formats get the sRGB curve, their format's alpha and the display window") {
  const Sandbox sandbox;
  Part input = make_default_part(kFrame.expanded(4));
  input.add("A", [](int, int y) { return y < 4 ? 0.5F : 1.0F; }, Imf::HALF);
  write_exr(sandbox.path("in.exr"), {input});
  const std::vector<float> straight = {encode_srgb(0.25F), encode_srgb(0.5F), 1, 0.5F};
  const std::vector<float> on_black = {encode_srgb(0.125F), encode_srgb(0.25F), encode_srgb(0.5F)};
  constexpr float kStep = 0.6F / 255;

  const Part png = draw_and_read(sandbox, "out.png", "in.exr" + kRedFill);
  CHECK(png.window() == kFrame);
  check_color(png, 40, 1, straight, kStep);
  check_color(png, 40, 10, on_black, kStep);
  check_color(png, kNearBox.x0, kNearBox.y0, {1, 0, 0, 1}, 0);
  check_color(png, kNearBox.x0 - 1, kNearBox.y0, on_black, kStep);

  const Part jpeg = draw_and_read(sandbox, "out.jpg", "in.exr" + kRedFill);
  CHECK(jpeg.channels.size() == 3);
  check_color(jpeg, 40, 1, on_black, 0.02F);
  check_color(jpeg, 14, 14, {1, 0, 0}, 0.03F);

  // TIFF's alpha is associated: the curve is applied to the straight color, which is then multiplied again.
  const Part tiff = draw_and_read(sandbox, "out.tif", "in.exr" + kRedFill);
  check_color(tiff, 40, 1, {straight[0] / 2, straight[1] / 2, 0.5F, 0.5F}, kStep);
  check_color(tiff, 40, 10, on_black, kStep);
}

TEST_CASE("--lines-only keeps the line color at every opacity in a PNG") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  const Part png = draw_and_read(sandbox, "out.png", "in.exr --lines-only" + kRedFill + " color=ff8800 opacity=0.2");
  check_color(png, 10, 10, {1, 0x88 / 255.0F, 0, 0.2F}, 1e-4F);
  CHECK(png.at("A", 40, 1) == 0);
}

TEST_CASE("an sRGB color means the same color in an ACEScg frame") {
  const Sandbox sandbox;
  Part input = make_default_part();
  SUBCASE("by chromaticities") {
    Imf::addChromaticities(input.header, {{0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}});
  }
  SUBCASE("by OpenImageIO's attribute") { input.header.insert("oiio:ColorSpace", Imf::StringAttribute("ACEScg")); }
  SUBCASE("by the interop ID") { input.header.insert("colorInteropID", Imf::StringAttribute("lin_ap1_scene")); }
  write_exr(sandbox.path("in.exr"), {input});
  check_color(draw_exr(sandbox, "in.exr" + kRedFill), 10, 10, {0.6131F, 0.0702F, 0.0206F}, 1e-3F);
  check_color(draw_exr(sandbox, "in.exr" + kRedFill + " color=1,0,0"), 10, 10, {1, 0, 0}, 0);
  check_color(draw_and_read(sandbox, "out.png", "in.exr" + kRedFill), 10, 10, {1, 0, 0}, 1.1F / 255);
}

TEST_CASE("$OCIO sets the view transform of display formats") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  sandbox.write("config.ocio", R"(ocio_profile_version: 1
roles: {default: linear, scene_linear: linear}
displays:
  Monitor:
    - !<View> {name: Root, colorspace: root}
    - !<View> {name: Raw, colorspace: linear}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace>
    name: root
    from_reference: !<ExponentTransform> {value: [0.5, 0.5, 0.5, 1]}
)");
  const std::string draw = "OCIO=config.ocio $EXRINK draw in.exr -o out.png ";
  run_checked(sandbox, draw + "--ocio-display Monitor --ocio-view Root");
  check_color(read_stored_values(sandbox, "out.png"), 40, 1, {std::sqrt(0.125F), 0.5F, std::sqrt(0.5F), 1}, 0.6F / 255);
  run_checked(sandbox, "sed -i 's/0.5, 0.5, 0.5/2, 2, 2/' config.ocio && " + draw +
                           "--ocio-display Monitor --ocio-view Root --skip-existing");
  check_color(read_stored_values(sandbox, "out.png"), 40, 1, {0.015625F, 0.0625F, 0.25F, 1}, 0.6F / 255);
  run_checked(sandbox, draw + "--ocio-view Raw");
  check_color(read_stored_values(sandbox, "out.png"), 40, 1, {0.125F, 0.25F, 0.5F, 1}, 0.6F / 255);

  const CommandResult mistyped = sandbox.run_shell(draw + "--ocio-view Rot");
  CHECK(mistyped.exit_code == 2);
  CHECK(mistyped.stderr_contains("Root"));
  const CommandResult unset = sandbox.run_shell("unset OCIO; $EXRINK draw in.exr -o out.png --ocio-view Root");
  CHECK(unset.exit_code == 2);
  CHECK(unset.stderr_contains("OCIO"));
}

TEST_CASE("an 8-bit beauty is linearized, and comes back unchanged where there is no ink") {
  const Sandbox sandbox;
  Part codes(kFrame, kFrame);
  for (const char* name : {"R", "G", "B"}) {
    codes.add(name, [&](int x, int y) { return static_cast<float>((x + y * 48 + name[0]) % 256) / 255; });
  }
  SUBCASE("opaque") {}
  SUBCASE("with alpha") {
    codes.add("A", [](int x, int y) { return static_cast<float>(1 + (x * 5 + y) % 255) / 255; });
  }
  write_exr(sandbox.path("codes.exr"), {codes});
  write_exr(sandbox.path("passes.exr"), {make_default_part()});
  run_checked(sandbox,
              "oiiotool codes.exr --attrib oiio:UnassociatedAlpha 1 --attrib oiio:ColorSpace sRGB -d uint8 -o in.png");
  REQUIRE(find_first_mismatch(read_stored_values(sandbox, "in.png"), codes, 1e-4F) == "");

  const std::string arguments = "in.png --id passes.exr:id" + kRedFill;
  Part expected = codes;
  for (const auto& entry : codes.channels) {
    const std::string& name = entry.first;
    const float red = name == "R" || name == "A" ? 1 : 0;
    expected.add(name, [&](int x, int y) { return kNearBox.contains(x, y) ? red : codes.at(name, x, y); });
  }
  CHECK(find_first_mismatch(draw_and_read(sandbox, "out.png", arguments), expected, 1e-4F) == "");
  const Part linear = draw_exr(sandbox, arguments);
  CHECK(encode_srgb(linear.at("G", 40, 1) / linear.at("A", 40, 1)) ==
        doctest::Approx(codes.at("G", 40, 1)).epsilon(2e-3));
}

TEST_CASE("passes may be 16-bit PNG and TIFF files, which get no curve") {
  const Sandbox sandbox;
  write_exr(sandbox.path("plain.exr"), {make_default_part()});
  write_exr(sandbox.path("rgba.exr"), {make_part({{Pass::beauty, "", "R G B A"}})});
  write_exr(sandbox.path("normal.exr"), {make_part({{Pass::normal, "", "R G B"}})});
  write_exr(sandbox.path("id.exr"), {make_part({{Pass::id, "", "Y"}})});
  write_exr(sandbox.path("depth.exr"), {Part(kFrame, kFrame).add("Y", [](int x, int y) {
              return get_pass_value(Pass::id, 0, x, y) == 0 ? 0 : get_pass_value(Pass::depth, 0, x, y) / 10;
            })});
  run_checked(sandbox,
              "oiiotool depth.exr -d uint16 -o depth.png normal.exr --mulc 0.5 --addc 0.5 -d uint16 -o normal.tif "
              "id.exr --divc 65535 -d uint16 -o id.png");
  const std::string effects = " edges crease-angle=50 outline method=sum select=3";
  const Part expected = draw_exr(sandbox, "plain.exr" + effects);
  CHECK(find_first_mismatch(draw_exr(sandbox, "rgba.exr --depth depth.png --normal normal.tif --id id.png" + effects),
                            expected, 0.02F) == "");
}

}  // namespace
}  // namespace exrink::test
