#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "image/row_buffer.h"

namespace exrink {

/// A ring of one value for each band. A slot keeps its previous value, so that vectors keep their capacity.
template <class T>
class BandBuffer final : public RowBuffer {
 public:
  explicit BandBuffer(int band_count) : band_count_(band_count) {}

  void allocate(Arena& /*arena*/, const BufferLayout& layout) override {
    values_.resize(std::min(band_count_, ceil_div(layout.row_capacity, kBandRows)));
    slots_.assign(std::bit_ceil(values_.size()), values_.data());
    index_mask_ = slots_.size() - 1;
  }

  [[nodiscard]] const T& at(int band) const {
    check_access(get_rows(band), Access::read);
    return *slots_[band & index_mask_];
  }

  /// Returns the value of the band that contains row `y`, which is not negative.
  [[nodiscard]] const T& at_row(int y) const {
    check_access({y, y + 1}, Access::read);
    return *slots_[static_cast<size_t>(y) / kBandRows & index_mask_];
  }

  [[nodiscard]] T& mutable_at(int band) {
    check_access(get_rows(band), Access::write);
    const auto size = static_cast<int>(values_.size());
    return *(slots_[band & index_mask_] = &values_[band - floor_div(band, size) * size]);
  }

 private:
  static RowRange get_rows(int band) { return {band * kBandRows, (band + 1) * kBandRows}; }

  std::vector<T*> slots_;
  size_t index_mask_ = 0;
  int band_count_;
  std::vector<T> values_;
};

}  // namespace exrink
