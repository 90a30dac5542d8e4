#include "aov/depth_samples.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <ranges>

#include "image/float_rows.h"

namespace exrink {
namespace {

float compute_distance(const std::array<float, 3>& a, const std::array<float, 3>& b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]));
}

float get_quantization(const kernel::DepthModel& model, float inverse_depth) {
  return model.inverse_step + inverse_depth * (model.relative_step + model.depth_step * inverse_depth);
}

}  // namespace

DepthSampler::DepthSampler(const Pass& depth, DepthDecoder decoder, const std::optional<Pass>& normal, bool is_unsigned,
                           float pixel_aspect_ratio)
    : decoder_(std::move(decoder)),
      storage_(decoder_.describe_storage()),
      part_(depth.channels[0].part_info()),
      kernels_(depth.channels[0].file->runtime().kernels()),
      is_unsigned_(is_unsigned),
      pixel_aspect_ratio_(pixel_aspect_ratio),
      stride_(part_.data_window.width() + kRowSlack) {
  std::vector<ChannelRef> channels = {depth.channels[0]};
  // Normals of another size would not line up with the depth.
  if (normal && normal->channels[0].part_info().display_window == part_.display_window)
    channels.append_range(normal->channels | std::views::take(3));
  for (const ChannelRef& channel : channels) {
    BlockReader& reader = readers_.try_emplace({channel.file, channel.part}, channel.file, channel.part).first->second;
    channels_.push_back(&reader.add_channel(channel.channel));
    strip_.emplace_back(kStripRows * stride_);
  }
}

void DepthSampler::load_strip(int first_row, DepthSamples& samples) {
  const Box& window = part_.data_window;
  for (int row = 0; row < kStripRows; ++row) {
    for (BlockReader& reader : readers_ | std::views::values) reader.seek_row(first_row + row);
    for (size_t plane = 0; plane < channels_.size(); ++plane) {
      float* values = &strip_[plane][row * stride_];
      read_floats(kernels_, *channels_[plane], window, first_row + row, values);
      if (plane > 0) {
        kernels_.normalize_values(values, values, window.width(), is_unsigned_ ? 2.0F : 1.0F,
                                  is_unsigned_ ? -1.0F : 0.0F);
        continue;
      }
      constexpr uint32_t kBitsBeyondHalf = 0x1fff;
      samples.fits_half =
          samples.fits_half && std::all_of(values, values + window.width(), [](float value) {
            return (std::bit_cast<uint32_t>(value) & kBitsBeyondHalf) == 0 || !(std::abs(value) < 65504);
          });
      decoder_.decode_row(values, window.width(), nullptr, values);
    }
  }
}

std::optional<SurfaceSample> DepthSampler::sample_surface(int x, int y) const {
  constexpr std::array<std::pair<int, int>, 5> kTaps = {
      {{0, 0}, {-kRadius, 0}, {kRadius, 0}, {0, -kRadius}, {0, kRadius}}};
  std::array<float, 5> depths{};
  for (size_t i = 0; i < kTaps.size(); ++i) depths[i] = get_value(0, x + kTaps[i].first, kTaps[i].second);
  if (std::ranges::contains(depths, 0.0F)) return std::nullopt;
  const float across = depths[2] - depths[1];
  const float down = depths[4] - depths[3];
  const float curvature =
      std::abs(depths[1] + depths[2] - 2 * depths[0]) + std::abs(depths[3] + depths[4] - 2 * depths[0]);
  if (curvature > 0.4F * (std::abs(across) + std::abs(down)) + 3 * get_quantization(storage_, depths[0]))
    return std::nullopt;

  const Box& display = part_.display_window;
  const float lever_x = static_cast<float>(2 * (part_.data_window.x0 + x) + 1 - display.x0 - display.x1) / 2;
  const float lever_y = static_cast<float>(2 * y + 1 - display.y0 - display.y1) / 2;
  SurfaceSample sample{depths[0],
                       {across / (2 * kRadius * pixel_aspect_ratio_), down / (2 * kRadius)},
                       (lever_x * across + lever_y * down) / (2 * kRadius)};
  if (channels_.size() == 1) return sample;
  // The mean over the taps suppresses bump maps.
  for (size_t axis = 0; axis < 3; ++axis) {
    for (int offset = -kRadius; offset <= kRadius; ++offset)
      sample.normal[axis] += get_value(axis + 1, x + offset, 0) + get_value(axis + 1, x, offset);
  }
  const float size = compute_distance(sample.normal, {});
  for (float& axis : sample.normal) axis /= size + 1e-9F;
  return sample;
}

void DepthSampler::sample_jitter(int x, const SurfaceSample& surface, DepthSamples& samples) const {
  const float slope = std::abs(surface.gradient[0]) + std::abs(surface.gradient[1]);
  const float quantization = get_quantization(storage_, surface.inverse_depth);
  if (slope <= quantization) return;
  const float difference =
      get_value(0, x + 2, 0) - get_value(0, x - 1, 0) - 3 * (get_value(0, x + 1, 0) - get_value(0, x, 0));
  samples.jitters.push_back(std::max(std::abs(difference) - 3 * quantization, 0.0F) / slope);
}

bool DepthSampler::has_filter_tail(int x, int dy, int side) const {
  const auto get_depth = [&](int distance) { return get_value(0, (side > 0 ? x + 1 : x) + side * distance, dy); };
  const float step = get_depth(0) - get_depth(-1);
  const float tail = get_depth(1) - get_depth(0);
  // Next to the background, the filter mixes in a depth of 0 or a huge one, so the tail may have either sign.
  if (get_depth(-1) == 0) return get_depth(1) > 0 && std::abs(tail) > 0.1F * get_depth(0);
  if (get_depth(0) < 0.01F * get_depth(-1)) return tail < -0.5F * get_depth(0);
  return (step > 0 ? tail : -tail) > 0.05F * std::abs(step) + 4 * std::abs(get_depth(2) - get_depth(1));
}

void DepthSampler::count_steps(int dy, DepthSamples& samples) const {
  constexpr float kMinStep = 0.03F;  // A fraction of the depth.
  const auto get_change = [&](int x) { return std::abs(get_value(0, x + 1, dy) - get_value(0, x, dy)); };
  for (int x = 2; x + 3 < part_.data_window.width(); ++x) {
    const float step = get_change(x);
    if (step > kMinStep * std::max(get_value(0, x, dy), get_value(0, x + 1, dy)) && step >= get_change(x - 1) &&
        step > get_change(x + 1))
      ++(has_filter_tail(x, dy, -1) || has_filter_tail(x, dy, 1) ? samples.blurred_step_count
                                                                 : samples.sharp_step_count);
  }
}

void DepthSampler::sample_block(int sixteenths, DepthSamples& samples) {
  constexpr int kMaxStripsPerBlock = 4;
  constexpr int kMaxSpacing = 32;
  const Box& window = part_.data_window;
  const RowRange block = part_.get_block_rows(window.height() * sixteenths / 16 / part_.block_rows);
  const int strip_count = std::clamp(block.size() / kStripRows, 1, kMaxStripsPerBlock);
  for (int strip = 0; strip < strip_count; ++strip) {
    const int first_row = block.begin + strip * (block.size() / strip_count);
    if (first_row + kStripRows > window.y1) return;
    load_strip(first_row, samples);
    for (const int dy : {-kRadius, 0, kRadius}) count_steps(dy, samples);
    int previous_x = -kMaxSpacing;
    for (int x = kRadius; x + kRadius < window.width(); x += 3) {
      const std::optional<SurfaceSample> surface = sample_surface(x, first_row + kRadius);
      // More samples of one plane would add nothing.
      if (!surface || (x - previous_x < kMaxSpacing && channels_.size() > 1 &&
                       compute_distance(surface->normal, samples.surfaces.back().normal) < 0.05F))
        continue;
      previous_x = x;
      samples.surfaces.push_back(*surface);
      sample_jitter(x, *surface, samples);
    }
  }
}

}  // namespace exrink
