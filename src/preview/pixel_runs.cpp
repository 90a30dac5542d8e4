#include "preview/pixel_runs.h"
#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace exrink {

void append_changed_runs(std::span<const uint32_t> previous, std::span<const uint32_t> pixels, std::string& bytes) {
  const auto append_words = [&](std::span<const uint32_t> words) {
    bytes.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  };
  const auto append_run = [&](size_t first, size_t end) {
    append_words(std::array{static_cast<uint32_t>(first), static_cast<uint32_t>(end - first)});
    append_words(pixels.subspan(first, end - first));
  };
  if (previous.size() != pixels.size()) return append_run(0, pixels.size());
  constexpr size_t kStep = 4;
  const size_t end = pixels.size() / kStep * kStep;
  const auto is_changed = [&](size_t index) {
    return std::memcmp(&previous[index], &pixels[index], kStep * sizeof(uint32_t)) != 0;
  };
  for (size_t index = 0; index < end; index += kStep) {
    const size_t first = index;
    while (index < end && is_changed(index)) index += kStep;
    if (index > first) append_run(first, index);
  }
  if (end < pixels.size()) append_run(end, pixels.size());
}

}  // namespace exrink
