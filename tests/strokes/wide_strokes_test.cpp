// Wide lines on many small objects, where the rasterizer skips the strokes that cannot show.

#include <doctest/doctest.h>

#include <cmath>
#include <string>

#include "support/shape_checks.h"

namespace exrink::test {
namespace {

/// Squares of 4 pixels in the left third, and one large object to the right of x = 200.
float get_id(int x, int y) {
  if (x >= 200) return 9999;
  const int square = x / 8 + 20 * (y / 8);
  return x < 96 && x % 8 < 4 && y % 8 < 4 ? static_cast<float>(square + 1) : 0;
}

TEST_CASE("wide outlines cover exactly their width, among many small objects") {
  const DrawFixture fixture;
  Part frame(300, 64);
  fixture.write_input(frame.add("id", get_id));
  for (const std::string color : {"red", "id"}) {
    CAPTURE(color);
    CHECK(shapes::find_max_alpha_error(fixture.draw_ink("outline side=inside width=50 color=" + color),
                                       [](double x, double y) {
                                         if (x < 100)
                                           return get_id(static_cast<int>(x), static_cast<int>(y)) > 0 ? 1.0 : NAN;
                                         return x > 200 && x < 250 ? 1.0 : 0.0;
                                       }) < 0.01);
    CHECK(shapes::find_max_alpha_error(fixture.draw_ink("outline width=40 color=" + color), [](double x, double y) {
            if (x < 100) return get_id(static_cast<int>(x), static_cast<int>(y)) > 0 ? NAN : 1.0;
            if (std::abs(x - 132) < 2) return double{NAN};
            return x < 132 || (x > 160 && x < 200) ? 1.0 : 0.0;
          }) < 0.01);
  }
}

}  // namespace
}  // namespace exrink::test
