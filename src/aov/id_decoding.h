#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "simd/table.h"

namespace exrink {

/// FLT_MAX, as PXR24 rounds it.
inline constexpr float kMinBackgroundMarker = 0x1.fffep127F;

/// Whether a float ID is 0, or one of the markers that renderers write where there is no object.
inline bool is_background_id(float value) {
  return value == 0 || value == -1 || !(std::abs(value) < kMinBackgroundMarker);
}

/// Counts the pixels of an ID image that look like blends of their neighbors' IDs. A filter or a lossy codec leaves
/// them along most edges, whereas real IDs are unrelated to each other. The totals do not depend on the order of the
/// rows.
class BlendCounter {
 public:
  /// `min_fraction`: how many of the pixels that differ from both neighbors must be blends, where real IDs on thin
  /// objects may look like blends by chance.
  explicit BlendCounter(double min_fraction) : min_fraction_(min_fraction) {}
  /// Adds a row of stored bits. `is_blend(x)` is asked only for a pixel that differs from both neighbors. Thread-safe.
  template <class IsBlend>
  void add_row(const kernel::Table& kernels, std::span<const uint32_t> row, IsBlend is_blend) {
    const auto width = static_cast<int>(row.size());
    std::vector<uint32_t> blends;
    int run_count = 0;
    int candidate_count = 0;
    for (int x = 0, end = 0; x < width; x = end, ++run_count) {
      end = x + 1 < width && row[x + 1] != row[x] ? x + 1 : kernels.find_run_end(row.data(), x, width);
      if (end > x + 1 || x == 0 || end == width) continue;
      ++candidate_count;
      if (is_blend(x)) blends.push_back(row[x]);
    }
    add_counts(run_count - 1, candidate_count, blends);
  }

  /// Returns some of the distinct blended values if blends make up a significant part of all edges; otherwise none.
  [[nodiscard]] std::set<uint32_t> get_significant_blends() const;

  /// So many distinct blends are no coincidence.
  static constexpr size_t kConclusiveCount = 3;

 private:
  void add_counts(int transition_count, int candidate_count, std::span<const uint32_t> blends);

  double min_fraction_;
  std::mutex mutex_;
  int64_t candidate_count_ = 0;
  int64_t transition_count_ = 0;
  int64_t blend_count_ = 0;
  std::set<uint32_t> smallest_blends_;
};

/// Whether the float with the bits `row[x]` is not an integer ID after multiplying by `scale`, and is within a factor
/// of about 16 of a neighbor. Two random hashes are that close with a probability of 2%.
bool is_float_blend(std::span<const uint32_t> row, int x, float scale);

/// Whether `row[x]` lies between its neighbors, as a third of random IDs do, or is within 1% of one, as ringing is.
bool is_interpolated(std::span<const float> row, int x);

enum class IdRowKind { plain, divided_by_255, filtered };

/// Converts a row of stored floats to IDs: an integer, after multiplying by `scale`, by its value; a background marker
/// to 0; and anything else by its bits. Returns what the row suggests of the pass.
IdRowKind decode_ids(const kernel::Table& kernels, std::span<const float> stored, float scale, uint32_t* ids);

/// Converts rows of red, green and blue to IDs: 0xRRGGBB for an 8-bit color, and otherwise a hash. Black is background.
void decode_color_ids(const std::array<const float*, 3>& rgb, int width, uint32_t* ids);

/// Whether each channel of pixel `x` lies between those of its neighbors.
bool is_color_blend(const std::array<const float*, 3>& rgb, int x);

}  // namespace exrink
