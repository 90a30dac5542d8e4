#include "render/motion_scale.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <optional>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>
#include <vector>
#include "aov/encodings.h"
#include "base/error.h"
#include "image/block_reader.h"
#include "image/point.h"

namespace exrink {
namespace {

/// A larger frame is read at every nth pixel.
constexpr int kMaxGridSide = 2048;
constexpr size_t kMaxProbeCount = 1500;

/// One channel at every `step`th pixel of the display window. Values that are not finite read as 0.
class ChannelGrid {
 public:
  ChannelGrid(const ChannelRef& channel, const std::stop_token& stop)
      : display_(channel.part_info().display_window),
        step_(ceil_div(std::max(display_.width(), display_.height()), kMaxGridSide)),
        width_(ceil_div(display_.width(), step_)),
        height_(ceil_div(display_.height(), step_)),
        values_(static_cast<size_t>(width_) * height_) {
    BlockReader reader(channel.file, channel.part);
    const ChannelRows& rows = reader.add_channel(channel.channel);
    for (int row = 0; row < height_; ++row) {
      throw_if_canceled(stop);
      const int y = display_.y0 + row * step_;
      if (!rows.window().has_row(y)) continue;
      reader.seek_row(y);
      for (int column = 0; column < width_; ++column) {
        const float value = rows.get_value(display_.x0 + column * step_, y);
        values_[static_cast<size_t>(row) * width_ + column] = std::isfinite(value) ? value : 0;
      }
    }
  }

  [[nodiscard]] int step() const { return step_; }
  [[nodiscard]] const Box& display() const { return display_; }

  /// Applies a binomial filter, which suppresses the render's noise.
  void smooth_values() {
    for (const int stride : {1, width_, 1, width_}) {
      const std::vector<float> source = values_;
      for (size_t i = stride; i + stride < source.size(); ++i)
        values_[i] = (source[i - stride] + 2 * source[i] + source[i + stride]) / 4;
    }
  }

  /// `position` is in pixels from the window's corner, and is clamped to it.
  [[nodiscard]] float interpolate_value(Point position) const {
    const float column = std::clamp(position.x / static_cast<float>(step_), 0.0F, static_cast<float>(width_ - 1));
    const float row = std::clamp(position.y / static_cast<float>(step_), 0.0F, static_cast<float>(height_ - 1));
    const auto read_row = [&](float line) {
      const float* values = &values_[static_cast<size_t>(line) * width_];
      return std::lerp(values[static_cast<int>(column)], values[static_cast<int>(std::ceil(column))],
                       column - std::floor(column));
    };
    return std::lerp(read_row(row), read_row(std::ceil(row)), row - std::floor(row));
  }

 private:
  Box display_;
  int step_;
  int width_;
  int height_;
  std::vector<float> values_;
};

/// Compares two frames at points that move, under a given scale of their vectors.
class MotionMatcher {
 public:
  MotionMatcher(const Pass& motion, const Pass& first, const Pass& second, const std::stop_token& stop) {
    for (size_t c = 0; c < std::min<size_t>(first.channels.size(), 3); ++c) {
      first_.emplace_back(first.channels[c], stop).smooth_values();
      second_.emplace_back(second.channels[c], stop).smooth_values();
    }
    // Of two vectors, the second leads to the next frame.
    const size_t last = motion.channels.size() - 1;
    choose_probes(ChannelGrid(motion.channels[last - 1], stop), ChannelGrid(motion.channels[last], stop));
  }

  /// Returns a typical length of the stored vectors along `axis`; 0 if nothing moves that way.
  [[nodiscard]] float measure_stored_length(float Point::* axis) const {
    auto lengths = probes_ | std::views::transform([&](const Probe& probe) { return std::abs(probe.vector.*axis); }) |
                   std::ranges::to<std::vector>();
    if (lengths.empty()) return 0;
    const auto quantile = lengths.begin() + std::ssize(lengths) * 3 / 4;
    std::ranges::nth_element(lengths, quantile);
    return *quantile;
  }

  [[nodiscard]] float measure_error(Point scale) const {
    float sum = 0;
    for (const auto& [position, vector, contrast] : probes_)
      sum += std::min(
          measure_change(position, second_, position + Point{vector.x * scale.x, vector.y * scale.y}) / contrast, 1.0F);
    return sum;
  }

 private:
  struct Probe {
    Point position;
    Point vector;
    float contrast;
  };

  [[nodiscard]] float measure_change(Point from, std::span<const ChannelGrid> frame, Point to) const {
    float sum = 0;
    for (const auto& [own, other] : std::views::zip(first_, frame))
      sum += std::abs(other.interpolate_value(to) - own.interpolate_value(from));
    return sum;
  }

  /// Keeps pixels that move as their neighbors do, with a preference for those of high contrast.
  void choose_probes(const ChannelGrid& right, const ChannelGrid& down) {
    constexpr float kContrastRadius = 3;
    constexpr size_t kCandidatesPerProbe = 4;
    const auto step = static_cast<float>(right.step());
    const int stride = right.step() * (1 + right.display().width() / right.step() / 512);
    for (int y = 0; y < right.display().height(); y += stride) {
      for (int x = 0; x < right.display().width(); x += stride) {
        const Point position{static_cast<float>(x), static_cast<float>(y)};
        const auto get_vector = [&](Point at) {
          return Point{right.interpolate_value(at), down.interpolate_value(at)};
        };
        Probe probe{position, get_vector(position), 0};
        bool is_coherent = std::isnormal(length(probe.vector));
        for (const Point offset : {Point{-step, 0}, Point{step, 0}, Point{0, -step}, Point{0, step}}) {
          is_coherent =
              is_coherent && length(get_vector(position + offset) - probe.vector) < 0.2F * length(probe.vector);
          if (is_coherent)
            probe.contrast =
                std::max(probe.contrast, measure_change(position, first_, position + offset * kContrastRadius));
        }
        if (is_coherent && std::isnormal(probe.contrast)) probes_.push_back(probe);
      }
    }
    std::ranges::stable_sort(probes_, std::greater(), &Probe::contrast);
    probes_ = probes_ | std::views::take(kCandidatesPerProbe * kMaxProbeCount) |
              std::views::stride(probes_.size() > kCandidatesPerProbe * kMaxProbeCount ? kCandidatesPerProbe : 1) |
              std::ranges::to<std::vector>();
  }

  std::vector<ChannelGrid> first_;
  std::vector<ChannelGrid> second_;
  std::vector<Probe> probes_;
};

/// Searches a coarse grid of typical displacements, and then refines the best.
Point search_scale(const MotionMatcher& matcher, Point stored_length) {
  std::vector<float> displacements = {0};
  for (int step = -3; step <= 16; ++step) {
    const float pixels = std::exp2(static_cast<float>(step) / 2);
    displacements.append_range(std::array{pixels, -pixels});
  }
  const auto get_error = [&](Point displacement) {
    return matcher.measure_error({stored_length.x > 0 ? displacement.x / stored_length.x : 0,
                                  stored_length.y > 0 ? displacement.y / stored_length.y : 0});
  };
  Point best;
  float min_error = get_error(best);
  const auto try_displacement = [&](Point displacement) {
    if (const float error = get_error(displacement); error < min_error)
      std::tie(best, min_error) = std::pair(displacement, error);
  };
  for (const auto [x, y] : std::views::cartesian_product(displacements, displacements)) try_displacement({x, y});
  for (const float fraction : {0.2F, 0.1F, 0.1F, 0.05F, 0.05F, 0.02F, 0.02F, 0.01F}) {
    const Point center = best;
    for (const auto [x, y] :
         std::views::cartesian_product(std::array{-1.0F, 0.0F, 1.0F}, std::array{-1.0F, 0.0F, 1.0F}))
      try_displacement({center.x + x * fraction * std::max(std::abs(center.x), 1.0F),
                        center.y + y * fraction * std::max(std::abs(center.y), 1.0F)});
  }
  return {stored_length.x > 0 ? best.x / stored_length.x : 0, stored_length.y > 0 ? best.y / stored_length.y : 0};
}

/// Returns the usual unit that `factor` is near, or else `factor` to three digits.
float round_factor(float factor, const Box& display, int own_side) {
  const auto side = static_cast<float>(own_side);
  for (const float unit : {1.0F, side, side / 2, static_cast<float>(display.width()), 0.5F, 2.0F}) {
    if (std::abs(std::abs(factor) / unit - 1) < 0.1F) return std::copysign(unit, factor);
  }
  return std::stof(std::format("{:.3g}", factor));
}

}  // namespace

std::optional<std::array<float, 2>> estimate_motion_scale(PassFinder& first, PassFinder& second,
                                                          const std::stop_token& stop) {
  constexpr float kMaxErrorFraction = 0.7F;
  constexpr float kMinDisplacement = 0.15F;  // In pixels. Less along one axis does not determine its factor.
  const std::optional<Pass> motion = first.find_pass("motion");
  if (!motion) return std::nullopt;
  for (const Role role : {Role("normal"), Role("beauty"), Role("depth")}) {
    const std::array passes = {first.find_pass(role), second.find_pass(role)};
    const auto is_usable = [&](const std::optional<Pass>& pass) {
      return pass && !PassEncodings().find_defect(*pass) && pass->channels.size() == passes[0]->channels.size() &&
             pass->channels[0].part_info().display_window == motion->channels[0].part_info().display_window;
    };
    if (PassEncodings().find_defect(*motion) || !std::ranges::all_of(passes, is_usable)) continue;
    const MotionMatcher matcher(*motion, *passes[0], *passes[1], stop);
    const Point stored{matcher.measure_stored_length(&Point::x), matcher.measure_stored_length(&Point::y)};
    Point scale = search_scale(matcher, stored);
    if (matcher.measure_error(scale) >= kMaxErrorFraction * matcher.measure_error({})) continue;
    if (std::abs(scale.x) * stored.x < kMinDisplacement) scale.x = std::abs(scale.y);
    if (std::abs(scale.y) * stored.y < kMinDisplacement) scale.y = std::abs(scale.x);
    const Box& display = motion->channels[0].part_info().display_window;
    return std::array{round_factor(scale.x, display, display.width()),
                      round_factor(scale.y, display, display.height())};
  }
  return std::nullopt;
}

}  // namespace exrink
