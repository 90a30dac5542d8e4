// The input is used as a path with a frame placeholder, as a shard and as a value of --frames.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "batch/sequence.h"
#include "target.h"

void exrink::fuzz::run_input(std::string_view input) {
  const FramePattern pattern{std::string(input)};
  require((pattern.format_path(1) != pattern.format_path(-2)) == pattern.is_sequence(),
          "only a sequence has a path for each frame");

  if (input.contains('/')) {
    require(select_shard({1, 2, 3, 4, 5}, input).size() <= 5, "a shard has no more frames than its sequence");
    return;
  }
  std::vector<int> frames = parse_frames(input);
  require(!frames.empty(), "an accepted value names a frame");
  const std::vector<int> parsed = parse_frames(format_frames(frames));
  std::ranges::sort(frames);
  require(parsed == frames, "format_frames and parse_frames round-trip");
}
