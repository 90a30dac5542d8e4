#include "contours/chains.h"

#include <algorithm>
#include <tuple>

namespace exrink {
namespace {

/// A batch ends after about this many edgels, so that its samples stay in the cache.
constexpr int kBatchEdgels = 1024;

/// Whether a contour is too short for a line. In sample noise, the remaining grains make small loops and fragments.
bool is_short_contour(std::span<const Edgel* const> chain, const Edgel& seed) {
  if (chain.size() > 2 && !chain[0]->is_in_noise()) return false;
  const auto loop = std::find(chain.begin() + 1, chain.end(), chain[0]);
  if (std::any_of(chain.begin(), loop, [](const Edgel* edgel) { return !edgel->is_in_noise(); }))
    return chain.size() <= (seed.is_between_objects() || seed.is_silhouette() ? 1U : 2U);
  return loop - chain.begin() < (loop == chain.end() ? kFitContext : 2 * kFitContext);
}

/// It is reused, so that its vectors keep their capacity.
class ChainCollector {
 public:
  void collect_batches(const EdgeMap& edges, const LinkWindow& links, RowRange rows,
                       const std::function<void(const ChainBatch&)>& visit) {
    links_ = &links;
    rows_ = rows;
    first_list_ = Port::get_list_index(rows.begin, false);
    const auto& band = edges.at_row(rows.begin);
    list_count_ = 2 * static_cast<uint32_t>(rows.size());
    for (uint32_t list = 0; list < list_count_; ++list)
      first_indices_[list + 1] = first_indices_[list] + band[list / 2][list % 2].size();
    const size_t edgel_count = first_indices_[list_count_];
    is_traced_.assign(edgel_count, 0);
    const size_t capacity = edgel_count + 2 * size_t{kFitContext};
    if (ports_.size() < 2 * capacity) ports_.resize(2 * capacity);
    if (edgels_.size() < capacity + kBatchEdgels) edgels_.resize(capacity + kBatchEdgels);
    edgel_links_.resize(edgels_.size());
    batch_.chains.clear();
    size_ = 0;
    // Another thread may have written them, and following links would miss the cache at each step.
    for (uint32_t list = 0; list < list_count_; ++list) {
      const Port first(rows.begin + static_cast<int>(list / 2), list % 2 == 1, 0, 0);
      for (size_t index = 0; index < first_indices_[list + 1] - first_indices_[list]; ++index) {
        __builtin_prefetch(&links.get_edgel(first) + index, 0, 2);
        __builtin_prefetch(&links.get_links(first) + index, 0, 2);
      }
    }

    for (uint32_t list = 0; list < list_count_; ++list) {
      const uint8_t* const begin = is_traced_.data() + first_indices_[list];
      const uint8_t* const end = is_traced_.data() + first_indices_[list + 1];
      for (const uint8_t* seed = std::find(begin, end, 0); seed != end; seed = std::find(seed, end, 0)) {
        collect_chain({rows.begin + static_cast<int>(list / 2), list % 2 == 1, static_cast<size_t>(seed - begin), 0});
        if (size_ >= kBatchEdgels) flush_batch(visit);
      }
    }
    flush_batch(visit);
  }

 private:
  void flush_batch(const std::function<void(const ChainBatch&)>& visit) {
    batch_.edgels = std::span(edgels_).first(size_);
    batch_.links = std::span(edgel_links_).first(size_);
    if (size_ > 0) visit(batch_);
    batch_.chains.clear();
    size_ = 0;
  }

  /// Marks the edgel of `port`. Returns false if there is none, it lies outside the band, or it is marked already.
  bool claim_edgel(Port port) {
    const uint32_t list = port.list_index() - first_list_;
    if (!port || list >= list_count_ || is_traced_[first_indices_[list] + port.index()] != 0) return false;
    is_traced_[first_indices_[list] + port.index()] = 1;
    measured_count_ += links_->get_edgel(port).is_measured() ? 1 : 0;
    return true;
  }

  /// From the port at `end`, stores each further exit of a contour at `end + direction`, while `accepts` its edgel.
  /// Returns the last position.
  template <class Accept>
  Port* walk_contour(Port* end, int direction, Port exit, Accept accepts) const {
    for (Port entry = links_->follow_link(exit); accepts(entry); entry = links_->follow_link(*end))
      *(end += direction) = entry.get_opposite();
    return end;
  }

  /// The two ports of a link give the same ID.
  [[nodiscard]] JointId get_joint(Port exit) const {
    const Port entry = links_->follow_link(exit);
    const auto get_id = [&](Port port) {
      return static_cast<JointId>(port.get_row(rows_.begin - kMaxLinkRows)) << 32U | port.bits();
    };
    return entry ? std::max(get_id(exit), get_id(entry)) : 0;
  }

  /// A link that leaves the band, or closes a loop, is drawn from only one of its ends.
  [[nodiscard]] bool draws_link(Port exit) const {
    const auto get_key = [&](Port port) {
      return std::tuple(port.get_row(rows_.begin - kMaxLinkRows), port.list_index(), port.index(), port.side());
    };
    const Port entry = links_->follow_link(exit);
    return entry && get_key(exit) < get_key(entry);
  }

  /// Appends the chain through the edgel of `seed` to the batch, unless there is nothing to draw.
  void collect_chain(Port seed) {
    Port* const middle = &ports_[ports_.size() / 2];
    *middle = seed;
    measured_count_ = 0;
    claim_edgel(seed);
    const auto claim = [this](Port port) { return claim_edgel(port); };
    Port* const first = walk_contour(middle, -1, seed, claim);
    Port* const last = walk_contour(middle, 1, seed.get_opposite(), claim);
    const std::array exits = {*first, last == middle ? seed.get_opposite() : *last};

    const int context = measured_count_ * 3 >= (last + 1 - first) * 2 ? kMeasuredFitContext : kFitContext;
    const auto take_context = [remaining = context](Port port) mutable { return port && remaining-- > 0; };
    const Port* const context_first = walk_contour(first, -1, exits[0], take_context);
    const Port* const context_last = walk_contour(last, 1, exits[1], take_context);

    const auto get_index = [&](const Port* port) { return size_ + static_cast<int>(port - context_first); };
    for (const Port* port = context_first; port <= context_last; ++port) {
      edgels_[get_index(port)] = &links_->get_edgel(*port);
      edgel_links_[get_index(port)] = &links_->get_links(*port);
    }
    const Chain chain{size_,
                      get_index(first) - (draws_link(exits[0]) ? 1 : 0),
                      get_index(last + 1) + (draws_link(exits[1]) ? 1 : 0),
                      get_index(context_last + 1),
                      {get_joint(exits[0]), get_joint(exits[1])}};
    if (is_short_contour(std::span(edgels_).subspan(size_, chain.context_end - size_), links_->get_edgel(seed))) return;
    batch_.chains.push_back(chain);
    size_ = chain.context_end;
  }

  const LinkWindow* links_ = nullptr;
  RowRange rows_;
  uint32_t first_list_ = 0;
  uint32_t list_count_ = 0;
  std::array<size_t, 2 * kBandRows + 1> first_indices_{};  ///< Of each vector of edgels, in `is_traced_`.
  std::vector<uint8_t> is_traced_;
  std::vector<Port> ports_;  ///< The current chain grows both ways from the middle.
  ptrdiff_t measured_count_ = 0;
  std::vector<const Edgel*> edgels_;
  std::vector<const EdgelLinks*> edgel_links_;
  int size_ = 0;  ///< The used part of the previous two.
  ChainBatch batch_;
};

}  // namespace

void for_each_chain_batch(const Runtime& runtime, const EdgeMap& edges, const LinkWindow& links, RowRange rows,
                          const std::function<void(const ChainBatch&)>& visit) {
  runtime.get_thread_local<ChainCollector>().collect_batches(edges, links, rows, visit);
}

}  // namespace exrink
