#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "edges/edge_map.h"

namespace exrink {

/// One side of an edgel. An edgel borders two squares of four pixel centers: side 0 above or left of it, and side 1
/// below or right of it. A port holds only the low bits of its row, so a `LinkWindow` resolves it.
class Port {
 public:
  /// Ports this many rows apart are equal.
  static constexpr int kRowPeriod = 256;

  /// No port.
  Port() = default;
  /// `index` is that of the edgel in its vector of `EdgelRow`.
  Port(int y, bool is_down, size_t index, size_t side)
      : bits_(kPresent | get_list_index(y, is_down) << kListShift | static_cast<uint32_t>(index << 1U | side)) {}

  explicit operator bool() const { return bits_ != 0; }
  bool operator==(const Port&) const = default;

  /// Returns the number of a vector of edgels, below `2 * kRowPeriod`.
  static uint32_t get_list_index(int y, bool is_down) {
    return static_cast<uint32_t>(y) % kRowPeriod * 2 + (is_down ? 1 : 0);
  }
  [[nodiscard]] uint32_t list_index() const { return bits_ >> kListShift & (2 * kRowPeriod - 1); }
  [[nodiscard]] uint32_t index() const { return (bits_ & ((1U << kListShift) - 1)) >> 1U; }
  [[nodiscard]] size_t side() const { return bits_ & 1U; }
  [[nodiscard]] uint32_t bits() const { return bits_; }

  /// Returns the row, which must be one of the `kRowPeriod` from `first_row`.
  [[nodiscard]] int get_row(int first_row) const {
    return first_row + static_cast<int>((list_index() / 2 - static_cast<uint32_t>(first_row)) % kRowPeriod);
  }
  /// Returns the same edgel's other side.
  [[nodiscard]] Port get_opposite() const { return Port(bits_ ^ 1U); }
  /// Returns the one of two ports that is present.
  Port operator|(Port other) const { return Port(bits_ | other.bits_); }

 private:
  static constexpr uint32_t kListShift = 20;
  static constexpr uint32_t kPresent = 1U << 31U;

  explicit Port(uint32_t bits) : bits_(bits) {}

  uint32_t bits_ = 0;
};

/// How an edgel connects. Links are mutual.
struct EdgelLinks {
  std::array<Port, 2> next;  ///< For each side, the port by which the contour enters the next edgel.
  Point overhang;            ///< At the end of a contour: the way to another line, which this one extends to meet.
  bool at_junction = false;  ///< Another line ends on one of the links.
};

/// For each row of a band, the links of its `EdgelRow`, in the same order.
using LinkBand = std::array<std::array<std::vector<EdgelLinks>, 2>, kBandRows>;
using LinkMap = BandBuffer<LinkBand>;

/// The maximum number of rows that one link spans.
inline constexpr int kMaxLinkRows = 2;

/// Adds the stage that links `edges`, and returns its output.
const LinkMap& link_edges(Pipeline& pipeline, const EdgeMap& edges);

/// The edgels and links of at most `Port::kRowPeriod` rows.
class LinkWindow {
 public:
  /// `rows` must lie in the canvas.
  LinkWindow(const EdgeMap& edges, const LinkMap& links, RowRange rows);

  [[nodiscard]] const Edgel& get_edgel(Port port) const { return lists_[port.list_index()].edgels[port.index()]; }
  [[nodiscard]] const EdgelLinks& get_links(Port port) const { return lists_[port.list_index()].links[port.index()]; }
  /// Returns the port by which a contour that leaves through `exit` enters the next edgel; none at its end.
  [[nodiscard]] Port follow_link(Port exit) const { return get_links(exit).next[exit.side()]; }
  [[nodiscard]] Port get_port(const Edgel& edgel, size_t side) const {
    const List& list = lists_[Port::get_list_index(edgel.y, edgel.is_down())];
    return {edgel.y, edgel.is_down(), static_cast<size_t>(&edgel - list.edgels), side};
  }

 private:
  struct List {
    const Edgel* edgels = nullptr;
    const EdgelLinks* links = nullptr;
  };

  std::array<List, size_t{2} * Port::kRowPeriod> lists_;
};

}  // namespace exrink
