#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <ranges>
#include <set>
#include <stdexcept>
#include <vector>

#include "pipeline/pipeline.h"
#include "support/test_runtime.h"

namespace exrink::test {
namespace {

void do_nothing(int /*band*/) {}

const StageSlot& get_slot(const Schedule& schedule, size_t stage) {
  return *std::ranges::find(schedule.slots, stage, &StageSlot::stage);
}

struct ThreeBuffers {
  BandBuffer<int> a{100};
  BandBuffer<int> b{100};
  BandBuffer<int> c{100};
};

TEST_CASE_FIXTURE(ThreeBuffers, "lags, capacities and padding follow from the borders, in any order of stages") {
  const std::vector<Stage> stages = {{"last", {{&b, {0, 17}}, {&a, {3, 0, 40}}}, {{&c}}, do_nothing},
                                     {"middle", {{&a, {20, 1}}}, {{&b}}, do_nothing},
                                     {"first", {}, {{&a}}, do_nothing}};
  const Schedule schedule = compute_schedule(stages, 4);
  CHECK(schedule.slots[0].stage == 2);
  CHECK(get_slot(schedule, 1).lag == 1);
  CHECK(get_slot(schedule, 0).lag == 3);
  CHECK(get_slot(schedule, 0).step == 2);
  CHECK(schedule.layouts.at(&a).row_capacity == (4 + 3) * kBandRows + 3);
  CHECK(schedule.layouts.at(&a).padding == 40);
  CHECK(schedule.layouts.at(&b).row_capacity == (4 + 2) * kBandRows);
  CHECK(schedule.layouts.at(&c).row_capacity == 4 * kBandRows);
}

TEST_CASE_FIXTURE(ThreeBuffers, "only a stage that reads nothing but its own band shares its producer's step") {
  const auto get_step = [&](Border border, int overhang) {
    const std::vector<Stage> stages = {{"first", {}, {{&a, overhang}}, do_nothing},
                                       {"second", {{&a, border}}, {{&b}}, do_nothing}};
    return get_slot(compute_schedule(stages, 4), 1).step;
  };
  CHECK(get_step({0, 0, 9}, 0) == 0);
  CHECK(get_step({1, 0}, 0) == 1);
  CHECK(get_step({0, 1}, 0) == 1);
  CHECK(get_step({}, 16) == 1);
}

TEST_CASE_FIXTURE(ThreeBuffers, "a whole-frame stage keeps only its own inputs whole") {
  const std::vector<Stage> stages = {{"first", {}, {{&a}}, do_nothing},
                                     {"second", {&a}, {{&b}}, do_nothing},
                                     {"whole", {&b}, {{&c}}, do_nothing, StageOrder::whole_frame},
                                     {"last", {&c}, {}, do_nothing}};
  const Schedule schedule = compute_schedule(stages, 2);
  CHECK(schedule.layouts.at(&a).row_capacity == 2 * kBandRows);
  CHECK(schedule.layouts.at(&b).row_capacity == Schedule::kWholeFrame);
  CHECK(get_slot(schedule, 3).phase == 2);
  CHECK(schedule.late_buffers == std::set<const RowBuffer*>{&b, &c});
}

TEST_CASE_FIXTURE(ThreeBuffers, "a stage cannot write its input, or another stage's output") {
  CHECK_THROWS_AS(compute_schedule(std::vector<Stage>{{"in place", {&a}, {{&a}}, do_nothing}}, 2), std::logic_error);
  CHECK_THROWS_AS(
      compute_schedule(std::vector<Stage>{{"one", {}, {{&a}}, do_nothing}, {"two", {}, {{&a}}, do_nothing}}, 2),
      std::logic_error);
}

TEST_CASE("an access outside the declared border is an error") {
  const auto run = [](int declared, int accessed, bool writes) {
    Pipeline pipeline(get_test_runtime(), {0, 0, 8, 100});
    PlaneBuffer<int>& plane = pipeline.create_plane<int>();
    pipeline.add_stage({"writer", {}, {{&plane}}, do_nothing});
    pipeline.add_stage({"reader", {{&plane, {declared, 0}}}, {}, [&](int band) {
                          static_cast<void>(writes ? plane.mutable_row(band * kBandRows)
                                                   : plane.row(band * kBandRows - accessed));
                        }});
    pipeline.run();
  };
  CHECK_NOTHROW(run(5, 5, false));
  CHECK_THROWS_WITH(run(5, 6, false), doctest::Contains("the stage reader reads row"));
  CHECK_THROWS_WITH(run(5, 0, true), doctest::Contains("the stage reader writes row"));
}

/// A node of a random graph: each row is a hash of the rows at the edges of the borders of two earlier nodes.
struct Node {
  std::array<size_t, 2> inputs;
  std::array<Border, 2> borders;
  bool forwards_odd_bands;  ///< Odd bands are those of the first input.

  [[nodiscard]] bool is_forwarded(int y) const { return forwards_odd_bands && y / kBandRows % 2 == 1; }

  [[nodiscard]] uint32_t compute_row(int y, const std::function<uint32_t(size_t node, int y)>& read) const {
    uint32_t hash = 0;
    for (size_t i = 0; i < 2; ++i)
      hash = (hash * 31 + read(inputs[i], y - borders[i].above)) * 37 + read(inputs[i], y + borders[i].below);
    return hash;
  }
};

std::vector<uint32_t> evaluate_directly(const std::vector<Node>& nodes, int height) {
  std::vector<std::vector<uint32_t>> columns = {std::views::iota(0U, static_cast<uint32_t>(height)) |
                                                std::ranges::to<std::vector>()};
  const auto read = [&](size_t node, int y) { return columns[node][std::clamp(y, 0, height - 1)]; };
  for (const Node& node : nodes) {
    std::vector<uint32_t> column(height);
    for (int y = 0; y < height; ++y)
      column[y] = node.is_forwarded(y) ? read(node.inputs[0], y) : node.compute_row(y, read);
    columns.push_back(column);
  }
  return columns.back();
}

std::vector<uint32_t> evaluate_in_pipeline(const Runtime& runtime, const std::vector<Node>& nodes, int height) {
  Pipeline pipeline(runtime, {0, -7, 1, height - 7});
  std::vector<Plane<uint32_t>> planes = {
      pipeline.add_row_stage<uint32_t>("source", {}, [](int y, uint32_t* row) { *row = y; })};
  const auto read = [&](size_t node, int y) { return *planes[node].row(y); };
  for (const Node& node : nodes) {
    auto& output = pipeline.create_plane<uint32_t>();
    const auto* first = planes[node.inputs[0]].buffer();
    pipeline.add_stage({"node",
                        {{first, node.borders[0]}, {planes[node.inputs[1]], node.borders[1]}},
                        {{.buffer = &output, .forwards = node.forwards_odd_bands ? first : nullptr}},
                        [&, first](int band) {
                          const RowRange rows = pipeline.canvas().get_band_rows(band);
                          if (node.is_forwarded(rows.begin)) return output.forward_rows(*first, rows);
                          for (int y = rows.begin; y < rows.end; ++y)
                            *output.mutable_row(y) = node.compute_row(y, read);
                        }});
    planes.emplace_back(output);
  }
  std::vector<uint32_t> result;
  pipeline.add_stage({"sink",
                      {planes.back()},
                      {},
                      [&](int band) {
                        const RowRange rows = pipeline.canvas().get_band_rows(band);
                        for (int y = rows.begin; y < rows.end; ++y) result.push_back(read(nodes.size(), y));
                      },
                      StageOrder::serial});
  CHECK(pipeline.run());
  return result;
}

TEST_CASE("random stage graphs stream to the result of direct evaluation") {
  const Runtime single_threaded(1, find_kernels());
  const Runtime whole_frame(2, find_kernels(), PipelineMode::whole_frame);
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto random_size = [&] { return random() % 2 == 0 ? 0 : static_cast<int>(random() % 50); };
    std::vector<Node> nodes;
    for (size_t count = 1; count <= 1 + seed % 7; ++count)
      nodes.push_back({{count - 1, random() % count},
                       {{{random_size(), random_size()}, {random_size(), random_size()}}},
                       random() % 3 == 0});
    const int height = 1 + static_cast<int>(random() % 1500);
    for (const Runtime* runtime : {&get_test_runtime(), &single_threaded, &whole_frame})
      CHECK(evaluate_in_pipeline(*runtime, nodes, height) == evaluate_directly(nodes, height));
  }
}

TEST_CASE("a stop request skips the stages that depend on the requesting one") {
  Pipeline pipeline(get_test_runtime(), {0, 0, 1, 1000});
  const Plane<int> plane = pipeline.add_row_stage<int>("source", {}, [&](int y, int* row) {
    *row = y;
    if (y == 5 * kBandRows) pipeline.request_stop();
  });
  int last_band = -1;
  pipeline.add_stage({"sink", {plane}, {}, [&](int band) { last_band = band; }, StageOrder::serial});
  CHECK_FALSE(pipeline.run());
  CHECK(last_band < 5);
}

}  // namespace

}  // namespace exrink::test
