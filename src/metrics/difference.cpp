#include "metrics/difference.h"

#include <algorithm>
#include <cmath>
#include <format>

#include <functional>
#include "base/text.h"
#include "image/box.h"

namespace exrink {

void Difference::add(const Difference& other) {
  if (non_finite == 0) first_non_finite = other.first_non_finite;
  if (other.largest_error > largest_error) {
    largest_error = other.largest_error;
    largest = other.largest;
  }
  if (other.worst_error > worst_error) {
    worst_error = other.worst_error;
    worst = other.worst;
  }
  values += other.values;
  differing += other.differing;
  non_finite += other.non_finite;
  squared_errors += other.squared_errors;
  box = get_union(box, other.box);
}

double Difference::compute_rms() const {
  return values == 0 ? 0 : std::sqrt(squared_errors / static_cast<double>(values));
}

double Difference::compute_psnr() const { return -20 * std::log10(compute_rms()); }

double PixelDifferences::compute_percent() const {
  return pixels == 0 ? 0 : 100 * static_cast<double>(pixels) / static_cast<double>(frame_pixels);
}

bool PixelDifferences::has_non_finite() const {
  return std::ranges::any_of(channels,
                             [](const ChannelDifference& channel) { return channel.difference.non_finite > 0; });
}

std::string describe(const Box& box) {
  return std::format("{}x{} at ({}, {})", box.width(), box.height(), box.x0, box.y0);
}

Warnings describe_non_finite(const PixelDifferences& differences,
                             const std::function<bool(const std::string& name)>& is_exempt) {
  Warnings reasons;
  for (const ChannelDifference& channel : differences.channels) {
    const Sample& sample = channel.difference.first_non_finite;
    if (channel.difference.non_finite == 0 || channel.holds_ids || is_exempt(channel.name)) continue;
    reasons.emplace_back(std::format("{} has a NaN or an infinity at ({}, {}), which is never allowed",
                                     quote(channel.name), sample.x, sample.y));
  }
  return reasons;
}

std::string describe(const PixelDifferences& differences) {
  return std::format("{} ({:.3g}%) {} within {}", format_count(differences.pixels, "pixel"),
                     differences.compute_percent(), differences.pixels == 1 ? "differs" : "differ",
                     describe(differences.box));
}

}  // namespace exrink
