#include "contours/end_matching.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <optional>
#include <random>
#include <ranges>
#include <vector>

#include "strokes/end_grid.h"

namespace exrink::test {
namespace {

using Entries = std::vector<size_t>;

TEST_CASE("polylines with common joints form open sequences and loops") {
  // Polyline 1 runs into the end of 0. 2 closes on itself, and 3 has no joint.
  const std::vector<JointId> joints = {0, 7, 0, 7, 9, 9, 0, 0};
  const PolylineSequences sequences(match_joints(joints));
  REQUIRE(sequences.size() == 3);
  CHECK(Entries(std::from_range, sequences.get_entries(0)) == Entries{0, 3});
  CHECK(Entries(std::from_range, sequences.get_entries(1)) == Entries{4});
  CHECK(Entries(std::from_range, sequences.get_entries(2)) == Entries{6});
  CHECK_FALSE(sequences.is_loop(0));
  CHECK(sequences.is_loop(1));
  CHECK_FALSE(sequences.is_loop(2));
}

TEST_CASE("EndGrid finds every end within its radius") {
  std::mt19937 random(8);
  std::uniform_real_distribution<float> coordinate(-30, 60);
  std::vector<std::optional<Point>> positions(200);
  for (std::optional<Point>& position : positions) {
    if (random() % 8 != 0) position = Point{coordinate(random), coordinate(random)};
  }
  const EndGrid grid(positions);
  int neighbor_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Point query{coordinate(random), coordinate(random)};
    for (const auto [index, position] : std::views::enumerate(positions)) {
      if (position && length(*position - query) > EndGrid::kRadius) continue;
      CHECK(std::ranges::contains(grid.find_near(query), index) == position.has_value());
      neighbor_count += static_cast<int>(position.has_value());
    }
  }
  CHECK(neighbor_count > 100);
}

}  // namespace
}  // namespace exrink::test
