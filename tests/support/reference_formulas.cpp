#include "support/reference_formulas.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace exrink::test::formulas {
namespace {

using Vector = std::array<double, 3>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Pixel {
  double depth = kInfinity;
  uint32_t id = 0;
  Vector normal{};
  Vector color{};
  bool covered = false;
  bool shown = false;
};

double read_depth(const Source& source, int x, int y) {
  const double depth = std::abs(source.part->at(source.prefix + "Depth.Z", x, y));
  return depth > 0 && depth < 1e9 && depth != 65504 ? depth : kInfinity;
}

uint32_t read_id(const Source& source, int x, int y) {
  const std::string name = source.prefix + "IndexOB.X";
  const float value = source.part->at(name, x, y);
  return source.part->channels.at(name).type == Imf::UINT ? std::bit_cast<uint32_t>(value)
                                                          : static_cast<uint32_t>(value);
}

Vector read_unit_normal(const Source& source, int x, int y) {
  const auto axis = [&](const char* name) { return double{source.part->at(source.prefix + "Normal." + name, x, y)}; };
  const double length = std::hypot(axis("X"), axis("Y"), axis("Z"));
  return length > 0 ? Vector{axis("X") / length, axis("Y") / length, axis("Z") / length} : Vector{};
}

/// Returns the size of the smallest range that contains `id`; infinity if none does.
double find_min_range_size(const Selector& selector, uint32_t id) {
  double min_size = kInfinity;
  for (const IdRange& range : selector.ids) {
    if (id >= range.first && id <= range.last) min_size = std::min<double>(min_size, range.last - range.first);
  }
  return min_size;
}

Vector get_color(const Settings& effect, uint32_t id) {
  ColorSource color_source = effect.common.color;
  double min_size = kInfinity;
  for (const auto& entry : effect.common.palette) {
    if (find_min_range_size(entry.first, id) >= min_size) continue;
    min_size = find_min_range_size(entry.first, id);
    color_source = entry.second;
  }
  const Rgb color = color_source.from == ColorSource::From::id ? get_id_color(id) : color_source.value;
  return {color[0], color[1], color[2]};
}

Pixel read_pixel(const Settings& effect, const Inputs& inputs, int x, int y) {
  Pixel p{read_depth(inputs.objects, x, y), read_id(inputs.objects, x, y), read_unit_normal(inputs.objects, x, y)};
  p.color = get_color(effect, p.id);
  const bool custom = inputs.objects.part != inputs.scene.part;
  const bool by_default = custom ? p.depth < kInfinity : effect.type == "edges" || p.id != 0;
  const bool selected =
      effect.common.select.empty() ? by_default : find_min_range_size(effect.common.select, p.id) < kInfinity;
  p.covered = selected && find_min_range_size(effect.common.exclude, p.id) == kInfinity;
  const bool hidden = p.depth > read_depth(inputs.scene, x, y) * (1.0 + effect.common.bias);
  p.shown = p.covered && (effect.common.show == Show::all || hidden == (effect.common.show == Show::hidden));
  return p;
}

bool is_nearer(const Pixel& q, const Pixel& p) { return q.depth != p.depth ? q.depth < p.depth : q.id > p.id; }

/// An effect at one pixel.
struct Neighborhood {
  const Settings& effect;
  const std::vector<Pixel>& pixels;
  Box bounds;
  int x;
  int y;

  [[nodiscard]] const Pixel& at(int dx, int dy) const {
    const int column = std::clamp(x + dx, bounds.x0, bounds.x1 - 1) - bounds.x0;
    const int row = std::clamp(y + dy, bounds.y0, bounds.y1 - 1) - bounds.y0;
    return pixels[static_cast<size_t>(row) * bounds.width() + column];
  }

  /// `dx` and `dy` are -1, 0 or 1.
  [[nodiscard]] const Pixel& get_tap(int dx, int dy) const {
    const double distance = effect.method == "sum" ? effect.width : effect.width / 2;
    const int step = std::max(1, static_cast<int>(std::floor(distance + 0.5)));
    return at(dx * step, dy * step);
  }

  [[nodiscard]] std::array<Pixel, 8> get_neighbor_taps() const {
    return {get_tap(-1, -1), get_tap(0, -1), get_tap(1, -1), get_tap(-1, 0),
            get_tap(1, 0),   get_tap(-1, 1), get_tap(0, 1),  get_tap(1, 1)};
  }

  [[nodiscard]] bool overlaps(const Pixel& q, const Pixel& p) const {
    return q.covered && p.covered && !effect.common.merge && q.id != p.id && is_nearer(q, p);
  }

  [[nodiscard]] InkSample evaluate_mask() const { return {at(0, 0).shown ? 1.0 : 0.0, at(0, 0).color}; }

  [[nodiscard]] InkSample evaluate_sum_inside() const {
    const bool is_boundary =
        std::ranges::any_of(get_neighbor_taps(), [&](const Pixel& q) { return !q.covered || overlaps(at(0, 0), q); });
    return is_boundary ? evaluate_mask() : InkSample{};
  }

  [[nodiscard]] InkSample evaluate_sum_outside() const {
    const Pixel& p = at(0, 0);
    InkSample sample;
    uint32_t max_id = 0;
    for (const Pixel& q : get_neighbor_taps()) {
      if (!q.shown || (p.covered && !overlaps(q, p)) || q.id < max_id) continue;
      max_id = q.id;
      sample = {1, q.color};
    }
    return sample;
  }

  template <class Field>
  [[nodiscard]] double compute_gradient(Field f) const {
    double gx = 0;
    double gy = 0;
    for (int i = -1; i <= 1; ++i) {
      const double weight = i == 0 ? 10 : 3;
      gx += weight * (f(get_tap(1, i)) - f(get_tap(-1, i)));
      gy += weight * (f(get_tap(i, 1)) - f(get_tap(i, -1)));
    }
    return std::hypot(gx, gy);
  }

  [[nodiscard]] InkSample evaluate_scharr() const {
    const Vector& n = at(0, 0).normal;
    const auto engine_depth = [&](const Pixel& q) { return effect.clip / q.depth; };
    const auto facing = [&](const Pixel& q) { return n[0] * q.normal[0] + n[1] * q.normal[1] + n[2] * q.normal[2]; };
    const bool line =
        (effect.kinds.contains(EdgeKind::silhouette) && compute_gradient(engine_depth) >= effect.depth_threshold) ||
        (effect.kinds.contains(EdgeKind::crease) && compute_gradient(facing) >= effect.normal_threshold);
    Pixel owner = at(0, 0);
    for (const Pixel& q : get_neighbor_taps()) {
      if (is_nearer(q, owner)) owner = q;
    }
    return {line && owner.shown ? 1.0 : 0.0, owner.color};
  }

  [[nodiscard]] InkSample evaluate_smoothstep() const {
    const auto d = [&](int dx, int dy) { return get_tap(dx, dy).shown ? effect.clip / get_tap(dx, dy).depth : 0; };
    const double v = std::hypot(d(1, 0) - d(-1, 0), d(0, 1) - d(0, -1));
    const double u = std::clamp((v - effect.low) / (effect.high - effect.low), 0.0, 1.0);
    Pixel owner;
    for (const Pixel& q : {get_tap(0, -1), get_tap(-1, 0), get_tap(1, 0), get_tap(0, 1)}) {
      if (q.shown && (!owner.shown || is_nearer(q, owner))) owner = q;
    }
    return {u * u * (3 - 2 * u), owner.color};
  }

  [[nodiscard]] InkSample evaluate_spiral() const {
    if (effect.radius == 0) return {};
    const auto round_half_up = [](double value) { return static_cast<int>(std::floor(value + 0.5 + 1e-9)); };
    const Pixel& p = at(0, 0);
    double total_weight = 0;
    double shown_weight = 0;
    Vector sum{};
    for (int i = 1; i <= effect.steps; ++i) {
      const double r = effect.radius * i / effect.steps;
      const double weight = std::pow(r, effect.power);
      for (int j = 1; j <= effect.spokes; ++j) {
        const double angle = 2 * std::numbers::pi * (j + (i - 1) * effect.twist) / effect.spokes;
        const Pixel& q = at(round_half_up(r * std::cos(angle)), round_half_up(r * std::sin(angle)));
        total_weight += weight;
        if (!q.shown || (p.shown && !overlaps(q, p))) continue;
        shown_weight += weight;
        for (size_t c = 0; c < 3; ++c) sum[c] += weight * q.color[c];
      }
    }
    if (shown_weight == 0) return {};
    return {std::min(1.0, effect.strength * shown_weight / total_weight),
            {sum[0] / shown_weight, sum[1] / shown_weight, sum[2] / shown_weight}};
  }

  [[nodiscard]] InkSample evaluate() const {
    if (effect.method == "sum") return effect.side == LineSide::inside ? evaluate_sum_inside() : evaluate_sum_outside();
    if (effect.method == "scharr") return evaluate_scharr();
    if (effect.method == "smoothstep") return evaluate_smoothstep();
    return effect.method == "spiral" ? evaluate_spiral() : evaluate_mask();
  }
};

}  // namespace

Settings::Settings(const Effect& effect)
    : type(effect.definition->type), method(effect.definition->method), common(*effect.settings) {}

std::vector<InkSample> compute_ink(const Settings& effect, const Inputs& inputs) {
  const Box& box = inputs.bounds;
  std::vector<Pixel> pixels;
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x) pixels.push_back(read_pixel(effect, inputs, x, y));
  }
  std::vector<InkSample> samples;
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x) samples.push_back(Neighborhood{effect, pixels, box, x, y}.evaluate());
  }
  return samples;
}

void blend_pixel(std::array<double, 4>& pixel, const InkSample& sample, double opacity, Blend mode) {
  const double a = sample.coverage * opacity;
  for (size_t c = 0; c < 3; ++c) {
    const double ink = sample.color[c] * a;
    if (mode == Blend::over) pixel[c] = ink + (1 - a) * pixel[c];
    if (mode == Blend::add) pixel[c] += ink;
    if (mode == Blend::multiply) pixel[c] *= 1 - a + ink;
  }
  if (mode == Blend::over) pixel[3] = a + (1 - a) * pixel[3];
}

}  // namespace exrink::test::formulas
