#include "aov/id_decoding.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"

namespace exrink {
namespace {

/// Whether `value` has the magnitude of an ID, unlike most hashes.
bool is_plausible_id(float value) { return value == 0 || (value > 1e-6F && value < 0x1p24F); }

bool is_integer(float value, float tolerance) { return std::abs(value - std::nearbyint(value)) <= tolerance; }

/// Dividing by `scale`, and storing as half, have rounded.
float get_tolerance(float scale) { return scale == 1 ? 0.0F : 0.2F; }

/// Whether the fractions from `first` on lead monotonically from one integer ID to another, as a filter leaves them. A
/// hash in a float fills whole objects instead.
bool starts_ramp(std::span<const float> row, size_t first, float scale) {
  constexpr size_t kWidestFilter = 16;
  const auto is_id = [&](size_t x) {
    return is_plausible_id(row[x]) && is_integer(row[x] * scale, std::max(get_tolerance(scale), 1e-3F));
  };
  if (first == 0 || !is_id(first - 1)) return false;
  const bool rises = row[first] > row[first - 1];
  for (size_t x = first + 1; x < std::min(row.size(), first + kWidestFilter); ++x) {
    if (row[x] == row[x - 1] ? row[x] == row[x - 2] : (row[x] > row[x - 1]) != rises) return false;
    if (is_id(x)) return std::abs(row[x] - row[first - 1]) * scale > 0.5F;
  }
  return false;
}

uint32_t encode_color(const std::array<float, 3>& color) {
  uint32_t id = 0;
  for (const float channel : color) {
    if (!(std::abs(channel) < kMinBackgroundMarker)) return 0;
    // The tolerance is the rounding of half precision.
    if (channel < 0 || channel > 1 || !is_integer(channel * 255, channel * 0.125F))
      return murmur3({reinterpret_cast<const char*>(color.data()), sizeof color}, 0) | 1U << 24U;
    id = id << 8U | static_cast<uint32_t>(std::lround(channel * 255));
  }
  return id;
}

}  // namespace

void BlendCounter::add_counts(int transition_count, int candidate_count, std::span<const uint32_t> blends) {
  constexpr size_t kMaxKept = 256;
  const std::scoped_lock lock(mutex_);
  transition_count_ += transition_count;
  candidate_count_ += candidate_count;
  blend_count_ += std::ssize(blends);
  for (const uint32_t blend : blends) {
    if (smallest_blends_.size() == kMaxKept && blend > *smallest_blends_.rbegin()) continue;
    smallest_blends_.insert(blend);
    if (smallest_blends_.size() > kMaxKept) smallest_blends_.erase(std::prev(smallest_blends_.end()));
  }
}

std::set<uint32_t> BlendCounter::get_significant_blends() const {
  const bool is_significant =
      10 * blend_count_ >= transition_count_ &&
      static_cast<double>(blend_count_) >= min_fraction_ * static_cast<double>(candidate_count_);
  return is_significant ? smallest_blends_ : std::set<uint32_t>{};
}

bool is_float_blend(std::span<const uint32_t> row, int x, float scale) {
  constexpr int64_t kFourOctaves = int64_t{4} << 23U;
  const auto is_close = [&](int neighbor) { return std::abs(int64_t{row[x]} - row[neighbor]) < kFourOctaves; };
  const float value = std::bit_cast<float>(row[x]) * scale;
  return (is_close(x - 1) || is_close(x + 1)) && std::isnormal(value) &&
         !(std::abs(value) < 0x1p24F && is_integer(value, get_tolerance(scale)));
}

bool is_interpolated(std::span<const float> row, int x) {
  const float before = row[x] - row[x - 1];
  const float after = row[x + 1] - row[x];
  return (before > 0) == (after > 0) || std::min(std::abs(before), std::abs(after)) < 0.01F * std::abs(row[x]);
}

IdRowKind decode_ids(const kernel::Table& kernels, std::span<const float> stored, float scale, uint32_t* ids) {
  const auto count = static_cast<int>(stored.size());
  IdRowKind kind = IdRowKind::plain;
  for (int x = 0, end = 0; x < count; x = end) {
    end = kernels.find_run_end(reinterpret_cast<const uint32_t*>(stored.data()), x, count);
    const float value = stored[x] * scale;
    auto id = std::bit_cast<uint32_t>(stored[x]);
    if (is_background_id(stored[x])) {
      id = 0;
    } else if (std::isnormal(stored[x]) && value >= -0x1p31F && value < 0x1p32F &&
               is_integer(value, get_tolerance(scale))) {
      id = static_cast<uint32_t>(static_cast<int64_t>(std::nearbyint(value)));
    } else if (is_plausible_id(value)) {
      if (starts_ramp(stored, x, scale)) return IdRowKind::filtered;
      if (scale == 1 && value < 1 && is_integer(value * 255, 0.2F)) kind = IdRowKind::divided_by_255;
    }
    std::fill(ids + x, ids + end, id);
  }
  return kind;
}

void decode_color_ids(const std::array<const float*, 3>& rgb, int width, uint32_t* ids) {
  std::array<float, 3> previous{};
  for (int x = 0; x < width; ++x) {
    const std::array color = {rgb[0][x], rgb[1][x], rgb[2][x]};
    ids[x] = x > 0 && color == previous ? ids[x - 1] : encode_color(color);
    previous = color;
  }
}

bool is_color_blend(const std::array<const float*, 3>& rgb, int x) {
  return std::ranges::all_of(rgb,
                             [x](const float* row) { return (row[x] - row[x - 1]) * (row[x + 1] - row[x]) >= 0; }) &&
         std::ranges::any_of(rgb, [x](const float* row) { return row[x] != row[x - 1] && row[x] != row[x + 1]; });
}

}  // namespace exrink
