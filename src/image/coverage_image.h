#pragma once

#include <vector>
namespace exrink {

/// A small image of ink coverage, from 0 to 1, row by row.
struct CoverageImage {
  int width = 0;
  int height = 0;
  std::vector<float> values;
};

}  // namespace exrink
