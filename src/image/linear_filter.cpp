#include "image/linear_filter.h"
#include <array>
#include <cmath>
#include <functional>

namespace exrink {

LinearFilter::LinearFilter(int radius, const std::function<double(int)>& get_weight) {
  for (int offset = -radius; offset <= radius; ++offset) weights_.push_back(static_cast<float>(get_weight(offset)));
}

LinearFilter LinearFilter::normalized() const {
  std::array<double, 2> sums{};
  for (const float weight : weights_) sums[weight < 0 ? 1 : 0] += std::abs(weight);
  return {radius(), [&](int offset) {
            const float weight = weights_[offset + radius()];
            return weight / sums[weight < 0 ? 1 : 0];
          }};
}

LinearFilter make_gaussian_filter(double sigma, int radius) {
  return LinearFilter(radius, [&](int offset) { return std::exp(-offset * offset / (2 * sigma * sigma)); })
      .normalized();
}

}  // namespace exrink
