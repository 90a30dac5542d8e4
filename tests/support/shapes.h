#pragma once

#include <array>
#include <functional>
#include <vector>

#include <map>
#include "support/exr_image.h"

/// Scenes of shapes whose edges are known exactly. The pixel (x, y) has its center at (x + 0.5, y + 0.5).
namespace exrink::test::shapes {

struct Hit {
  int id = 0;  ///< 0 is the background.
  double depth = 0;
  std::array<double, 3> normal{};
};

using Scene = std::function<Hit(double x, double y)>;

/// A sphere, as an orthographic camera sees it, whose silhouette lies at `depth`.
Scene make_sphere(double x, double y, double radius, int id = 1, double depth = 10);
/// A rectangle that faces the camera, rotated by `degrees` about its center.
Scene make_rectangle(double x, double y, double length, double width, double degrees, int id = 1, double depth = 10);
/// The width of a pixel in `make_extrusion`, in the units of depth.
inline constexpr double kPixelWidth = 0.01;
/// A surface that fills the image at a depth of about 10. It is constant along the direction `degrees` through (x, y).
/// `get_tilt` gives its angle in radians from the signed distance to that line, and `get_height` an added height in
/// pixels.
Scene make_extrusion(double x, double y, double degrees, const std::function<double(double)>& get_tilt,
                     const std::function<double(double)>& get_height = {});
Scene combine_scenes(const std::vector<Scene>& scenes);

enum class Sampling {
  filtered,  ///< As in a path tracer: color and normal are averaged over the pixel, depth and ID are not.
  aliased    ///< As in a game engine: every pass is sampled at the pixel's center.
};

/// `R,G,B,A`, `Z`, `N` and `id`.
Part render(int width, int height, const Scene& scene, Sampling sampling = Sampling::filtered);
/// Adds the depth and ID of another scene as the layer `Custom`.
void add_custom_passes(Part& part, const Scene& scene);

/// Adds two ranks of a Cryptomatte in which the object `id` is named "object" and its number. `get_ranks` gives the IDs
/// that a ray meets, and the weight of each.
void add_cryptomatte(Part& part, const std::function<std::map<int, double>(double x, double y)>& get_ranks);
void add_cryptomatte(Part& part, const Scene& scene);

/// Returns the sum of each pixel's alpha times `weight` at its center.
double sum_weighted_alpha(const Part& ink, const std::function<double(double x, double y)>& weight);
double sum_alpha(const Part& ink);
/// Returns the maximum difference between the alpha and `expected` at pixel centers, skipping those where it is NaN.
double find_max_alpha_error(const Part& ink, const std::function<double(double x, double y)>& expected);

}  // namespace exrink::test::shapes
