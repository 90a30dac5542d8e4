// Keys that restyle, move or remove the lines of some objects.

#include <random>

#include <ImfStringAttribute.h>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <format>
#include <map>
#include <ranges>
#include <string>
#include <utility>
#include <vector>
#include "aov/cryptomatte.h"
#include "base/text.h"
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;

/// Adds a Cryptomatte named `matte` in which the object `id` of `scene` is named `stem` and its number.
void add_named_matte(Part& frame, const std::string& matte, const std::string& stem, const Scene& scene) {
  std::map<int, uint32_t> hashes;
  std::vector<std::string> entries;
  for (int id = 1; id <= 3; ++id) {
    hashes[id] = hash_cryptomatte_name(stem + std::to_string(id));
    entries.push_back(std::format(R"("{}{}":"{:08x}")", stem, id, hashes[id]));
  }
  frame.add(matte + "00.R", [&](int x, int y) { return std::bit_cast<float>(hashes[scene(x + 0.5, y + 0.5).id]); });
  frame.add(matte + "00.G", [&](int x, int y) { return scene(x + 0.5, y + 0.5).id != 0 ? 1.0F : 0.0F; });
  for (const char* name : {"00.B", "00.A"}) frame.add(matte + name, [](int, int) { return 0.0F; });
  const std::string key = std::format("cryptomatte/{:07x}/", hash_cryptomatte_name(matte) >> 4U);
  frame.header.insert(key + "name", Imf::StringAttribute(matte));
  frame.header.insert(key + "manifest", Imf::StringAttribute("{" + join_strings(entries, ",") + "}"));
}

/// Three upright bars, 40 pixels wide, whose left edges are these.
constexpr std::array<StraightEdge, 3> kBarEdges = {{{20, 64, 90}, {100, 64, 90}, {180, 64, 90}}};

/// Each bar is an object, with a material and an asset of the same number.
Part render_bars() {
  std::vector<Scene> bars;
  for (int id = 1; id <= 3; ++id) bars.push_back(make_rectangle(80 * id - 40, 64, 40, 400, 0, id));
  const Scene scene = combine_scenes(bars);
  Part frame = render(240, 128, scene, Sampling::aliased);
  add_named_matte(frame, "CryptoObject", "bar", scene);
  add_named_matte(frame, "CryptoMaterial", "paint", scene);
  add_named_matte(frame, "CryptoAsset", "bar", [&](double x, double y) { return Hit{scene(x, y).id != 0 ? 3 : 0}; });
  return frame;
}

void check_bar_widths(const Part& ink, std::array<double, 3> expected) {
  for (const auto& [edge, width] : std::views::zip(kBarEdges, expected)) {
    INFO("the edge at ", edge.x);
    CHECK(std::abs(measure_line_width(ink, edge, 15) - width) < 0.05);
  }
}

TEST_CASE_FIXTURE(DrawFixture, "object, material and asset names work together") {
  write_input(render_bars());
  check_bar_widths(draw_ink("edges widths.bar1=4 widths.paint2=6 --strict"), {4, 6, 2});
  check_bar_widths(draw_ink("edges widths.bar3=4"), {2, 2, 4});
  check_bar_widths(draw_ink("edges widths.asset:bar3=1 widths.object:bar2=4 widths.bar1=5 widths.material:paint1=3"),
                   {3, 4, 1});
  check_bar_widths(draw_ink("edges select=bar1,material:paint3"), {2, 0, 2});
  check_bar_widths(draw_ink("edges opacity=0.5 opacity.paint1=1 opacity.bar2=0"), {2, 0, 1});
  check_bar_widths(draw_ink("edges kinds.paint2=crease"), {2, 0, 2});
  check_draw_warns(sandbox, "in.exr edges widths.object:paint1=3",
                   {"'object:paint1' matches no name", "'material:paint1'"});
  check_draw_fails(sandbox, "in.exr edges opacity.bar1=2", 2, {"opacity.bar1=2", "0 to 1"});
  check_draw_fails(sandbox, "in.exr edges suppress=material:", 2, {"needs a name"});
}

TEST_CASE_FIXTURE(DrawFixture, "a defective Cryptomatte is an error only if it selects") {
  Part frame = render_bars();
  frame.channels.at("CryptoMaterial00.R").type = Imf::HALF;
  write_input(frame);
  const std::string effect = "edges select=bar1,bar2 widths.bar2=4 widths.material:paint1=6";
  check_bar_widths(draw_ink(effect), {2, 4, 0});
  check_draw_warns(sandbox, "in.exr " + effect, {"left out"});
  check_draw_fails(sandbox, "in.exr edges select=bar1,material:paint2", 3, {"CryptoMaterial"});
}

TEST_CASE_FIXTURE(DrawFixture, "thresholds apply per object") {
  const StraightEdge edge{64, 64, 90};
  const auto write_with_two_objects = [&](const Scene& scene) {
    write_input(render(128, 256, [&](double x, double y) {
      Hit hit = scene(x, y);
      hit.id = y < 128 ? 1 : 2;
      return hit;
    }));
  };
  const auto check_upper_only = [&](const std::string& keys) {
    INFO(keys);
    const Part ink = draw_ink("edges " + keys);
    CHECK(measure_line_width(ink, edge) == approx_relative(2, 0.05));
    CHECK(measure_line_width(ink, {64, 192, 90}) == 0);
  };
  write_with_two_objects(make_extrusion(64, 64, 90, [](double distance) { return distance < 0 ? -0.4 : 0.4; }));
  check_upper_only("crease-angle.2=80");
  check_upper_only("crease-angle=80 crease-angle.1=30");
  write_with_two_objects(
      make_extrusion(64, 64, 90, [](double) { return 0.4; }, [](double distance) { return distance < 0 ? 0 : 20; }));
  check_upper_only("depth-sensitivity.2=0.01");
}

TEST_CASE_FIXTURE(DrawFixture, "suppress removes the lines around an object, whichever side owns them") {
  write_input(render(
      128, 128, combine_scenes({make_rectangle(64, 64, 60, 30, 0, 1, 20), make_rectangle(64, 0, 400, 128, 0, 2, 10)})));
  CHECK(draw_ink("edges exclude=1").at("A", 64, 64) > 0.9);
  const Part ink = draw_ink("edges suppress=1");
  CHECK(sum_alpha_in_disc(ink, 64, 64, 30) == 0);
  CHECK(ink.at("A", 15, 64) > 0.95);
  // The line narrows toward the object.
  CHECK((ink.at("A", 30, 64) > 0.1 && ink.at("A", 30, 64) < 0.9));
}

TEST_CASE_FIXTURE(DrawFixture, "mask multiplies the opacity of every effect") {
  Part frame = render(128, 128, make_sphere(64, 64, 40));
  write_input(frame.add("fade", [](int x, int) { return static_cast<float>(x - 32) / 64; }));
  for (const std::string effect : {"edges", "outline", "glow", "ghost show=visible", "outline method=sum"}) {
    INFO(effect);
    const Part full = draw_ink(effect);
    CHECK(find_max_alpha_error(draw_ink(effect + " mask=fade"), [&](double x, double y) {
            return full.at("A", static_cast<int>(x), static_cast<int>(y)) * std::clamp((x - 32.5) / 64, 0.0, 1.0);
          }) < 2e-3);
  }
  check_draw_fails(sandbox, "in.exr edges mask=absent", 3, {"mask=", "'absent'"});
}

TEST_CASE_FIXTURE(DrawFixture, "outer and intersection divide the borders of objects") {
  // The objects 1 and 2 meet at x = 80 in one plane, and 3 lies in front of 2 from x = 140.
  write_input(render(240, 128,
                     combine_scenes({make_rectangle(50, 64, 60, 400, 0, 1), make_rectangle(140, 64, 120, 400, 0, 2),
                                     make_rectangle(300, 64, 320, 400, 0, 3, 5)})));
  const auto measure_widths = [&](const std::string& arguments) {
    const Part ink = draw_ink(arguments);
    const auto measure = [&](double x) { return std::lround(measure_line_width(ink, {x, 64, 90}, 15)); };
    return std::format("{} {} {}", measure(20), measure(80), measure(140));
  };
  CHECK(measure_widths("edges kinds=outer") == "2 0 2");
  CHECK(measure_widths("edges kinds=intersection") == "0 2 0");
  CHECK(measure_widths("edges kinds=outer merge=true") == "2 0 0");
  CHECK(measure_widths("edges kinds=outer --id none") == "2 0 0");
}

TEST_CASE_FIXTURE(DrawFixture, "a step in any pass draws a line, and a gradient does not") {
  for (const double degrees : {0.0, 27.0, 90.0, 135.0}) {
    INFO(degrees, " degrees");
    const StraightEdge edge{64.2, 64.3, degrees};
    Part frame = render(128, 128, make_rectangle(64, 64, 400, 400, 0), Sampling::aliased);
    write_input(frame.add("paint", [&](int x, int y) {
      return static_cast<float>(0.02 * x + 0.3 * std::clamp(edge.across(x + 0.5, y + 0.5) + 0.5, 0.0, 1.0));
    }));
    const Part ink = draw_ink("edges edge-pass=paint");
    CHECK(measure_line_width(ink, edge, 2) == approx_relative(2, 0.05));
    CHECK(find_max_alpha_error(ink, [&](double x, double y) { return std::abs(edge.across(x, y)) > 2.5 ? 0 : NAN; }) ==
          0);
    CHECK(sum_alpha(draw_ink("edges kinds=pass edge-pass=paint edge-threshold=0.4")) == 0);
  }
  check_draw_fails(sandbox, "in.exr edges kinds=pass", 2, {"kinds=pass", "edge-pass"});
  check_draw_fails(sandbox, "in.exr edges kinds=crease edge-pass=paint", 2, {"edge-pass=paint"});
}

TEST_CASE_FIXTURE(DrawFixture, "a width map is remapped, and its noise is smoothed along the line") {
  const StraightEdge edge{64, 64, 90};
  std::mt19937 random(3);
  Part frame = render(128, 128, edge.make_scene());
  write_input(frame.add("lit", [&](int, int) { return std::uniform_real_distribution(0.1F, 0.5F)(random); }));
  CHECK(measure_line_width(draw_ink("edges width=10 width-map=lit width-map-range=1,0"), edge) ==
        approx_relative(7, 0.05));
  const Part ink = draw_ink("edges width=10 width-map=lit width-map-range=0,0.6");
  CHECK(measure_line_width(ink, edge) == approx_relative(5, 0.1));
  const auto sum_row = [&](int row) {
    return sum_weighted_alpha(ink, [&](double, double y) { return std::floor(y) == row; });
  };
  for (int y = 10; y < 70; ++y) CHECK(std::abs(sum_row(y + 1) - sum_row(y)) < 0.4);
  check_draw_fails(sandbox, "in.exr edges width-map-range=1,1", 2, {"width-map-range=1,1"});
}

TEST_CASE_FIXTURE(DrawFixture, "lines are thinner on the lit side") {
  write_input(render(128, 128, make_sphere(64, 64, 50)));
  for (const std::string effect : {"edges", "outline side=center"}) {
    const Part ink = draw_ink(effect + " width=6 light=2,0,0 light-width=0.25");
    CHECK(measure_line_width(ink, {114, 64, 90}, 15) / measure_line_width(ink, {14, 64, 90}, 15) ==
          approx_relative(0.25, 0.05));
  }
  check_draw_fails(sandbox, "in.exr edges light=0,0,0", 2, {"light=0,0,0"});
  check_draw_fails(sandbox, "in.exr edges light=1,0,0 --normal none", 3, {"light", "normal pass"});
}

TEST_CASE_FIXTURE(DrawFixture, "color-map is sampled on the owner's side, and the palette precedes it") {
  Part frame = render_bars();
  frame.add("tint.R", [&](int x, int y) { return frame.at("A", x, y) * 0.5F; });
  frame.add("tint.G", [&](int x, int y) { return 1 - frame.at("A", x, y); }).add("tint.B", [](int, int) {
    return 0.0F;
  });
  write_input(frame);
  const Part ink = draw_ink("edges width=6 color-map=tint palette.bar2=blue");
  CHECK(std::array{ink.at("R", 18, 64), ink.at("G", 18, 64)} == std::array{0.5F, 0.0F});
  CHECK(std::array{ink.at("R", 98, 64), ink.at("B", 98, 64)} == std::array{0.0F, 1.0F});
}

TEST_CASE_FIXTURE(DrawFixture, "max-density thins crowded inner lines, and spares the contour") {
  // Stripes 5 pixels wide, whose lines cover 40%.
  write_input(render(
      192, 128, [](double x, double) { return x < 30 ? Hit{} : Hit{1 + static_cast<int>(x) / 5, 10, {0, 0, 1}}; },
      Sampling::aliased));
  for (const std::string effect : {"edges", "edges min-length=1"}) {
    INFO(effect);
    const auto measure_cover = [&](const Part& ink) { return measure_line_width(ink, {112.5, 64, 90}, 25) / 50; };
    CHECK(measure_cover(draw_ink(effect)) == approx_relative(0.4, 0.03));
    const Part ink = draw_ink(effect + " max-density=0.2");
    CHECK(measure_cover(ink) == approx_relative(0.2, 0.05));
    CHECK(measure_line_width(ink, {30, 64, 90}, 2.5) == approx_relative(2, 0.03));
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a look's options apply unless the command line gives them") {
  write_input(render_bars());
  sandbox.write("look.toml",
                "[options]\ncryptomatte = \"none\"\nlines-only = true\ntype = \"float\"\n[[effect]]\ntype = "
                "\"edges\"\nselect = \"bar2\"\n");
  check_draw_fails(sandbox, "in.exr --look look.toml", 3, {"no Cryptomatte"});
  const Part ink = draw_exr(sandbox, "in.exr --look look.toml --cryptomatte CryptoObject");
  check_bar_widths(ink, {0, 2, 0});
  CHECK(ink.channels.at("A").type == Imf::FLOAT);
  for (const auto& [line, expected] : {std::pair("dept = \"Z\"", "Did you mean 'depth'"),
                                       {"threads = 1", "'threads' is no"},
                                       {"depth-is = \"far\"", "--depth-is"},
                                       {"id = \"\"", "empty"}}) {
    sandbox.write("look.toml", std::format("[options]\n{}\n[[effect]]\ntype = \"edges\"\n", line));
    check_draw_fails(sandbox, "in.exr --look look.toml", 2, {"look.toml:2:", expected});
  }
}

TEST_CASE_FIXTURE(DrawFixture, "a key of another tool suggests the one that means the same") {
  for (const auto& [key, expected] : {std::pair("thickness", "'width'"),
                                      {"thicknes", "'width'"},
                                      {"alpha", "'opacity'"},
                                      {"width.hero", "'widths.SELECTOR'"}})
    check_draw_fails(sandbox, std::format("in.exr edges {}=1", key), 2, {expected});
}

}  // namespace

}  // namespace exrink::test
