#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "image/color.h"
#include "image/point.h"

namespace exrink {

/// A straight or cubic Bezier segment, from where the one before ended.
struct PathSegment {
  Point end;
  std::optional<std::array<Point, 2>> handles;
};

/// A stroked path. The top left corner of the display window is (0, 0).
struct VectorPath {
  Point start;
  std::vector<PathSegment> segments;
  bool closed = false;
  float width = 0;
  Rgb color{};
  float opacity = 1;
  std::optional<std::array<float, 2>> dash;
  float dash_offset = 0;
};

struct VectorObject {
  std::string name;
  std::vector<VectorPath> paths;
};

/// One effect's lines.
struct VectorGroup {
  std::string name;
  float opacity = 1;
  std::string blend;  ///< A CSS blend mode, or "".
  std::vector<VectorObject> objects;
};

}  // namespace exrink
