#pragma once

#include <cstdint>
#include <vector>

#include "exrink/compare.h"

namespace exrink {

/// Differing pixels side by side, from `begin` up to, but without, `end`.
struct PixelRun {
  int y = 0;
  int begin = 0;
  int end = 0;
};

/// Joins runs into 8-connected patches. It remembers only the patches that reach the latest two rows.
class PatchFinder {
 public:
  /// Takes the runs from the top, and in each row from the left.
  void add(const PixelRun& run);
  [[nodiscard]] const Patch& largest() const { return largest_; }

 private:
  struct Node {
    PixelRun run;
    size_t parent;   ///< A later run of the same patch; the latest is its own parent.
    int64_t pixels;  ///< Of the whole patch, in its latest run.
  };

  void start_row(int y);
  size_t root_of(size_t node);

  std::vector<Node> nodes_;  ///< The row above, then this row.
  size_t row_begin_ = 0;
  size_t next_above_ = 0;
  Patch largest_;
};

}  // namespace exrink
