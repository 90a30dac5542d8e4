// Pass detection: the channel names that renderers write, and the flags for other names.

#include <ImfStandardAttributes.h>
#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <string>
#include <utility>
#include <vector>

#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;
using enum Pass;

struct NamedLayers {
  std::string part;
  std::vector<Layer> layers;
};

struct NamingScheme {
  std::string title;
  std::vector<NamedLayers> parts;
};

/// A file of one part, which has no name.
NamingScheme make_single_part(const std::string& title, const std::vector<Layer>& layers) {
  return {title, {{"", layers}}};
}

const Layer kRgba = {beauty, "", "R G B A"};
const Layer kZ = {depth, "", "Z"};
const Layer kN = {normal, "N.", "X Y Z"};

std::vector<Layer> make_view_layer(const std::string& name, bool has_real_passes = true) {
  return {{has_real_passes ? beauty : distractor, name + ".Combined.", "R G B A"},
          {has_real_passes ? depth : distractor, name + ".Depth.", "Z"},
          {has_real_passes ? normal : distractor, name + ".Normal.", "X Y Z"},
          {has_real_passes ? id : distractor, name + ".IndexOB.", "X"}};
}

std::vector<Layer> operator+(std::vector<Layer> first, const std::vector<Layer>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// clang-format off
const std::vector<NamingScheme> kNamingSchemes = {
  make_single_part("Blender 4", make_view_layer("ViewLayer") + std::vector<Layer>{{distractor, "ViewLayer.IndexMA.", "X"},
       {distractor, "ViewLayer.Noisy Image.", "R G B A"}, {distractor, "ViewLayer.Denoising Normal.", "X Y Z"},
       {distractor, "ViewLayer.Denoising Depth.", "Z"}, {distractor, "ViewLayer.Position.", "X Y Z"}}),
  make_single_part("Blender, a view layer with a space", make_view_layer("View Layer")),
  make_single_part("Blender, a view layer with a dot", make_view_layer("a.b")),
  make_single_part("Blender, a custom layer", make_view_layer("Main") + make_view_layer("Custom", false)),
  make_single_part("Blender File Output", {{beauty, "Image.", "R G B A"}, {depth, "Depth.", "V"}, {normal, "Normal.", "X Y Z"},
       {id, "IndexOB.", "V"}}),
  make_single_part("Blender File Output, Color", {{beauty, "Color.", "R G B A"}, {depth, "Depth.", "V"}, {normal, "Normal.", "X Y Z"}}),
  {"Blender 5", {{"View.Depth", {{depth, "View.Depth.", "Z"}}}, {"View.Combined", {{beauty, "View.Combined.", "R G B A"}}},
       {"View.Normal", {{normal, "View.Normal.", "X Y Z"}}}, {"View.Object Index", {{id, "View.Object Index.", "X"}}}}},
  make_single_part("Arnold", {kRgba, kZ, kN, {uint_id, "", "ID"}, {distractor, "P.", "X Y Z"}}),
  make_single_part("V-Ray", {kRgba, kZ, {normal, "normals.", "X Y Z"}, {uint_id, "", "VRayObjectID"}}),
  make_single_part("V-Ray, zDepth", {kRgba, {depth, "", "zDepth"}, {normal, "VRayNormals.", "X Y Z"}, {uint_id, "", "VRayRenderID"}}),
  make_single_part("V-Ray, VRayZDepth", {kRgba, {depth, "", "VRayZDepth"}, {normal, "VRayNormals.", "R G B"}}),
  {"Karma", {{"N", {{normal, "", "R G B"}}}, {"albedo", {{distractor, "", "R G B"}}}, {"C", {{beauty, "", "R G B"}}},
       {"depth", {{depth, "depth.", "depth"}}}}},
  {"Mantra", {{"C", {kRgba}}, {"Pz", {{depth, "", "Pz"}}}, {"N", {{normal, "N.", "x y z"}}}}},
  make_single_part("RenderMan", {{beauty, "Ci.", "r g b"}, {depth, "", "z"}, {normal, "Nn.", "x y z"}, {id, "", "id"}}),
  make_single_part("RenderMan, built-in names", {{beauty, "", "R G B"}, {depth, "__depth.", "r"}, {distractor, "__depth.", "g b"},
       {normal, "__Nworld.", "r g b"}}),
  make_single_part("Redshift", {kRgba, {depth, "Depth.", "Z"}, {normal, "N.", "R G B"}, {id, "", "ObjectID"}}),
  make_single_part("Corona", {kRgba, {depth, "", "CGeometry_ZDepth"}, {normal, "CGeometry_NormalsShading.", "R G B"}}),
  make_single_part("Unreal", {kRgba, {depth, "FinalImageMovieRenderQueue_WorldDepth.", "R"},
       {distractor, "FinalImageMovieRenderQueue_WorldDepth.", "G B A"},
       {normal, "FinalImageMovieRenderQueue_WorldNormal.", "R G B"}}),
  make_single_part("Unreal, FinalImage", {{beauty, "FinalImage.", "R G B A"}, {depth, "FinalImageMovieRenderQueue_WorldDepth.", "R"},
       {normal, "FinalImageMovieRenderQueue_WorldNormal.", "R G B"}}),
  {"Unity Recorder", {{"rgba", {kRgba}}, {"Depth", {{depth, "", "R"}}}, {"Normal", {{normal, "", "R G B"}}}}},
  make_single_part("Mitsuba", {{beauty, "", "R G B"}, {depth, "dd.", "T"}, {normal, "nn.", "X Y Z"}, {id, "shape.", "I"}}),
  make_single_part("pbrt", {{beauty, "", "R G B"}, {distractor, "P.", "X Y"}, {depth, "P.", "Z"}, kN, {distractor, "Ns.", "X Y Z"},
       {distractor, "Albedo.", "R G B"}, {distractor, "", "dzdx dzdy u v"}}),
  {"Nuke", {{"rgba.main", {kRgba}}, {"depth.main", {{depth, "depth.", "Z"}}}, {"N.main", {{normal, "N.", "red green blue"}}}}},
  make_single_part("Nuke, long components", {{beauty, "rgba.", "red green blue alpha"}, {depth, "depth.", "Z"}, kN}),
  make_single_part("a leading dot", {{beauty, ".", "R G B"}, {depth, ".", "Z"}, kN}),
  make_single_part("any case", {{beauty, "", "r g b a"}, {depth, "DEPTH.", "z"}, {normal, "NORMAL.", "x y z"}}),
  make_single_part("other Z channels", {kRgba, {distractor, "character.", "Z"}, {distractor, "P.", "X Y Z"}, {depth, "depth.", "Z"},
       {normal, "normals.", "X Y Z"}}),
  {"arbitrary part names", {{"bert", {kN}}, {"ernie", {kRgba}}, {"subimage02", {kZ}}}},
};
// clang-format on

void write_scheme(const Sandbox& sandbox, const NamingScheme& scheme) {
  std::vector<Part> parts;
  for (const NamedLayers& item : scheme.parts) parts.push_back(make_part(item.layers, item.part));
  write_exr(sandbox.path("in.exr"), parts);
}

/// Returns the location that `inspect --json` must report for `pass`.
nlohmann::json get_expected_location(const NamingScheme& scheme, Pass pass) {
  for (size_t i = 0; i < scheme.parts.size(); ++i) {
    for (const Layer& layer : scheme.parts[i].layers) {
      if (layer.pass == pass || (layer.pass == uint_id && pass == id))
        return {{"part", i}, {"channels", layer.channels()}};
    }
  }
  return nullptr;
}

/// Checks that `arguments` give the same image as the default channel names.
void check_matches_default_names(const Sandbox& sandbox, const std::string& arguments,
                                 const std::string& effects = kAllPassEffects) {
  INFO(arguments);
  write_exr(sandbox.path("plain.exr"), {make_default_part()});
  const Part expected = draw_exr(sandbox, "plain.exr" + effects);
  CHECK(find_first_mismatch(draw_exr(sandbox, arguments + effects), expected) == "");
}

TEST_CASE("every renderer's names are found without flags") {
  for (const NamingScheme& scheme : kNamingSchemes) {
    SUBCASE(scheme.title.c_str()) {
      const Sandbox sandbox;
      write_scheme(sandbox, scheme);
      const auto passes = nlohmann::json::parse(run_checked(sandbox, "$EXRINK inspect in.exr --json").out).at("passes");
      for (const auto& [name, pass] : {std::pair("beauty", beauty), {"depth", depth}, {"normal", normal}, {"id", id}}) {
        CHECK(passes.at(name).dump() == get_expected_location(scheme, pass).dump());
      }
      check_matches_default_names(sandbox, "in.exr",
                                  get_expected_location(scheme, id).is_null() ? kGeometryEffects : kAllPassEffects);
    }
  }
}

TEST_CASE("unrelated Z channels are not detected as depth") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"),
            {make_part(
                {kRgba, {normal, "normals.", "X Y Z"}, {distractor, "P.", "X Y Z"}, {distractor, "character.", "Z"}})});
  CHECK(nlohmann::json::parse(sandbox.run_exrink("inspect in.exr --json").out).at("passes").at("depth").is_null());
}

TEST_CASE("view layers are never mixed") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_part(make_view_layer("Left", false) + make_view_layer("Right"))});
  check_draw_fails(sandbox, "in.exr", 3, {"in.exr", "Left", "Right", "--view-layer"});
  check_matches_default_names(sandbox, "in.exr --view-layer Right");
  check_draw_fails(sandbox, "in.exr --view-layer Rigt", 3, {"Rigt", "Right"});

  write_exr(sandbox.path("in.exr"), {make_part(make_view_layer("ViewLayer") + make_view_layer("ViewLayer2", false))});
  check_matches_default_names(sandbox, "in.exr --view-layer ViewLayer");

  std::vector<Layer> without_id = make_view_layer("ViewLayer");
  without_id.pop_back();
  write_exr(sandbox.path("in.exr"), {make_part(without_id + make_view_layer("ViewLayer2", false))});
  check_draw_fails(sandbox, "in.exr --view-layer ViewLayer outline select=3", 3, {"--id"});
}

TEST_CASE("a stereo file gives the passes of one eye") {
  const Sandbox sandbox;
  SUBCASE("as parts") {
    std::vector<Part> parts = {make_part({kRgba}, "rgba_left"), make_part({{distractor, "", "Z"}}, "depth_right"),
                               make_part({{distractor, "", "R G B A"}}, "rgba_right"),
                               make_part({kZ, kN}, "depth_left")};
    for (Part& item : parts) item.header.setView(item.header.name().ends_with("left") ? "left" : "right");
    write_exr(sandbox.path("in.exr"), parts);
    check_matches_default_names(sandbox, "in.exr", kGeometryEffects);
    for (Part& item : parts) item.header.setView(item.header.view() == "left" ? "right" : "left");
    write_exr(sandbox.path("in.exr"), parts);
    check_matches_default_names(sandbox, "in.exr --eye right", kGeometryEffects);
  }
  SUBCASE("as channels") {
    Part both = make_part({{distractor, "", "R G B A Z"},
                           {distractor, "N.left.", "X Y Z"},
                           {beauty, "right.", "R G B A"},
                           {depth, "right.", "Z"},
                           {normal, "N.right.", "X Y Z"}});
    Imf::addMultiView(both.header, {"left", "right"});
    write_exr(sandbox.path("in.exr"), {both});
    check_matches_default_names(sandbox, "in.exr --eye right", kGeometryEffects);
    check_draw_fails(sandbox, "in.exr --eye middle", 3, {"left", "right"});
  }
}

TEST_CASE("flags name layers, parts, channels and files") {
  const Sandbox sandbox;
  write_scheme(sandbox, {"",
                         {{"one", {{beauty, "pretty.", "R G B A"}, {normal, "", "u v w"}, {id, "", "who"}}},
                          {"howfar", {{depth, "", "Y"}}}}});
  check_matches_default_names(sandbox, "in.exr --beauty pretty --depth howfar --normal u,v,w --id who");
  check_draw_fails(sandbox, "in.exr --beauty prety --depth howfar", 3, {"in.exr", "prety", "pretty"});
  write_exr(sandbox.path("rgba.exr"), {make_part({kRgba})});
  check_matches_default_names(sandbox, "rgba.exr --depth in.exr:howfar --normal in.exr:u,v,w --id in.exr:who");
  check_draw_fails(sandbox, "rgba.exr --depth absent.exr", 3, {"absent.exr"});
}

TEST_CASE("each pass may be a separate RGB file") {
  const Sandbox sandbox;
  for (const auto& [name, pass] : {std::pair("c.exr", beauty), {"z.exr", depth}, {"n.exr", normal}, {"i.exr", id}}) {
    write_exr(sandbox.path(name), {make_part({{pass, "", "R G B"}})});
  }
  check_matches_default_names(sandbox, "c.exr --depth z.exr --normal n.exr --id i.exr");
  write_exr(sandbox.path("z.exr"), {make_part({{depth, "", "G"}, {distractor, "", "R B"}})});
  check_draw_fails(sandbox, "c.exr --depth z.exr", 3, {"z.exr:R", "z.exr:G", "z.exr:B"});
  check_matches_default_names(sandbox, "c.exr --depth z.exr:G --normal n.exr --id i.exr");
}

TEST_CASE("a pass with a different display window origin is aligned with the frame") {
  const Sandbox sandbox;
  const Box shifted_window = kFrame.translated(-7, 100);
  write_exr(sandbox.path("z.exr"), {Part(shifted_window, shifted_window).add("Z", [](int x, int y) {
              return get_pass_value(depth, 0, x + 7, y - 100);
            })});
  write_exr(sandbox.path("in.exr"), {make_part({kRgba, kN, {id, "", "id"}})});
  check_matches_default_names(sandbox, "in.exr --depth z.exr");
}

TEST_CASE("an alpha outside the color layer belongs to the beauty, and an albedo is not a beauty") {
  const Sandbox sandbox;
  const auto inspect_beauty = [&](const std::vector<Part>& parts) {
    write_exr(sandbox.path("in.exr"), parts);
    return nlohmann::json::parse(sandbox.run_exrink("inspect in.exr --json").out).at("passes").at("beauty");
  };
  CHECK(inspect_beauty({make_part({{beauty, "Ci.", "r g b"}, {beauty, "", "a"}, kZ})}).at("channels").dump() ==
        R"(["Ci.r","Ci.g","Ci.b","a"])");
  CHECK(inspect_beauty({make_part({{distractor, "", "R G B"}}, "albedo"), make_part({kZ}, "depth")}).is_null());
}

TEST_CASE("a custom pass in the scene's view layer does not change which view layer is the scene") {
  const Sandbox sandbox;
  std::vector<Layer> layers = make_view_layer("View");
  layers.insert(layers.end(), {{distractor, "Composite.Combined.", "R G B A"}, {custom_id, "View.hero.", "X"}});
  write_exr(sandbox.path("in.exr"), {make_part(layers)});
  check_matches_default_names(sandbox, "in.exr --custom-id View.hero");
  check_matches_default_names(sandbox, "in.exr --custom-id View.IndexOB");
}

TEST_CASE("ambiguous candidates are listed") {
  const Sandbox sandbox;
  write_scheme(sandbox, {"", {{"rgba", {kRgba}}, {"first", {kZ}}, {"second", {kZ}}}});
  check_draw_fails(sandbox, "in.exr", 3, {"first", "second", "--depth"});
}

TEST_CASE("a file without a beauty is drawn on a transparent background") {
  const Sandbox sandbox;
  write_exr(sandbox.path("plain.exr"), {make_default_part()});
  write_exr(sandbox.path("in.exr"), {make_part({kZ, kN})});
  const Part ink = draw_exr(sandbox, "in.exr" + kGeometryEffects);
  CHECK(ink.channels.at("R").type == Imf::HALF);
  CHECK(find_first_mismatch(ink, draw_exr(sandbox, "plain.exr --lines-only" + kGeometryEffects)) == "");
  CHECK(sandbox.run_exrink("draw in.exr -o out.exr").stderr_contains("transparent"));
}

TEST_CASE("custom passes are found by name, or given by flag or key") {
  const Sandbox sandbox;
  const Part hidden = Part(kFrame, kFrame).add("A", [](int x, int y) {
    return get_intersection(kNearBox, kFarBox).contains(x, y) ? 1.0F : 0.0F;
  });
  const auto check_ghost = [&](const std::string& arguments) {
    INFO(arguments);
    CHECK(find_first_mismatch(
              draw_exr(sandbox, "--lines-only in.exr ghost method=mask opacity=1 select=7 " + arguments), hidden) ==
          "");
  };
  write_exr(sandbox.path("in.exr"), {make_part_with_custom_passes()});
  check_ghost("");

  write_exr(sandbox.path("in.exr"),
            {make_part({kRgba, kZ, {custom_depth, "Hero.Depth.", "Z"}, {custom_id, "Hero.IndexOB.", "X"}})});
  check_ghost("--custom Hero");
  check_ghost("custom=Hero");
  check_ghost("--custom-depth Hero.Depth --custom-id Hero.IndexOB");

  write_exr(sandbox.path("in.exr"), {make_default_part()});
  write_exr(sandbox.path("hero.exr"), {make_part({{custom_depth, "", "Z"}, {custom_id, "", "id"}})});
  check_ghost("--custom hero.exr");

  for (const float scale : {1.0F, 255.0F}) {
    Part unreal = make_part({kRgba,
                             {depth, "FinalImageMovieRenderQueue_WorldDepth.", "R"},
                             {custom_depth, "FinalImagePP_CustomDepth.", "R"}});
    unreal.add(
        "FinalImagePP_CustomStencil.R", [&](int x, int y) { return get_pass_value(custom_id, 0, x, y) / scale; },
        Imf::HALF);
    write_exr(sandbox.path("in.exr"), {unreal});
    check_ghost("");
  }
}

}  // namespace
}  // namespace exrink::test
