#pragma once

#include "aov/pass.h"
#include "simd/table.h"

namespace exrink {

/// Converts the stored values of a depth pass.
class DepthDecoder {
 public:
  DepthDecoder(const Pass& pass, const PassOptions& options);

  /// Writes the distance, infinite for background, and its inverse; either may be null. Returns whether a value was 0.
  bool decode_row(const float* stored, int count, float* depth, float* inverse_depth) const;

  /// Returns a model with the errors that the pass's type and codec imply.
  [[nodiscard]] kernel::DepthModel describe_storage() const;

 private:
  [[nodiscard]] bool is_flipped() const {
    return encoding_ == DepthEncoding::white_near || encoding_ == DepthEncoding::window;
  }
  [[nodiscard]] bool is_inverse() const {
    return encoding_ == DepthEncoding::inverse || encoding_ == DepthEncoding::window;
  }

  ChannelRef channel_;
  DepthEncoding encoding_;
  float far_;
  float scale_;  ///< Of a flipped value.
};

}  // namespace exrink
