// The part of `PassPlanes` that makes planes of motion.

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include "aov/pass_planes.h"
#include "base/text.h"

namespace exrink {
namespace {

/// Cycles writes this where it has no vector.
constexpr float kUndefinedMotion = 10000;

/// Scales one row of vectors. Zeroes those that are NaN or at least `limit` long, and returns their number.
int scale_vectors(std::array<const float*, 2> stored, std::array<float, 2> scale, float limit,
                  std::array<std::span<float>, 2> scaled) {
  int invalid_count = 0;
  for (size_t x = 0; x < scaled[0].size(); ++x) {
    const float right = stored[0][x] * scale[0];
    const float down = stored[1][x] * scale[1];
    const bool is_valid = right * right + down * down < limit * limit;
    scaled[0][x] = is_valid ? right : 0;
    scaled[1][x] = is_valid ? down : 0;
    invalid_count += is_valid ? 0 : 1;
  }
  return invalid_count;
}

}  // namespace

MotionPlanes PassPlanes::request_motion(const Pass& pass) {
  MotionPlanes& planes = motion_[pass.channels[0]];
  if (planes[0]) return planes;
  // Cycles stores the previous position minus the current, and the current minus the next, with y up.
  const std::array<float, 2> scale =
      options_.motion_scale.value_or(std::array<float, 2>{pass.is_cycles_motion() ? -1.0F : 1.0F, 1});
  const Box& display = pass.channels[0].part_info().display_window;
  const float limit = std::min(kUndefinedMotion, 4 * static_cast<float>(display.width() + display.height()));
  const float reduction = 1 / static_cast<float>(store_.get_scale(pass.channels[0]));
  const auto invalid_counts = std::make_shared<std::array<std::atomic<int64_t>, 2>>();
  for (size_t first = 0; first < pass.channels.size(); first += 2) {
    const std::array stored = {&request_channel(pass.channels[first]), &request_channel(pass.channels[first + 1])};
    const std::array outputs = {&pipeline_.create_plane<float>(), &pipeline_.create_plane<float>()};
    const auto run = [=, this, width = static_cast<size_t>(pipeline_.canvas().width)](int band) {
      const RowRange rows = pipeline_.canvas().get_band_rows(band);
      for (int y = rows.begin; y < rows.end; ++y) {
        (*invalid_counts)[first / 2] +=
            scale_vectors({read_floats(*stored[0], y, 0), read_floats(*stored[1], y, 1)},
                          {scale[0] * reduction, scale[1] * reduction}, limit * reduction,
                          {std::span(outputs[0]->mutable_row(y), width), std::span(outputs[1]->mutable_row(y), width)});
        for (PlaneBuffer<float>* output : outputs) output->pad_row(y);
      }
    };
    pipeline_.add_stage({kStageName, {stored[0], stored[1]}, {{outputs[0]}, {outputs[1]}}, run});
    // A pass with one vector has it for both halves of the exposure.
    for (size_t index = first; index < planes.size(); ++index) planes[index] = *outputs[index % 2];
  }
  final_checks_.emplace_back([=, this] {
    const int64_t invalid_count = std::max((*invalid_counts)[0].load(), (*invalid_counts)[1].load());
    if (invalid_count == 0) return;
    warnings_.emplace_back(format_message(
        "{}: the motion pass {} is NaN, infinite or over {} pixels long in {}, where it was ignored. Check the render, "
        "and `motion_scale`.",
        quote(pass.channels[0].path()), quote(pass.name), limit, format_count(invalid_count, "pixel")));
  });
  return planes;
}

}  // namespace exrink
