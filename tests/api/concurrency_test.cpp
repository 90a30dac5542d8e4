#include <doctest/doctest.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <format>
#include <latch>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "exrink/compare.h"
#include "exrink/render.h"

namespace exrink::test {
namespace {

constexpr int kWidth = 120;
constexpr int kHeight = 400;
constexpr size_t kRendererCount = 8;
constexpr std::array<const char*, kRendererCount> kLooks = {"toon",        "sketch",      "xray",      "glow",
                                                            "hidden-line", "engine-soft", "selection", "technical"};

/// Draws overlapping discs from buffers, and the sample frame from its file. Returns no pixels on a failure.
std::vector<float> draw_frames(const Context& context, size_t index, const std::string& output_path) {
  std::vector<float> depth(size_t{kWidth} * kHeight, 50);
  std::vector<float> custom_depth(depth.size());
  std::vector<uint32_t> ids(depth.size());
  for (int i = 0; i < kWidth * kHeight; ++i) {
    const int y = i / kWidth;
    if (std::hypot(i % kWidth - 70, y % 100 - 50) < 30)
      std::tie(depth[i], custom_depth[i], ids[i]) = std::tuple(9, 9, 1);
    if (std::hypot(i % kWidth - 45, y % 100 - 40) < 25 + static_cast<double>(index)) depth[i] = 5;
  }
  const ImageView id_view{ids.data(), kWidth, kHeight, 1, SampleType::uint32};
  std::vector<float> beauty(depth.size() * 4, 0.5F);
  const FrameView frame{{{"beauty", {beauty.data(), kWidth, kHeight, 4}},
                         {"depth", {depth.data(), kWidth, kHeight}},
                         {"id", id_view},
                         {"custom_depth", {custom_depth.data(), kWidth, kHeight}},
                         {"custom_id", id_view}}};
  std::vector<float> pixels(beauty.size());
  const Renderer renderer = Renderer::create(context, load_look(kLooks[index]).value()).value();
  const bool succeeded = renderer.draw_image(frame, {pixels.data(), kWidth, kHeight, 4}) &&
                         renderer.draw_file(EXRINK_SOURCE_DIR "/samples/courtyard.exr", output_path) &&
                         pixels != beauty;
  return succeeded ? pixels : std::vector<float>{};
}

TEST_CASE("eight concurrent renderers, on shared and separate contexts, match serial rendering") {
  const std::filesystem::path directory =
      std::filesystem::temp_directory_path() / std::format("exrink-concurrency-{}", getpid());
  const auto get_path = [&](const char* kind, size_t index) {
    return (directory / std::format("{}{}.exr", kind, index)).string();
  };
  const Context shared = Context::create({.thread_count = 4}).value();
  std::array<std::vector<float>, kRendererCount> results;
  {
    std::latch start(kRendererCount);
    std::vector<std::jthread> threads;
    for (size_t i = 0; i < kRendererCount; ++i) {
      threads.emplace_back([&, i] {
        const Context context =
            i % 4 != 0 ? shared : Context::create({.thread_count = 2, .simd = i == 0 ? "scalar" : ""}).value();
        start.arrive_and_wait();
        results[i] = draw_frames(context, i, get_path("concurrent", i));
      });
    }
  }
  const Context single = Context::create({.thread_count = 1}).value();
  for (size_t i = 0; i < kRendererCount; ++i) {
    INFO(std::string(kLooks[i]));
    CHECK_FALSE(results[i].empty());
    CHECK((results[i] == draw_frames(single, i, get_path("alone", i))));
    CHECK(compare_files(single, get_path("alone", i), get_path("concurrent", i)).value().is_match());
  }
  std::filesystem::remove_all(directory);
}

}  // namespace

}  // namespace exrink::test
