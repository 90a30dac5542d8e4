#include "support/shapes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <map>
#include <memory>
#include <numbers>
#include <string>
#include "aov/cryptomatte.h"
#include "support/two_boxes.h"

namespace exrink::test::shapes {
namespace {

/// The mean normal over a pixel, and then its coverage.
std::array<double, 4> supersample_pixel(const Scene& scene, int x, int y, int samples_per_axis) {
  std::array<double, 4> mean{};
  const int count = samples_per_axis * samples_per_axis;
  for (int row = 0; row < samples_per_axis; ++row) {
    for (int column = 0; column < samples_per_axis; ++column) {
      // No two samples share a row or a column, so that an axis-aligned edge is resolved as finely as a slanted one.
      const Hit hit = scene(x + (column * samples_per_axis + row + 0.5) / count,
                            y + (row * samples_per_axis + samples_per_axis - column - 0.5) / count);
      for (size_t axis = 0; axis < 3; ++axis) mean[axis] += hit.normal[axis] / count;
      mean[3] += hit.id == 0 ? 0 : 1.0 / count;
    }
  }
  return mean;
}

void add_depth_and_id(Part& part, const std::string& prefix, const Scene& scene) {
  part.add(prefix + "Z", [&](int x, int y) { return static_cast<float>(scene(x + 0.5, y + 0.5).depth); });
  part.add(prefix + "id", [&](int x, int y) { return static_cast<float>(scene(x + 0.5, y + 0.5).id); });
}

void for_each_pixel(const Part& ink, const std::function<void(double x, double y, double alpha)>& visit) {
  const Box window = ink.window();
  for (int y = window.y0; y < window.y1; ++y) {
    for (int x = window.x0; x < window.x1; ++x) visit(x + 0.5, y + 0.5, ink.at("A", x, y));
  }
}

}  // namespace

Scene make_sphere(double x, double y, double radius, int id, double depth) {
  return [=](double point_x, double point_y) {
    const double across = (point_x - x) / radius;
    const double down = (point_y - y) / radius;
    const double square = 1 - across * across - down * down;
    return square > 0 ? Hit{id, depth * (1 - 0.05 * std::sqrt(square)), {across, down, std::sqrt(square)}} : Hit{};
  };
}

Scene make_rectangle(double x, double y, double length, double width, double degrees, int id, double depth) {
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  return [=](double point_x, double point_y) {
    const bool inside = std::abs((point_x - x) * cosine + (point_y - y) * sine) < length / 2 &&
                        std::abs((point_y - y) * cosine - (point_x - x) * sine) < width / 2;
    return inside ? Hit{id, depth, {0, 0, 1}} : Hit{};
  };
}

Scene make_extrusion(double x, double y, double degrees, const std::function<double(double)>& get_tilt,
                     const std::function<double(double)>& get_height) {
  constexpr int kStepsPerPixel = 100;
  constexpr int kExtent = 200;
  auto integral = std::make_shared<std::vector<double>>(1, 0.0);
  for (int step = -kExtent * kStepsPerPixel; step < kExtent * kStepsPerPixel; ++step)
    integral->push_back(integral->back() + std::tan(get_tilt((step + 0.5) / kStepsPerPixel)) / kStepsPerPixel);
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  return [=](double point_x, double point_y) {
    const double distance = (point_y - y) * cosine - (point_x - x) * sine;
    const double position = (distance + kExtent) * kStepsPerPixel;
    const auto index = static_cast<size_t>(position);
    const double descent = std::lerp(integral->at(index), integral->at(index + 1), position - std::floor(position));
    const double height = (*integral)[integral->size() / 2] - descent + (get_height ? get_height(distance) : 0);
    const double tilt = get_tilt(distance);
    return Hit{1, 10 - height * kPixelWidth, {-sine * std::sin(tilt), cosine * std::sin(tilt), std::cos(tilt)}};
  };
}

void add_cryptomatte(Part& part, const std::function<std::map<int, double>(double x, double y)>& get_ranks) {
  constexpr int kSampleCount = 64;
  const Box window = part.window();
  std::vector<std::array<float, 4>> pixels;
  for (int y = window.y0; y < window.y1; ++y) {
    for (int x = window.x0; x < window.x1; ++x) {
      std::map<int, double> coverage;
      for (int i = 0; i < kSampleCount; ++i) {
        for (const auto& [id, weight] :
             get_ranks(x + (i + 0.5) / kSampleCount, y + (i * 27 % kSampleCount + 0.5) / kSampleCount))
          coverage[id] += weight / kSampleCount;
      }
      coverage.erase(0);
      std::array<float, 4>& ranks = pixels.emplace_back();
      for (size_t rank = 0; rank < 4 && !coverage.empty(); rank += 2) {
        const auto best = std::ranges::max_element(coverage, {}, [](const auto& entry) { return entry.second; });
        ranks[rank] = std::bit_cast<float>(hash_cryptomatte_name(std::format("object{}", best->first)));
        ranks[rank + 1] = static_cast<float>(best->second);
        coverage.erase(best);
      }
    }
  }
  for (size_t c = 0; c < 4; ++c)
    part.add(std::string("CryptoObject00.") + "RGBA"[c],
             [&](int x, int y) { return pixels[(y - window.y0) * window.width() + x - window.x0][c]; });
  two_boxes::declare_cryptomatte(part, "3ae39a5", "CryptoObject", "");
}

void add_cryptomatte(Part& part, const Scene& scene) {
  add_cryptomatte(part, [&](double x, double y) { return std::map<int, double>{{scene(x, y).id, 1}}; });
}

Scene combine_scenes(const std::vector<Scene>& scenes) {
  return [=](double x, double y) {
    Hit nearest;
    for (const Scene& scene : scenes) {
      const Hit hit = scene(x, y);
      if (hit.id != 0 && (nearest.id == 0 || hit.depth < nearest.depth)) nearest = hit;
    }
    return nearest;
  };
}

Part render(int width, int height, const Scene& scene, Sampling sampling) {
  std::vector<std::array<double, 4>> means;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      means.push_back(supersample_pixel(scene, x, y, sampling == Sampling::aliased ? 1 : 7));
  }
  const auto mean = [&](size_t index, double gain) {
    return [&, index, gain](int x, int y) { return static_cast<float>(gain * means[y * width + x][index]); };
  };
  Part part(width, height);
  part.add("N.X", mean(0, 1)).add("N.Y", mean(1, 1)).add("N.Z", mean(2, 1));
  part.add("R", mean(3, 0.8)).add("G", mean(3, 0.4)).add("B", mean(3, 0.2)).add("A", mean(3, 1));
  add_depth_and_id(part, "", scene);
  return part;
}

void add_custom_passes(Part& part, const Scene& scene) { add_depth_and_id(part, "Custom.", scene); }

double sum_weighted_alpha(const Part& ink, const std::function<double(double x, double y)>& weight) {
  double sum = 0;
  for_each_pixel(ink, [&](double x, double y, double alpha) { sum += alpha * weight(x, y); });
  return sum;
}

double sum_alpha(const Part& ink) {
  return sum_weighted_alpha(ink, [](double, double) { return 1; });
}

double find_max_alpha_error(const Part& ink, const std::function<double(double x, double y)>& expected) {
  double max_error = 0;
  for_each_pixel(ink, [&](double x, double y, double alpha) {
    max_error = std::fmax(max_error, std::abs(alpha - expected(x, y)));
  });
  return max_error;
}

}  // namespace exrink::test::shapes
