#include <doctest/doctest.h>

#include <format>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "cli/effect_words.h"
#include "effects/resolve_look.h"
#include "look/look_file.h"
#include "support/draw_checks.h"
#include "support/two_boxes.h"

namespace exrink::test {
namespace {

using namespace two_boxes;

Look parse_look_arguments(const std::string& arguments) { return parse_effect_words(split(arguments, ' ')); }

/// Returns every key of every effect in canonical form.
std::string format_canonical(const Look& look) {
  std::string text;
  for (const Effect& effect : resolve_look(look)) {
    text += std::format("{} {}", effect.definition->type, effect.definition->method);
    for (const auto& [key, value] : effect.settings->canonical_values()) text += std::format(" {}={}", key, value);
    text += "\n";
  }
  return text;
}

void check_usage_error(const std::function<void()>& action, const std::string& substring) {
  try {
    action();
    FAIL_CHECK("expected an error containing: ", substring);
  } catch (const Error& error) {
    const std::string message = error.what();
    CHECK(error.kind() == ErrorKind::invalid_argument);
    CHECK_MESSAGE(message.find(substring) != std::string::npos, "no '", substring, "' in: ", message);
  }
}

TEST_CASE("a selector holds IDs, ranges and names") {
  const Selector selector = parse_selector(R"(3, 252-255,hero*,a\,b,\7,4294967295,2-sided)");
  REQUIRE(selector.ids.size() == 3);
  CHECK(selector.ids[1].first == 252);
  CHECK(selector.ids[1].last == 255);
  CHECK(selector.ids[2].last == 4294967295);
  REQUIRE(selector.names.size() == 4);
  CHECK_FALSE(selector.names[0].exact());
  CHECK(selector.names[1].exact() == "a,b");
  CHECK(selector.names[2].exact() == "7");
  CHECK(selector.names[3].exact() == "2-sided");
  for (const char* invalid : {"5-3", "4294967296"}) check_usage_error([&] { parse_selector(invalid); }, invalid);
  check_usage_error([] { parse_selector("1,,2"); }, "empty");
}

TEST_CASE("only * and ? are wildcards") {
  CHECK(NamePattern("*").matches(""));
  CHECK(NamePattern("/set/*/leaf?").matches("/set/tree/branch/leaf1"));
  CHECK(NamePattern("a*ab").matches("aaaab"));
  CHECK(NamePattern("caf?").matches("café"));
  CHECK(NamePattern("Cube[1].x").matches("Cube[1].x"));
  CHECK_FALSE(NamePattern("Cube[12]").matches("Cube1"));
  CHECK_FALSE(NamePattern("a.c").matches("abc"));
  CHECK_FALSE(NamePattern("hero").matches("Hero"));
  CHECK_FALSE(NamePattern("hero?").matches("hero"));
  CHECK_FALSE(NamePattern(R"(a\*)").matches("ab"));
}

TEST_CASE("any name can be escaped") {
  const std::vector<std::pair<std::string, std::string>> spellings = {{"12", R"(\12)"},
                                                                      {"1-2", R"(\1-2)"},
                                                                      {" 5", R"(\ 5)"},
                                                                      {"a,b", R"(a\,b)"},
                                                                      {"what?", R"(what\?)"},
                                                                      {"*", R"(\*)"},
                                                                      {R"(back\slash)", R"(back\\slash)"},
                                                                      {" padded ", R"(\ padded\ )"},
                                                                      {"равнина", "равнина"}};
  for (const auto& spelling : spellings) {
    const std::string& name = spelling.first;
    const Selector selector = parse_selector(spelling.second);
    REQUIRE_MESSAGE(selector.names.size() == 1, name);
    CHECK(selector.names[0].exact() == name);
    CHECK(selector.names[0].matches(name));
  }
}

TEST_CASE("the defaults are the documented ones") {
  const std::vector<std::pair<std::string, std::string>> defaults = {
      {"edges", "method=subpixel show=visible color=000000 opacity=1 blend=over width=2 crease-angle=30 bias=0.002"},
      {"edges", "kinds=object,crease,silhouette merge=false shade=0.35 taper=0 wobble=0 seed=0 min-length=0"},
      {"outline", "show=all color=id side=outside width=2 name=outline"},
      {"glow", "show=visible color=id radius=16 strength=2"},
      {"ghost", "show=hidden color=id opacity=0.35 pattern=flat period=8 angle=45"},
      {"edges method=scharr", "clip=0.3 depth-threshold=0.02 normal-threshold=2"},
      {"outline method=smoothstep", "clip=0.3 low=0.001 high=0.01"},
      {"glow method=spiral", "steps=16 spokes=16 twist=0.618 power=1"}};
  for (const auto& [effect, settings] : defaults)
    CHECK(format_canonical(parse_look_arguments(effect)) ==
          format_canonical(parse_look_arguments(effect + " " + settings)));
}

TEST_CASE("colors are sRGB as hex or names, and linear as numbers") {
  const auto color = [](const std::string& text) {
    return resolve_look(parse_look_arguments("edges color=" + text))[0].settings->color.value;
  };
  CHECK(color("#ff8000")[1] == doctest::Approx(0.21586));
  CHECK(color("FF8000") == color("#ff8000"));
  CHECK(color("green") == color("008000"));
  CHECK(color("RebeccaPurple") == color("663399"));
  CHECK(color("0.5,4,0") == Rgb{0.5F, 4, 0});
}

TEST_CASE("effects are numbered, and the last of a repeated key counts") {
  const std::vector<Effect> effects =
      resolve_look(parse_look_arguments("outline width=9 width=3 outline name=rim outline glow"));
  CHECK(effects[0].settings->canonical_values().at("width") == "3");
  CHECK(effects[1].settings->name == "rim");
  CHECK(effects[2].settings->name == "outline2");
  CHECK(effects[3].settings->name == "glow");
}

TEST_CASE("invalid effect arguments are rejected with a suggested fix") {
  const std::vector<std::pair<std::string, std::string>> error_cases = {
      {"edges width=0.2", "0.25 to 200"},
      {"edges width=nan", "0.25 to 200"},
      {"edges width=3px", "0.25 to 200"},
      {"glow radius=1001", "0 to 1000"},
      {"glow method=spiral steps=1.5", "whole"},
      {"glow method=spiral spokes=257", "1 to 256"},
      {"ghost opacity=1.1", "0 to 1"},
      {"edges radius=3", "glow"},
      {"outline method=sum dash=8,4", "method=subpixel"},
      {"edges method=sum", "scharr"},
      {"outline method=sum side=center", "inside"},
      {"outline method=smoothstep low=0.5", "high"},
      {"edges color=gren", "green"},
      {"edges colour=red", "'color'"},
      {"edges palette=red", "palette.SELECTOR"},
      {"width=3", "--set"},
      {"edges width 3", "width=VALUE"},
      {"edges name=a glow name=a", "two effects"}};
  for (const auto& error_case : error_cases)
    check_usage_error([&] { resolve_look(parse_look_arguments(error_case.first)); }, error_case.second);
}

TEST_CASE("--set changes the named effect, or all that have the key") {
  Look look = parse_look_arguments("edges outline name=rim glow");
  for (const char* setting : {"width=5", "rim.width=1", "palette.3=red", "rim.palette.4=blue", "method=spiral"})
    apply_overrides(look, {setting});
  CHECK(format_canonical(look) ==
        format_canonical(
            parse_look_arguments("edges width=5 palette.3=red outline name=rim width=1 palette.3=red palette.4=blue "
                                 "glow palette.3=red method=spiral")));
  check_usage_error([&] { apply_overrides(look, {"rum.width=1"}); }, "rim");
  check_usage_error([&] { apply_overrides(look, {"widht=1"}); }, "'width'");
  check_usage_error([&] { apply_overrides(look, {"period=4"}); }, "none of the effects");
  check_usage_error([&] { apply_overrides(look, {"width"}); }, "KEY=VALUE");
}

TEST_CASE("a look file is equivalent to the command line, with any line ending or byte order mark") {
  const std::vector<std::string> lines = {"[[effect]]",
                                          "type = \"outline\"  # a comment",
                                          "width = 3.5",
                                          "merge = true",
                                          "select = [1, \"252-255\"]",
                                          "color = [0, 0.5, 1]",
                                          R"(palette = { 1 = "#00ff88", "252-255" = "orange" })",
                                          "[[effect]]",
                                          "type = 'edges'",
                                          ""};
  const std::string expected = format_canonical(parse_look_arguments(
      "outline width=3.5 merge=true select=1,252-255 color=0,0.5,1 palette.1=00ff88 palette.252-255=orange edges"));
  CHECK(format_canonical(parse_look_text(join_strings(lines, "\n"), "a.toml").look) == expected);
  CHECK(format_canonical(parse_look_text("\xef\xbb\xbf" + join_strings(lines, "\r\n"), "a.toml").look) == expected);
}

TEST_CASE("an error in a look file is reported with the file and the line") {
  const std::vector<std::pair<std::string, std::string>> error_cases = {
      {"[[effect]]\ntype = 'edges'\n\nwidht = 3\n", "a.toml:4: "},
      {"[[effect]]\ntype = 'edges'\nwidth = 900\n", "a.toml:3: "},
      {"[[effect]]\ntype = 'edgs'\n", "a.toml:2: "},
      {"[[effect]]\ntype = edges\n", "a.toml:2: "},
      {"\n[[effect]]\nwidth = 3\n", "a.toml:2: "},
      {"\n\n[effect]\ntype = 'edges'\n", "a.toml:3: "},
      {"[[effect]]\ntype = 'edges'\n[effect.palette]\n1 = 'rde'\n", "a.toml:4: "},
      {"", "a.toml:1: "}};
  for (const auto& error_case : error_cases)
    check_usage_error([&] { resolve_look(parse_look_text(error_case.first, "a.toml").look); }, error_case.second);
}

TEST_CASE("the engine looks expand to the shader methods") {
  const std::string palette =
      " palette.252=0,1,0.037 palette.253=0,0.559,0.77 palette.254=0.815,0.037,0 palette.255=0.825,0.825,0.825";
  const std::vector<std::pair<std::string, std::string>> looks = {
      {"engine-occluded", "outline method=sum side=inside merge=true width=1 show=hidden"},
      {"engine-stencil",
       "ghost method=mask opacity=0.05" + palette + " outline method=sum merge=true width=2" + palette},
      {"engine-soft", "glow method=spiral steps=4 spokes=8 twist=0.62 merge=true" + palette +
                          " outline method=sum merge=true show=visible" + palette},
      {"engine-scharr", "edges method=scharr"},
      {"engine-ghost", "outline method=smoothstep ghost method=mask"}};
  for (const auto& [name, arguments] : looks)
    CHECK(format_canonical(read_look(name).look) == format_canonical(parse_look_arguments(arguments)));
}

TEST_CASE("every built-in look is listed, draws, and prints as a file that draws the same") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_part_with_custom_passes()});
  const std::string list = sandbox.run_exrink("looks").out;
  for (const BuiltInLook& look : get_built_in_looks()) {
    const std::string name(look.name);
    INFO(name);
    CHECK(list.find(look.summary()) != std::string::npos);
    sandbox.write("mine.toml", sandbox.run_exrink("looks " + name).out);
    const Part ink = draw_exr(sandbox, "in.exr --lines-only --look " + name);
    CHECK(count_inked_pixels(ink) > 0);
    CHECK(find_first_mismatch(draw_exr(sandbox, "in.exr --lines-only --look mine.toml"), ink) == "");
  }
  check_draw_fails(sandbox, "in.exr --look ton", 2, {"'toon'"});
  check_draw_fails(sandbox, "in.exr --look absent.toml", 2, {"absent.toml"});
}

TEST_CASE("options change the look as the same keys would") {
  const Sandbox sandbox;
  write_exr(sandbox.path("in.exr"), {make_default_part()});
  const auto check_same = [&](const std::string& options, const std::string& arguments) {
    const Part expected = draw_exr(sandbox, "in.exr " + arguments);
    CHECK_MESSAGE(find_first_mismatch(draw_exr(sandbox, "in.exr " + options), expected) == "", options);
  };
  check_same("", "edges");
  check_same("--set width=4", "edges width=4");
  check_same("outline --look engine-scharr color=red --set edges.width=4 width=1",
             "edges method=scharr width=4 outline color=red width=1");
  check_same(
      "--reference-height 20 edges width=1.5 widths.3=2 dash=4,2 glow radius=3 outline method=sum ghost show=visible "
      "pattern=hatch period=3",
      "edges width=3 widths.3=4 dash=8,4 glow radius=6 outline method=sum width=4 ghost show=visible pattern=hatch "
      "period=6");
  const std::string fill = "ghost method=mask show=visible ";
  check_same(fill + "palette.3=red palette.1-9=lime palette.0-99=blue", fill + "palette.3=red palette.7=lime");
  check_same(fill + "palette.0-99=blue palette.1-9=lime palette.3=red", fill + "palette.3=red palette.7=lime");
}

}  // namespace
}  // namespace exrink::test
