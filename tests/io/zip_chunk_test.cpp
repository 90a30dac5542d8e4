#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <latch>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "io/zip_chunk.h"
#include "support/test_runtime.h"

namespace exrink::test {
namespace {

/// Packs seeded periodic rows, whose compressed bytes depend on the encoder's initial state.
std::string pack_periodic_rows() {
  const Box box{0, 0, 40, 1};
  Arena arena;
  ChannelRows rows(arena, box, PixelType::half, 1);
  const std::array<const ChannelRows*, 1> channels = {&rows};
  std::mt19937 random(1);
  std::string packed;
  for (size_t period = 6; period < 30; ++period) {
    std::byte* row = rows.mutable_row(0);
    for (size_t i = 0; i < rows.row_bytes(); ++i)
      row[i] = i < period ? static_cast<std::byte>(random()) : row[i - period];
    packed += pack_chunk(get_test_runtime(), box, channels, {});
  }
  return packed;
}

TEST_CASE("a chunk's bytes do not depend on the encoder's memory address") {
  constexpr int kThreads = 100;
  std::vector<std::string> results(kThreads);
  {
    // Concurrent threads each have an encoder at a different address.
    std::latch all_done(kThreads);
    std::vector<std::jthread> threads;
    for (std::string& result : results) {
      threads.emplace_back([&result, &all_done] {
        result = pack_periodic_rows();
        all_done.arrive_and_wait();
      });
    }
  }
  CHECK(std::ranges::count(results, results.front()) == kThreads);
}

}  // namespace
}  // namespace exrink::test
