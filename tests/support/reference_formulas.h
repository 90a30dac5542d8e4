#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "effects/resolve_look.h"
#include "support/exr_image.h"

/// Reference implementations of the exact methods, per pixel and in double precision, as docs/methods.md defines them.
namespace exrink::test::formulas {

/// The keys of any exact method; those that it does not take are 0.
struct Settings {
  explicit Settings(const Effect& effect);

  std::string_view type;
  std::string_view method;
  const EffectSettings& common;
  LineSide side = read_key<LineSide>("side");
  ChoiceSet kinds = {read_key<uint32_t>("kinds")};
  float width = read_key<float>("width");
  float clip = read_key<float>("clip");
  float depth_threshold = read_key<float>("depth-threshold");
  float normal_threshold = read_key<float>("normal-threshold");
  float low = read_key<float>("low");
  float high = read_key<float>("high");
  double radius = read_key<double>("radius");
  float strength = read_key<float>("strength");
  int steps = read_key<int>("steps");
  int spokes = read_key<int>("spokes");
  double twist = read_key<double>("twist");
  double power = read_key<double>("power");

 private:
  template <class T>
  [[nodiscard]] T read_key(const std::string& key) const {
    const auto found = common.canonical_values().find(key);
    const double value = found == common.canonical_values().end() ? 0 : std::stod(found->second);
    if constexpr (std::is_enum_v<T>)
      return static_cast<T>(static_cast<int>(value));
    else
      return static_cast<T>(value);
  }
};

/// The passes `PREFIX` + `Depth.Z`, `Normal.X` to `.Z` and `IndexOB.X` of a part.
struct Source {
  const Part* part = nullptr;
  std::string prefix;
};

struct Inputs {
  Source scene;
  Source objects;  ///< The effect's source: the scene, or custom passes.
  Box bounds;      ///< Coordinates are clamped to it.
};

struct InkSample {
  double coverage = 0;  ///< Before the opacity.
  std::array<double, 3> color{};
};

/// The effect's ink over `inputs.bounds`, row by row.
std::vector<InkSample> compute_ink(const Settings& effect, const Inputs& inputs);

/// Blends `sample` onto an RGBA pixel.
void blend_pixel(std::array<double, 4>& pixel, const InkSample& sample, double opacity, Blend mode);

}  // namespace exrink::test::formulas
