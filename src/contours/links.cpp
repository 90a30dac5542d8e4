#include "contours/links.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>

#include "base/limits.h"

namespace exrink {
namespace {

static_assert(limits::kSide <= 1 << 19, "a port has 19 bits for the index of an edgel in its row");

/// Scores how likely two edgels of a square are to be on one line. It favors the nearer line, which continues through a
/// junction.
float compute_affinity(const Edgel& a, const Edgel& b) {
  // A product with 0 or 1, since a branch would be unpredictable.
  const auto weigh = [](bool is_met, float weight) { return static_cast<float>(is_met) * weight; };
  const auto get_corner = [](const Edgel& c) {
    const int step = c.other_step > 0 ? 1 : 0;
    return int64_t{c.y_at(step)} << 32 | c.x_at(step);
  };
  const float nearer = std::max(std::max(a.inverse_depth, b.inverse_depth), 1e-37F);
  const float depth_gap = std::abs(a.inverse_depth - b.inverse_depth) / nearer;
  return weigh(a.owner == b.owner, 4) + weigh(a.is_between_objects() == b.is_between_objects(), 2.5F) +
         weigh(a.is_silhouette() == b.is_silhouette(), 1) - std::min(40 * depth_gap, 4.0F) -
         std::abs(std::min(a.strength, 1.0F) - std::min(b.strength, 1.0F)) +
         // Cutting off the far side's corner keeps a thin diagonal object connected.
         weigh(get_corner(a) == get_corner(b), 0.3F) + weigh(a.is_down() == b.is_down(), 0.2F);
}

/// Four pixel centers, of which (x, y) is the upper left.
struct Square {
  int x = 0;
  int y = 0;

  bool operator==(const Square&) const = default;
};

/// The ports that face a square, in the order top, left, right, bottom.
struct SquarePorts {
  std::array<Port, 4> ports;
  size_t count = 0;
};

/// Rows of edgels beyond a band that bridging reads.
constexpr int kLinkBorder = 3;

/// Computes the links of one band. A square between two bands is evaluated by both, and each sets its own edgels'
/// links. It is reused, so that its grid needs no clearing.
class Linker {
 public:
  void link_band(const EdgeMap& edges, Canvas canvas, int band, LinkBand& output) {
    rows_ = canvas.get_band_rows(band);
    square_rows_ = {0, canvas.height - 1};
    output_ = &output;
    stride_ = canvas.width + 2 * kGridPadding;
    if (const auto size = static_cast<size_t>(stride_) * lists_.size(); grid_.size() < size) grid_.resize(size);
    const RowRange readable = get_intersection(rows_.expanded(kLinkBorder), canvas.rows());
    lists_.fill({});
    for (int y = readable.begin; y < readable.end; ++y) {
      for (const bool is_down : {false, true})
        lists_[get_list_offset(y, is_down)] = edges.at_row(y)[y % kBandRows][is_down ? 1 : 0];
    }
    for (int y = rows_.begin; y < rows_.end; ++y) {
      for (const bool is_down : {false, true})
        output[y - rows_.begin][is_down ? 1 : 0].resize(lists_[get_list_offset(y, is_down)].size());
    }
    size_t count = 0;
    for (const std::span<const Edgel> edgels : lists_) count += edgels.size();
    endpoints_.resize(2 * count + 1);
    junctions_.resize(2 * count + 1);
    endpoint_count_ = junction_count_ = 0;

    // Nothing throws while the grid is filled.
    write_grid(readable, true);
    if (rows_.begin > 0) link_list<true>(rows_.begin - 1);
    for (int y = rows_.begin; y < rows_.end; ++y) {
      link_list<false>(y);
      link_list<true>(y);
    }
    for (const Square square : std::span(junctions_).first(junction_count_)) link_junction(square);
    for (const Square square : std::span(endpoints_).first(endpoint_count_)) bridge_gap(square);
    write_grid(readable, false);
  }

 private:
  static constexpr int kGridPadding = 4;

  [[nodiscard]] size_t get_list_offset(int y, bool is_down) const {
    return static_cast<size_t>(y - rows_.begin + kLinkBorder) * 2 + (is_down ? 1 : 0);
  }
  /// Returns column 0 of a row of the grid, which has side 0 of the edgel in each column.
  [[nodiscard]] Port* get_grid_row(int y, bool is_down) {
    return &grid_[get_list_offset(y, is_down) * stride_ + kGridPadding];
  }
  [[nodiscard]] const Edgel& get_edgel(Port port) const {
    return lists_[get_list_offset(port.get_row(rows_.begin - kLinkBorder), port.list_index() % 2 == 1)][port.index()];
  }
  EdgelLinks& get_links(Port port) {
    const int y = port.get_row(rows_.begin);
    return y < rows_.end ? (*output_)[y - rows_.begin][port.list_index() % 2][port.index()] : other_band_links_;
  }

  void write_grid(RowRange rows, bool is_present) {
    for (int y = rows.begin; y < rows.end; ++y) {
      for (const bool is_down : {false, true}) {
        Port* row = get_grid_row(y, is_down);
        for (size_t index = 0; const Edgel& edgel : lists_[get_list_offset(y, is_down)])
          row[edgel.x] = is_present ? Port(y, is_down, index++, 0) : Port();
      }
    }
  }

  /// Returns side 1 of an entry of the grid, which may be absent.
  static Port get_far_side(Port entry) { return entry ? entry.get_opposite() : entry; }

  [[nodiscard]] std::array<Port, 4> read_sides(Square square) {
    const Port* sides = get_grid_row(square.y, true) + square.x;
    return {get_far_side(get_grid_row(square.y, false)[square.x]), get_far_side(sides[0]), sides[1],
            get_grid_row(square.y + 1, false)[square.x]};
  }

  [[nodiscard]] SquarePorts collect_ports(Square square) {
    SquarePorts result;
    for (const Port port : read_sides(square)) {
      result.ports[result.count] = port;
      result.count += port ? 1 : 0;
    }
    return result;
  }

  /// Links each edgel of a vector through the squares that have one other edgel, and lists the remaining squares. It
  /// has no branch that depends on the edgels.
  template <bool kDown>
  void link_list(int y) {
    const bool is_own_row = y >= rows_.begin;
    for (size_t index = 0; const Edgel& edgel : lists_[get_list_offset(y, kDown)]) {
      EdgelLinks& links = is_own_row ? (*output_)[y - rows_.begin][kDown ? 1 : 0][index++] : other_band_links_;
      links = {};
#pragma GCC unroll 2
      for (int side = 0; side < 2; ++side) {
        const Square square = kDown ? Square{edgel.x + side - 1, y} : Square{edgel.x, y + side - 1};
        std::array<Port, 4> others = read_sides(square);
        others[kDown ? 2 - side : 3 - 3 * side] = {};
        const auto [top, left, right, bottom] = others;
        const int count = (top ? 1 : 0) + (left ? 1 : 0) + (right ? 1 : 0) + (bottom ? 1 : 0);
        links.next[side] = count == 1 ? top | left | right | bottom : Port();
        endpoints_[endpoint_count_] = square;
        endpoint_count_ += static_cast<size_t>(count == 0) & static_cast<size_t>(is_own_row);
        // A junction has a left or a right port, and the first of those lists it.
        if (!kDown) continue;
        junctions_[junction_count_] = square;
        junction_count_ += static_cast<size_t>(count > 1) & static_cast<size_t>(!left);
      }
    }
  }

  void join_ports(Port a, Port b) {
    get_links(a).next[a.side()] = b;
    get_links(b).next[b.side()] = a;
  }

  void link_junction(Square square) {
    const auto [ports, count] = collect_ports(square);
    std::array<const Edgel*, 4> edgels{};
    for (size_t i = 0; i < count; ++i) edgels[i] = &get_edgel(ports[i]);
    const auto score = [&](size_t i, size_t j) { return compute_affinity(*edgels[i], *edgels[j]); };
    // Each way to pair three edgels leaves one out; with a fourth, that one pairs with it.
    std::array totals = {score(1, 2), score(2, 0), score(0, 1)};
    for (size_t i = 0; i < 3 && count == 4; ++i) totals[i] += score(i, 3);
    const auto end = static_cast<size_t>(std::ranges::max_element(totals) - totals.begin());
    const size_t a = (end + 1) % 3;
    const size_t b = (end + 2) % 3;
    join_ports(ports[a], ports[b]);
    if (count == 4) return join_ports(ports[end], ports[3]);
    get_links(ports[a]).at_junction = get_links(ports[b]).at_junction = true;
    get_links(ports[end]).overhang =
        interpolate(edgels[a]->position(), edgels[b]->position(), 0.5F) - edgels[end]->position();
  }

  /// Returns how far the step (`dx`, `dy`) leads from the edgel of `port` into its square.
  static int project_inward(Port port, int dx, int dy) {
    return (port.list_index() % 2 == 1 ? dx : dy) * (2 * static_cast<int>(port.side()) - 1);
  }

  struct BridgeTarget {
    Square square;
    Port port;
    bool is_endpoint = false;
  };

  /// Finds the target for `end`, the only port of `endpoint`, in the squares beside and ahead of it: another endpoint,
  /// or else any edgel.
  [[nodiscard]] BridgeTarget find_bridge_target(Square endpoint, Port end) {
    const Point position = get_edgel(end).position();
    BridgeTarget best_match;
    float min_cost = 1e9F;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const Square square{endpoint.x + dx, endpoint.y + dy};
        if (square == endpoint || project_inward(end, dx, dy) < 0 || !square_rows_.contains(square.y)) continue;
        const auto [ports, count] = collect_ports(square);
        // An endpoint that points away is the far end of a short contour, whose near end is equally close.
        if (count == 1 && project_inward(ports[0], dx, dy) > 0) continue;
        for (const Port port : std::span(ports).first(count)) {
          const float cost = length(get_edgel(port).position() - position) + (count == 1 ? 0.0F : 2.0F);
          if (cost < min_cost) std::tie(min_cost, best_match) = std::pair(cost, BridgeTarget{square, port, count == 1});
        }
      }
    }
    return best_match;
  }

  /// Links two endpoints that select each other.
  void bridge_gap(Square endpoint) {
    const Port end = collect_ports(endpoint).ports[0];
    if (!square_rows_.contains(endpoint.y) || get_links(end).next[end.side()]) return;
    const auto [square, port, is_endpoint] = find_bridge_target(endpoint, end);
    if (!port) return;
    if (is_endpoint && find_bridge_target(square, port).port == end) return join_ports(end, port);
    get_links(end).overhang = get_edgel(port).position() - get_edgel(end).position();
  }

  RowRange rows_;
  RowRange square_rows_;  ///< Those of the canvas that have squares.
  LinkBand* output_ = nullptr;
  std::array<std::span<const Edgel>, size_t{2} * (kBandRows + 2 * kLinkBorder)> lists_;
  std::vector<Port> grid_;  ///< Empty between bands.
  int stride_ = 0;
  std::vector<Square> endpoints_;
  std::vector<Square> junctions_;
  size_t endpoint_count_ = 0;
  size_t junction_count_ = 0;
  EdgelLinks other_band_links_;  ///< Written and discarded.
};

}  // namespace

const LinkMap& link_edges(Pipeline& pipeline, const EdgeMap& edges) {
  auto& output = pipeline.create_band_buffer<LinkBand>();
  const auto run = [&pipeline, &edges, &output](int band) {
    pipeline.runtime().get_thread_local<Linker>().link_band(edges, pipeline.canvas(), band, output.mutable_at(band));
  };
  pipeline.add_stage({"link", {{&edges, {kLinkBorder, kLinkBorder}}}, {{&output}}, run});
  return output;
}

LinkWindow::LinkWindow(const EdgeMap& edges, const LinkMap& links, RowRange rows) {
  for (int y = rows.begin; y < rows.end; ++y) {
    for (const size_t kind : {0, 1}) {
      lists_[Port::get_list_index(y, kind == 1)] = {edges.at_row(y)[y % kBandRows][kind].data(),
                                                    links.at_row(y)[y % kBandRows][kind].data()};
    }
  }
}

}  // namespace exrink
