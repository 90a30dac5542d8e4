#include "metrics/patches.h"

namespace exrink {

void PatchFinder::add(const PixelRun& run) {
  if (nodes_.empty() || nodes_.back().run.y != run.y) start_row(run.y);
  const size_t added = nodes_.size();
  nodes_.push_back({run, added, run.end - run.begin});
  while (next_above_ < row_begin_ && nodes_[next_above_].run.end < run.begin) ++next_above_;
  for (size_t above = next_above_; above < row_begin_ && nodes_[above].run.begin <= run.end; ++above) {
    const size_t root = root_of(above);
    if (root == added) continue;
    nodes_[root].parent = added;
    nodes_[added].pixels += nodes_[root].pixels;
  }
  if (nodes_[added].pixels > largest_.pixels) largest_ = {nodes_[added].pixels, run.begin, run.y};
}

void PatchFinder::start_row(int y) {
  const bool touches = !nodes_.empty() && nodes_.back().run.y == y - 1;
  const size_t forgotten = touches ? row_begin_ : nodes_.size();
  nodes_.erase(nodes_.begin(), nodes_.begin() + static_cast<ptrdiff_t>(forgotten));
  for (Node& node : nodes_) node.parent -= forgotten;  // Parents come later, so none was forgotten.
  row_begin_ = nodes_.size();
  next_above_ = 0;
}

size_t PatchFinder::root_of(size_t node) {
  while (nodes_[node].parent != node) node = nodes_[node].parent = nodes_[nodes_[node].parent].parent;
  return node;
}

}  // namespace exrink
