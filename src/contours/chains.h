#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "contours/links.h"

namespace exrink {

/// The number of links on each side that the fit of an edgel reads; fewer if it was measured.
inline constexpr int kFitContext = 19;
inline constexpr int kMeasuredFitContext = 11;

/// Identifies the link at which a contour leaves a band or closes. 0 stands for the end of a contour.
using JointId = uint64_t;

/// The part of a contour in one band, as indices into a `ChainBatch`.
struct Chain {
  /// The edgels from `first` up to `end` get a point. The others from `context_first` up to `context_end` serve the
  /// fit.
  int context_first = 0;
  int first = 0;
  int end = 0;
  int context_end = 0;
  std::array<JointId, 2> joints{};  ///< At its first and its last point.
};

/// Chains whose edgels lie end to end in one array, so that a kernel can fit many short ones together.
struct ChainBatch {
  std::vector<Chain> chains;
  std::span<const Edgel* const> edgels;
  std::span<const EdgelLinks* const> links;
};

/// Divides the edgels of `rows` into chains, and calls `visit` for each batch of them. `links` must extend
/// `kFitContext` links beyond the rows.
void for_each_chain_batch(const Runtime& runtime, const EdgeMap& edges, const LinkWindow& links, RowRange rows,
                          const std::function<void(const ChainBatch&)>& visit);

}  // namespace exrink
