// Draws the edges of two discs from a depth buffer in memory, and prints the ink as text.

#include <exrink/render.h>

#include <cmath>
#include <mdspan>
#include <print>
#include <vector>

int main() {
  constexpr int kWidth = 48;
  constexpr int kHeight = 32;

  std::vector<float> depth_values(size_t{kWidth} * kHeight);  // 0 is background.
  const std::mdspan depth(depth_values.data(), kHeight, kWidth);
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      if (std::hypot(x - 30, y - 16) < 13) depth[y, x] = 9;
      if (std::hypot(x - 15, y - 16) < 10) depth[y, x] = 5;
    }
  }
  const exrink::FrameView frame{.layers = {{"depth", {depth_values.data(), kWidth, kHeight}}}};

  std::vector<float> ink_values(depth_values.size() * 4);
  const exrink::Look look = {{"edges", {{"width", "1.5"}, {"color", "navy"}}}};
  const auto report = exrink::Context::create()
                          .and_then([&](const exrink::Context& context) {
                            return exrink::Renderer::create(context, look, {.lines_only = true});
                          })
                          .and_then([&](const exrink::Renderer& renderer) {
                            return renderer.draw_image(frame, {ink_values.data(), kWidth, kHeight, 4});
                          });
  if (!report) {
    std::println(stderr, "{}", report.error().what());
    return 1;
  }

  const std::mdspan ink(ink_values.data(), kHeight, kWidth, 4);
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) std::print("{}", ink[y, x, 3] > 0.5F ? "##" : "  ");
    std::println();
  }
}
