#include "metrics/shift_evidence.h"

#include "image/float_rows.h"
#include "simd/table.h"

namespace exrink {

void ShiftEvidence::add(const ShiftEvidence& other) {
  product += other.product;
  square += other.square;
  weight += other.weight;
}

ShiftAccumulator::ShiftAccumulator(const kernel::Table& kernels, const Box& box, size_t channel)
    : kernels_(kernels), box_(box), channel_(channel) {
  for (auto* rows : {&current_, &previous_, &products_, &weights_}) rows->fill(Row(box.width() + kRowSlack));
}

void ShiftAccumulator::add_row(const PairRows& rows, int y, bool is_last) {
  constexpr int kBlockSide = 4;
  std::swap(current_, previous_);
  read_floats(kernels_, *rows.channels()[channel_].golden, box_, y, current_[0].data());
  read_floats(kernels_, *rows.channels()[channel_].test, box_, y, current_[1].data());
  const auto& [golden, test] = current_;
  kernels_.accumulate_shift({{&golden[1], &test[1]},
                             {golden.data(), test.data()},
                             box_.width() - 1,
                             products_[0].data(),
                             weights_[0].data()});
  if (row_count_ > 0)
    kernels_.accumulate_shift({{golden.data(), test.data()},
                               {previous_[0].data(), previous_[1].data()},
                               box_.width(),
                               products_[1].data(),
                               weights_[1].data()});
  if (++row_count_ % kBlockSide != 0 && !is_last) return;
  for (size_t axis = 0; axis < 2; ++axis) {
    for (int x = 0; x < box_.width(); x += kBlockSide) {
      const auto sum = [&](const Row& row) { return double{(row[x] + row[x + 1]) + (row[x + 2] + row[x + 3])}; };
      const double product = sum(products_[axis]);
      axes[axis].add({product, product * product, sum(weights_[axis])});
    }
    std::ranges::fill(products_[axis], 0.0F);
    std::ranges::fill(weights_[axis], 0.0F);
  }
}

}  // namespace exrink
