// The conventions by which renderers store depths, normals and IDs.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

/// Returns the default scene with `transform` applied to each value of `channels`.
Part transform_channels(const std::vector<std::string>& channels, const std::function<float(float)>& transform,
                        Imf::PixelType type = Imf::FLOAT) {
  const Part original = make_default_part();
  Part result = original;
  for (const std::string& name : channels) {
    result.add(name, [&](int x, int y) { return transform(original.at(name, x, y)); }, type);
  }
  return result;
}

Part draw_ink(const Sandbox& sandbox, const Part& input, const std::string& arguments) {
  write_exr(sandbox.path("in.exr"), {input});
  return draw_exr(sandbox, "in.exr --lines-only " + arguments);
}

/// Effects that show where the background is, and any change of depth.
const std::string kDepthLines = " edges kinds=silhouette outline method=smoothstep low=0 high=0.2 ";

void check_same_depth(const Part& input, const std::string& flags) {
  const Sandbox sandbox;
  Part expected = make_default_part();
  Part actual = input;
  for (Part* part : {&expected, &actual}) part->channels.erase("id");
  const std::string effects = kDepthLines + "ghost method=mask show=visible color=red";
  CHECK(find_first_mismatch(draw_ink(sandbox, actual, flags + effects), draw_ink(sandbox, expected, effects), 1e-3F) ==
        "");
}

TEST_CASE("every kind of background depth gives the same lines") {
  const auto make_with_background = [](float far, Imf::PixelType type) {
    return transform_channels({"Z"}, [&](float depth) { return depth > 100 ? far : depth; }, type);
  };
  for (const float far : {0.0F, 65504.0F, 1e9F, INFINITY, -INFINITY, NAN}) {
    CAPTURE(far);
    check_same_depth(make_with_background(far, Imf::FLOAT), "");
  }
  for (const float far : {0.0F, 65504.0F, 65248.0F, INFINITY}) {
    CAPTURE(far);
    check_same_depth(make_with_background(far, Imf::HALF), "");
  }
  check_same_depth(make_with_background(1000, Imf::FLOAT), "--depth-far 1000");

  Part unreal = make_with_background(2e7F, Imf::FLOAT);
  unreal.channels["FinalImageMovieRenderQueue_WorldDepth.R"] = unreal.channels.extract("Z").mapped();
  check_same_depth(unreal, "");
}

TEST_CASE("depth may be negative or inverse") {
  check_same_depth(transform_channels({"Z"}, [](float depth) { return -depth; }), "");
  check_same_depth(transform_channels({"Z"}, [](float depth) { return depth > 100 ? 0 : 1 / depth; }),
                   "--depth-is inverse");
}

/// Returns the number of separate runs of ink in row `y` from `x0` up to `x1`.
int count_lines_in_row(const Part& ink, int y, int x0, int x1) {
  int lines = 0;
  for (int x = x0; x < x1; ++x) lines += ink.at("A", x, y) > 0.3F && !(ink.at("A", x - 1, y) > 0.3F) ? 1 : 0;
  return lines;
}

float sum_row_alpha(const Part& ink, int y, int x0, int x1) {
  float sum = 0;
  for (int x = x0; x < x1; ++x) sum += ink.at("A", x, y);
  return sum;
}

TEST_CASE("depth filtered toward 0 still gets one line") {
  const Sandbox sandbox;
  Part input(kFrame, kFrame);
  const std::array boundaries = {3.2F, 6.4F, 9.7F};
  input.add("Z", [&](int x, int y) { return x < 20 ? 29 : (x == 20 ? boundaries[y / 14] : 0); });
  const Part ink = draw_ink(sandbox, input, "edges width=1");
  for (const int y : {6, 20, 34}) {
    CHECK(count_lines_in_row(ink, y, 0, kFrame.x1) == 1);
    CHECK(sum_row_alpha(ink, y, 0, kFrame.x1) == doctest::Approx(1).epsilon(0.15));
  }
}

TEST_CASE("a floor has no line but its horizon") {
  const Sandbox sandbox;
  constexpr int kHorizon = 20;
  for (const Imf::PixelType type : {Imf::FLOAT, Imf::HALF}) {
    for (const float scale : {1.0F, 100.0F}) {
      INFO("type ", type, ", scale ", scale);
      Part floor(32, 200);
      floor.add(
          "Z", [&](int, int y) { return y < kHorizon ? 0 : scale * 150 / (static_cast<float>(y - kHorizon) + 0.5F); },
          type);
      const Part ink = draw_ink(sandbox, floor, "edges");
      for (int y = 0; y < 200; ++y) {
        if (std::abs(y - kHorizon) > 2) CHECK_MESSAGE(sum_row_alpha(ink, y, 0, 32) == 0, "row ", y);
      }
      CHECK(ink.at("A", 16, kHorizon) + ink.at("A", 16, kHorizon - 1) > 1);
    }
  }
}

TEST_CASE("normals of any length, or stored as 0 to 1, give the same creases") {
  const Sandbox sandbox;
  const std::vector<std::string> axes = {"N.X", "N.Y", "N.Z"};
  // The crease is 74 degrees; read as signed, its 0 to 1 form would be 33.
  const std::string creases = " --depth none edges kinds=crease crease-angle=50";
  const Part expected = draw_ink(sandbox, make_default_part(), creases);
  CHECK(count_lines_in_row(expected, 10, 11, 21) == 1);
  CHECK(find_first_mismatch(draw_ink(sandbox, transform_channels(axes, [](float n) { return 7 * n; }), creases),
                            expected, 0.01F) == "");
  const Part unsigned_normals = transform_channels(axes, [](float n) { return n / 2 + 0.5F; });
  CHECK(find_first_mismatch(draw_ink(sandbox, unsigned_normals, creases), expected, 0.01F) == "");
  CHECK(find_first_mismatch(draw_ink(sandbox, unsigned_normals, "--normal-is unsigned" + creases), expected, 0.01F) ==
        "");
  CHECK(count_lines_in_row(draw_ink(sandbox, unsigned_normals, "--normal-is signed" + creases), 10, 11, 21) == 0);
}

TEST_CASE("normals damaged by lossy compression draw nothing on flat faces") {
  const Sandbox sandbox;
  Part wall(kFrame, kFrame);
  wall.add("Z", [](int, int) { return 5.0F; });
  wall.add("Normal.X", [](int, int) { return 0.6F; }).add("Normal.Z", [](int, int) { return 0.0F; });
  wall.add("Normal.Y", [](int x, int y) { return 0.8F + 0.016F * static_cast<float>((x * 7 + y * y) % 3 - 1); });
  wall.header.compression() = Imf::DWAA_COMPRESSION;
  CHECK(count_inked_pixels(draw_ink(sandbox, wall, "edges" + kGeometryEffects)) == 0);
}

void check_selects_near_box(const Part& input, const std::string& arguments) {
  const Sandbox sandbox;
  CHECK(find_first_mismatch(draw_ink(sandbox, input, "ghost method=mask show=visible opacity=1 " + arguments),
                            make_matte(true)) == "");
}

TEST_CASE("an ID is found however it is stored") {
  const auto as_bits = [](float id) { return std::bit_cast<float>(static_cast<uint32_t>(id)); };
  check_selects_near_box(make_default_part(), "select=3");
  check_selects_near_box(transform_channels({"id"}, [](float id) { return id; }, Imf::HALF), "select=3");
  check_selects_near_box(transform_channels({"id"}, as_bits, Imf::UINT), "select=3");
  check_selects_near_box(transform_channels({"id"}, as_bits, Imf::FLOAT), "select=3");
  check_selects_near_box(
      transform_channels({"id"}, [](float id) { return id / 255; }, Imf::HALF), "select=3 --id-scale 255");
}

TEST_CASE("large IDs that round to the same float are distinguished") {
  const auto to_large_id = [](float id) {
    return std::bit_cast<float>(id == 0 ? 0U : (id == 3 ? 16777217U : 16777216U));
  };
  check_selects_near_box(transform_channels({"id"}, to_large_id, Imf::UINT), "select=16777217");
}

TEST_CASE("a filtered ID pass is rejected by a job that draws only object borders") {
  const Sandbox sandbox;
  Part input(kFrame, kFrame);
  input.add("Z", [](int, int) { return 5.0F; });
  input.add("id", [](int x, int y) { return x < 20 ? 2 : (x > 20 ? 8 : 2.3F + 0.13F * static_cast<float>(y)); });
  write_exr(sandbox.path("in.exr"), {input});
  check_draw_fails(sandbox, "in.exr edges kinds=object", 3, {"in.exr", "filtered"});
}

TEST_CASE("IDs under a wide filter are rejected") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {Part(kFrame, kFrame).add("id", [](int x, int) {
              return std::clamp(static_cast<float>(x - 20) / 6, 0.0F, 1.0F);
            })});
  check_draw_fails(sandbox, "in.exr outline", 3, {"in.exr", "filtered"});
}

TEST_CASE("a stencil that is divided by 255 does not rescale the scene's IDs") {
  const Sandbox sandbox;
  Part input = make_default_part();
  input.add("CustomStencil", [](int x, int y) { return get_pass_value(Pass::custom_id, 0, x, y) / 255; });
  const Part ink = draw_ink(sandbox, input,
                            "--strict outline select=7 ghost method=mask custom=none show=visible select=3 opacity=1");
  CHECK(ink.at("A", 10, 10) == 1);
}

TEST_CASE("overscan and cropping shift nothing") {
  const Sandbox sandbox;
  const std::string effects = kAllPassEffects + "edges";
  const Part expected = draw_ink(sandbox, make_default_part(), effects);
  CHECK(find_first_mismatch(draw_ink(sandbox, make_default_part(kFrame.expanded(8)), effects), expected) == "");
  CHECK(draw_exr(sandbox, "in.exr").window() == kFrame.expanded(8));

  const Box crop = get_union(kNearBox, kFarBox);
  CHECK(find_first_mismatch(draw_ink(sandbox, make_default_part(crop), effects), expected) == "");
  CHECK(draw_exr(sandbox, "in.exr outline method=sum width=3").window() == crop.expanded(3));
  CHECK(draw_exr(sandbox, "in.exr outline method=sum width=30").window() == kFrame);
}

}  // namespace
}  // namespace exrink::test
