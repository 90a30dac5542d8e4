// The five exact methods against their formulas, on seeded random scenes.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <format>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "cli/effect_words.h"
#include "effects/resolve_look.h"
#include "simd/dispatch.h"
#include "support/draw_checks.h"
#include "support/reference_formulas.h"

namespace exrink::test {
namespace {

const std::array<std::string, 4> kRgba = {"R", "G", "B", "A"};
const std::array<std::string, 5> kMethods = {"outline method=sum", "edges method=scharr", "outline method=smoothstep",
                                             "glow method=spiral", "ghost method=mask"};

/// Generates the same numbers with every standard library, which the standard distributions do not guarantee.
class RandomGenerator {
 public:
  explicit RandomGenerator(unsigned seed) : engine_(seed) {}

  int next_int(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
  float next_float(float minimum, float maximum) {
    return minimum + (maximum - minimum) * static_cast<float>(next_int(10007)) / 10007;
  }
  template <class T>
  T choose(std::initializer_list<T> choices) {
    return choices.begin()[next_int(static_cast<int>(choices.size()))];
  }
  /// " KEY=VALUE" with one of the values, or nothing, which leaves the default.
  std::string choose_key(const char* name, std::initializer_list<const char*> values) {
    return next_int(2) == 0 ? "" : std::format(" {}={}", name, choose(values));
  }
  Box choose_box(const Box& box) {
    const int x0 = box.x0 + next_int(box.width());
    const int y0 = box.y0 + next_int(box.height());
    return {x0, y0, x0 + 1 + next_int(box.x1 - x0), y0 + 1 + next_int(box.y1 - y0)};
  }

 private:
  std::mt19937 engine_;
};

/// A sloping ellipse or rectangle.
struct RandomShape {
  Box box;
  bool is_ellipse;
  uint32_t id;
  float depth;
  float slope;
  std::array<float, 3> normal;

  [[nodiscard]] bool contains(int x, int y) const {
    const double u = (2.0 * x + 1 - box.x0 - box.x1) / box.width();
    const double v = (2.0 * y + 1 - box.y0 - box.y1) / box.height();
    return box.contains(x, y) && (!is_ellipse || u * u + v * v <= 1);
  }
};

Part make_random_passes(RandomGenerator& generator, const Box& data, const Box& display, const std::string& prefix) {
  const bool uint_ids = generator.next_int(2) == 0;
  const float background = generator.choose({0.0F, 1e10F, 65504.0F, INFINITY});
  std::vector<RandomShape> shapes;
  for (int count = 4 + generator.next_int(9); count > 0; --count) {
    shapes.push_back({generator.choose_box(data),
                      generator.next_int(2) == 0,
                      generator.choose({0U, 1U, 2U, 3U, 4U, 252U, 255U, uint_ids ? 4000000000U : 70000U}),
                      generator.choose({2.0F, 5.0F, 5.0F, 5.005F, 5.3F, 11.0F, 40.0F}),
                      generator.choose({0.0F, 0.0F, 0.013F, 0.21F}),
                      {generator.next_float(-1, 1), generator.next_float(-1, 1), generator.next_float(-2, 2)}});
  }
  Part part(data, display);
  const auto add = [&](const std::string& name, float empty, const auto& value, Imf::PixelType type) {
    const auto get_value = [&](int x, int y) {
      const auto shape =
          std::ranges::find_if(shapes, [&](const RandomShape& candidate) { return candidate.contains(x, y); });
      return shape == shapes.end() ? empty : value(*shape, x - shape->box.x0 + y - shape->box.y0);
    };
    part.add(prefix + name, get_value, type);
  };
  const auto depth = [](const RandomShape& shape, int along) {
    return shape.depth + shape.slope * static_cast<float>(along);
  };
  const auto id = [&](const RandomShape& shape, int) {
    return uint_ids ? std::bit_cast<float>(shape.id) : static_cast<float>(shape.id);
  };
  add("Depth.Z", background, depth, Imf::FLOAT);
  add("IndexOB.X", 0, id, uint_ids ? Imf::UINT : Imf::FLOAT);
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto normal = [&](const RandomShape& shape, int) { return shape.normal[axis]; };
    add(std::string("Normal.") + "XYZ"[axis], 0, normal, Imf::HALF);
  }
  return part;
}

/// `in.exr`, with parts for the beauty, the scene and the custom passes, and `props.exr`, with other custom passes.
struct RandomFrame {
  Box display;
  Box bounds;
  Part beauty;
  Part scene;
  Part custom;
  Part props;

  RandomFrame(const Sandbox& sandbox, RandomGenerator& generator, int width, int height) {
    const int left = generator.choose({0, 0, -13, 100});
    const int top = generator.choose({0, 0, -21, 7});
    display = {left, top, left + width, top + height};
    const bool each_cropped = generator.next_int(3) == 0;
    const Box shared =
        generator.choose({display, display, display.expanded(5), generator.choose_box(display.expanded(9))});
    const auto window = [&] { return each_cropped ? generator.choose_box(display) : shared; };
    bounds = each_cropped ? display : get_union(display, shared);
    beauty = Part(window(), display);
    const Imf::PixelType type = generator.choose({Imf::HALF, Imf::FLOAT});
    for (const std::string& name : kRgba) {
      beauty.add(name, [&](int, int) { return generator.next_float(0, name == "A" ? 1 : 3); }, type);
    }
    scene = make_random_passes(generator, window(), display, "");
    custom = make_random_passes(generator, window(), display, "Custom.");
    props = make_random_passes(generator, window(), display, "");
    int number = 0;
    for (Part* part : {&beauty, &scene, &custom, &props}) {
      part->header.setName(std::format("subimage{}", number++));
      part->header.compression() =
          generator.choose({Imf::ZIP_COMPRESSION, Imf::ZIPS_COMPRESSION, Imf::PIZ_COMPRESSION});
    }
    write_exr(sandbox.path("in.exr"), {beauty, scene, custom});
    write_exr(sandbox.path("props.exr"), {props});
  }

  [[nodiscard]] formulas::Inputs get_inputs(const EffectSettings& effect) const {
    const bool uses_scene = effect.custom.is_none() || (effect.arguments().type == "edges" &&
                                                        effect.custom.text.empty() && effect.show == Show::visible);
    const formulas::Source custom_source =
        effect.custom.text == "props.exr" ? formulas::Source{&props, ""} : formulas::Source{&custom, "Custom."};
    return {{&scene, ""}, uses_scene ? formulas::Source{&scene, ""} : custom_source, bounds};
  }
};

std::string make_random_effect(RandomGenerator& generator, const std::string& method) {
  std::string arguments = " " + method;
  const auto add = [&](const char* name, std::initializer_list<const char*> values) {
    arguments += generator.choose_key(name, values);
  };
  if (generator.next_int(4) == 0) {
    arguments += " custom=none show=visible";
  } else {
    add("custom", {"Custom", "props.exr"});
    add("show", {"visible", "hidden", "all"});
  }
  add("select", {"1-4", "2,3,252-255", "1,3-4294967295"});
  add("exclude", {"2", "4,255"});
  add("bias", {"0", "0.1"});
  add("color", {"ff8800", "0.1,2.5,0.3", "teal", "id"});
  add("palette.1-255", {"0,0,1"});
  add("palette.3", {"red"});
  add("opacity", {"0.25", "0.8", "1"});
  add("blend", {"over", "add", "multiply"});
  if (!method.starts_with("g")) add("width", {"0.25", "1", "1.5", "3", "4.9", "37", "200"});
  if (method.ends_with("sum")) add("side", {"inside"});
  if (method.ends_with("sum") || method.ends_with("spiral")) add("merge", {"true"});
  if (method.ends_with("scharr") || method.ends_with("smoothstep")) add("clip", {"0.05", "1.7"});
  if (method.ends_with("scharr")) {
    add("kinds", {"silhouette", "crease", "crease,silhouette"});
    add("depth-threshold", {"0.0031", "0.37"});
    add("normal-threshold", {"0.3", "9.1"});
  }
  if (method.ends_with("smoothstep")) {
    add("low", {"0", "0.004"});
    add("high", {"0.03", "0.2"});
  }
  if (method.ends_with("spiral")) {
    add("radius", {"0", "0.4", "2.5", "7", "45", "300"});
    add("strength", {"0.5", "9"});
    add("steps", {"1", "3", "4"});
    add("spokes", {"1", "6", "8"});
    add("twist", {"0", "0.5", "-2.3"});
    add("power", {"0", "-1", "2.5"});
  }
  return arguments;
}

/// Checks the program's image against the formulas', and returns how many pixels have ink.
int check_image(const Sandbox& sandbox, const RandomFrame& frame, const std::string& arguments, bool lines_only) {
  INFO(arguments, " on ", frame.display.width(), "x", frame.display.height(), ", lines only: ", lines_only);
  const Part actual = draw_exr(sandbox, "in.exr --normal-is signed" + arguments + (lines_only ? " --lines-only" : ""));
  const std::vector<Effect> effects = resolve_look(parse_effect_words(split(arguments.substr(1), ' ')));
  std::vector<std::vector<formulas::InkSample>> inks;
  for (const Effect& effect : effects)
    inks.push_back(formulas::compute_ink(formulas::Settings(effect), frame.get_inputs(*effect.settings)));

  const Imf::PixelType type = frame.beauty.channels.at("R").type;
  CHECK(actual.channels.at("R").type == type);
  CHECK(actual.header.displayWindow() == frame.beauty.header.displayWindow());
  if (!lines_only) CHECK(get_union(actual.window(), frame.beauty.window()) == actual.window());

  int inked = 0;
  for (size_t index = 0; index < inks[0].size(); ++index) {
    const int x = frame.bounds.x0 + static_cast<int>(index) % frame.bounds.width();
    const int y = frame.bounds.y0 + static_cast<int>(index) / frame.bounds.width();
    if (!frame.display.contains(x, y) && !actual.window().contains(x, y)) continue;
    std::array<double, 4> pixel{};
    for (size_t c = 0; c < 4 && !lines_only; ++c) pixel[c] = frame.beauty.at(kRgba[c], x, y);
    bool touched = false;
    for (size_t i = 0; i < effects.size(); ++i) {
      formulas::blend_pixel(pixel, inks[i][index], effects[i].settings->opacity,
                            lines_only ? Blend::over : effects[i].settings->blend);
      touched = touched || inks[i][index].coverage > 0;
    }
    inked += touched ? 1 : 0;
    const double tolerance = !touched ? 0 : (type == Imf::HALF ? 6e-4 : 5e-5);
    for (size_t c = 0; c < 4; ++c) {
      const double actual_value = actual.at(kRgba[c], x, y);
      if (std::abs(actual_value - pixel[c]) <= tolerance * std::max(1.0, pixel[c])) continue;
      FAIL_CHECK(std::format("{} at {},{} is {}, not {}", kRgba[c], x, y, actual_value, pixel[c]));
      return inked;
    }
  }
  return inked;
}

TEST_CASE("each exact method equals its formula") {
  const Sandbox sandbox;
  const std::vector<std::pair<int, int>> sizes = {{1, 1},   {1, 70},  {70, 1},   {2, 3},    {17, 16},
                                                  {33, 65}, {64, 48}, {129, 35}, {31, 150}, {261, 19}};
  std::map<std::string, int> inked;
  for (unsigned seed = 0; seed < 4 * sizes.size(); ++seed) {
    CAPTURE(seed);
    RandomGenerator generator(seed);
    const auto [width, height] = sizes[seed % sizes.size()];
    const RandomFrame frame(sandbox, generator, width, height);
    for (const std::string& method : kMethods) {
      const std::string arguments = make_random_effect(generator, method);
      inked[method] += check_image(sandbox, frame, arguments, generator.next_int(4) == 0);
    }
  }
  for (const std::string& method : kMethods) CHECK_MESSAGE(inked[method] > 2000, method);
}

TEST_CASE("effects stack in order, with the same bytes for every instruction set and thread count") {
  const Sandbox sandbox;
  for (unsigned seed = 100; seed < 108; ++seed) {
    CAPTURE(seed);
    RandomGenerator generator(seed);
    const int width = 40 + generator.next_int(100);
    const RandomFrame frame(sandbox, generator, width, 60 + generator.next_int(120));
    std::string arguments;
    for (size_t i = 0; i < kMethods.size(); ++i)
      arguments += make_random_effect(generator, kMethods[(i + seed) % kMethods.size()]);
    check_image(sandbox, frame, arguments, true);
    check_image(sandbox, frame, arguments, false);
    const std::string bytes = sandbox.read("out.exr");
    for (const std::string& simd : list_available_simd()) {
      for (const int threads : {1, 2, 7}) {
        draw_exr(sandbox, std::format("in.exr --normal-is signed --simd {} --threads {}{}", simd, threads, arguments));
        CHECK_MESSAGE((sandbox.read("out.exr") == bytes), simd, " on ", threads, " threads");
      }
    }
  }
}

}  // namespace
}  // namespace exrink::test
