#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "aov/cryptomatte.h"
#include "aov/pass.h"

namespace exrink {

/// The rows that represent a frame, in sixteenths of its height, the likeliest to show objects first.
inline constexpr std::array kSampledSixteenths = {8, 12, 4, 10, 6, 14, 2};

enum class IdEncoding {
  integer,
  divided_by_255,
  color,  ///< Each color of red, green and blue is one object.
};

/// How the stored values of passes are interpreted, by each pass's first channel. A run starts with fixed encodings and
/// verifies them against every pixel; if one is refuted, the run returns the corrected encodings.
struct PassEncodings {
  std::map<ChannelRef, IdEncoding> ids;          ///< Default: `IdEncoding::integer`.
  std::map<ChannelRef, NormalEncoding> normals;  ///< Those that all rows of a pass have shown.
  std::set<ChannelRef> likely_unsigned_normals;  ///< By sampled rows. Any other float pass is presumed to be signed.
  std::set<ChannelRef> nonempty_ids;             ///< ID passes that have an object outside the sampled rows.
  std::map<ChannelRef, Error> defects;           ///< Passes and Cryptomattes whose values make them unusable.

  [[nodiscard]] IdEncoding get_id_encoding(const Pass& pass) const;
  /// Returns why the storage or the values of a pass make it unusable, if they do.
  [[nodiscard]] std::optional<Error> find_defect(const Pass& pass) const;
  [[nodiscard]] std::optional<Error> find_defect(const Cryptomatte& matte) const;
  /// Whether an ID pass is taken to have no object. `PassPlanes::verify_empty_ids` must then check that.
  [[nodiscard]] bool seems_empty(const Pass& pass) const;
};

/// Calls `run` until it returns no correction. Each correction is final, so there are at most a few.
void run_with_verified_encodings(const std::function<std::optional<PassEncodings>(const PassEncodings&)>& run);

/// The evidence that the pixels of a normal pass give for either encoding. It does not depend on their order.
class NormalVotes {
 public:
  explicit NormalVotes(const Pass& pass);

  /// Thread-safe.
  void add_row(const std::array<const float*, 3>& axes, int width);
  /// Whether further rows cannot change the result.
  [[nodiscard]] bool is_final() const { return has_negative_; }
  [[nodiscard]] NormalEncoding get_encoding() const;

 private:
  float min_unsigned_value_;
  std::atomic<bool> has_negative_ = false;
  std::atomic<int64_t> unsigned_lead_ = 0;
};

/// Whether fixed rows of the frame suggest that a normal pass is stored from 0 to 1.
bool seems_unsigned(const Pass& pass);

/// Whether fixed rows of the frame show depth that was filtered against a background of 0.
bool is_depth_filtered_to_zero(const ChannelRef& channel);

}  // namespace exrink
