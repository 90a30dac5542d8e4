// Patterns that follow the surface, and decisions that fade.

#include <array>
#include <cmath>
#include <format>
#include <numbers>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include "support/shape_checks.h"

namespace exrink::test {
namespace {

using namespace shapes;

constexpr int kWidth = 256;
constexpr int kHeight = 160;

/// A rotated rectangle whose center is `shift` pixels to the right, with its positions in the layer `layer`.
Part render_shifted(int shift, const std::string& layer, double length = 110) {
  const Scene scene = make_rectangle(80 + shift, 80, length, 70, 17);
  Part frame = render(kWidth, kHeight, scene);
  for (const auto& [axis, name] : std::views::enumerate(std::string_view("RGB"))) {
    frame.add(layer + "." + name, [&](int x, int y) {
      const std::array position = {(x - shift) * 0.01, y * 0.01, 0.3};
      return scene(x + 0.5, y + 0.5).id == 0 ? 0 : static_cast<float>(position[axis]);
    });
  }
  return frame;
}

/// Returns the difference between `moved` and `ink` moved by `shift` pixels, relative to the ink, in the first
/// `column_count` columns of `ink`.
double measure_difference(const Part& ink, const Part& moved, int shift, int column_count = kWidth) {
  double difference = 0;
  double sum = 0;
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < column_count; ++x) {
      difference += std::abs(ink.at("A", x, y) - moved.at("A", x + shift, y));
      sum += ink.at("A", x, y);
    }
  }
  return difference / sum;
}

TEST_CASE_FIXTURE(DrawFixture, "wobble moves with rest or world positions, and otherwise stays on the screen") {
  for (const std::string layer : {"Pref", "rest", "P", "Position", "other"}) {
    INFO(layer);
    write_input(render_shifted(0, layer));
    const Part ink = draw_ink("edges wobble=3");
    CHECK(measure_difference(ink, draw_ink("edges"), 0) > 0.6);
    CHECK(measure_difference(ink, draw_ink("edges wobble=3 seed=1"), 0) > 0.6);
    write_input(render_shifted(48, layer));
    const double difference = measure_difference(ink, draw_ink("edges wobble=3"), 48);
    CHECK((layer == "other" ? difference > 0.5 : difference < 0.01));
  }
}

TEST_CASE_FIXTURE(DrawFixture, "wobble stays within its amplitude") {
  write_input(render_shifted(0, "Pref"));
  const Part bound = draw_ink("edges width=9");
  const Part ink = draw_ink("edges wobble=3 width=1");
  CHECK(find_max_alpha_error(ink, [&](double x, double y) {
          return bound.at("A", static_cast<int>(x), static_cast<int>(y)) > 0.9 ? NAN : 0;
        }) == 0);
}

TEST_CASE_FIXTURE(DrawFixture, "anchored dashes stay where they are while another part of the curve changes") {
  const auto render_cut = [](double end) {
    Part frame = render_shifted(0, "Pref", 600);
    const Part cut = render(kWidth, kHeight, [&](double x, double y) {
      return x < end ? make_rectangle(80, 80, 600, 70, 17)(x, y) : Hit{};
    });
    for (const auto& [name, channel] : cut.channels) frame.channels[name] = channel;
    return frame;
  };
  write_input(render_cut(200));
  const Part anchored = draw_ink("edges dash=8,6");
  const Part unanchored = draw_ink("edges dash=8,6 --pref none");
  CHECK(sum_alpha(anchored) == approx_relative(sum_alpha(draw_ink("edges")) * 8 / 14, 0.06));
  write_input(render_cut(207));
  CHECK(measure_difference(anchored, draw_ink("edges dash=8,6"), 0, 140) < 0.06);
  CHECK(measure_difference(unanchored, draw_ink("edges dash=8,6 --pref none"), 0, 140) > 0.5);
}

TEST_CASE_FIXTURE(DrawFixture, "anchored dashes on a straight edge are regular") {
  const Scene scene = StraightEdge{0, 16, 0}.make_scene();
  Part frame = render(1024, 32, scene);
  frame.add("Pref.R", [](int x, int) { return static_cast<float>(x) * 0.013F; });
  frame.add("Pref.G", [](int, int y) { return static_cast<float>(y) * 0.013F; }).add("Pref.B", [](int, int) {
    return 0.0F;
  });
  write_input(frame);
  const Part ink = draw_ink("edges dash=8,6");
  std::vector<double> lengths = {0};
  for (int x = 0; x < 1024; ++x) {
    lengths.back() += ink.at("A", x, 16);
    if (ink.at("A", x, 16) == 0 && lengths.back() > 0) lengths.push_back(0);
  }
  REQUIRE(lengths.size() > 60);
  double total_error = 0;
  for (const double length : std::span(lengths).subspan(1, lengths.size() - 3)) {
    CHECK((length > 6.3 && length < 10.8));
    total_error += std::abs(length - 8);
  }
  CHECK(total_error / static_cast<double>(lengths.size()) < 0.7);
}

TEST_CASE_FIXTURE(DrawFixture, "a curve fades out around min-length") {
  write_input(render(64, 64, make_sphere(32, 32, 50 / std::numbers::pi)));
  const double full = sum_alpha(draw_ink("edges"));
  for (const auto& [min_length, fraction] : {std::pair(80, 1.0), {93, 0.69}, {100, 0.5}, {110, 0.27}, {130, 0.0}})
    CHECK(std::abs(sum_alpha(draw_ink(std::format("edges min-length={}", min_length))) / full - fraction) < 0.05);
}

TEST_CASE_FIXTURE(DrawFixture, "a line is hardly tapered where only its owner changes") {
  write_input(
      render(128, 64, combine_scenes({make_rectangle(0, 64, 128, 64, 0, 1), make_rectangle(128, 64, 128, 64, 0, 2)})));
  const Part ink = draw_ink("edges width=4 taper=16");
  CHECK(ink.at("A", 58, 30) > 0.7);
  CHECK(ink.at("A", 69, 30) > 0.7);
  CHECK(ink.at("A", 2, 30) < 0.05);
}

}  // namespace

}  // namespace exrink::test
