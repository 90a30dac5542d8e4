#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace exrink {

enum class DepthEncoding {
  distance,
  inverse,     ///< 1 / z.
  white_near,  ///< 1 - z / far.
  window,      ///< A raw depth buffer: 0 near, 1 far, affine in 1 / z.
};
enum class NormalEncoding { signed_range, unsigned_range };

/// Selects passes and says how their values are stored. exrink-draw(1) describes each option.
struct PassOptions {
  /// By pass role, such as "depth": a layer, a part, channels, FILE, FILE:LAYER or "none". Other roles are detected.
  std::map<std::string, std::string, std::less<>> sources;
  std::string cryptomatte;
  std::string custom;
  std::string view_layer;
  std::string eye;
  std::optional<float> depth_far;
  DepthEncoding depth_is = DepthEncoding::distance;
  std::optional<NormalEncoding> normal_is;  ///< Default: detected from the values.
  std::optional<float> id_scale;
  /// Converts motion vectors to pixels per frame, x right and y down. Default: Cycles' for its pass, otherwise 1, 1.
  std::optional<std::array<float, 2>> motion_scale;
  std::string input_color_space;  ///< Overrides the beauty's color tags.
};

/// Maps a path in `PassOptions` or in an effect's key to the file of the current frame. Empty: paths are literal.
using PathResolver = std::function<std::string(const std::string& path)>;

}  // namespace exrink
