#include "metrics/noise_text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <string>
#include <vector>
#include "base/error.h"
#include "base/text.h"
#include "metrics/difference.h"

namespace exrink {

std::string describe(const NoiseChange& change) {
  const double ratio = change.relative_change;
  const auto [right, down] = change.shift;
  const char* direction = right > 0 ? "right" : right < 0 ? "left" : down > 0 ? "down" : "up";
  const std::string size =
      right + down != 0  ? std::format("has moved {} by {}", direction,
                                       std::abs(right + down) < 0.7 ? "part of a pixel" : "about a pixel or more")
      : change.holds_ids ? "shows other objects"
      : ratio > 1000     ? "is over 1000 times as high"
      : ratio > 9        ? std::format("is {:.0f} times as high", ratio + 1)
                         : std::format("is {:.1f}% {}", 100 * std::abs(ratio), ratio < 0 ? "lower" : "higher");
  return std::format("{} {} within {} (z is {:.1f}; noise stays below {:.1f})", quote(change.channel), size,
                     describe(change.box), change.z, change.z_limit);
}

bool may_be_inked(const Pairing& pairing) {
  const PartInfo& part = pairing.golden->info().parts[0];
  return part.integer_max > 0 || part.find_text(kFingerprintName);
}

std::vector<std::string> explain_unlike_noise(const Pairing& pairing, const NoiseResult& noise, bool is_correlated) {
  std::vector<std::string> causes;
  const auto are_all_below = [&](double limit) {
    return std::ranges::all_of(noise.changes, [=](const NoiseChange& change) {
      return !change.holds_ids && std::abs(change.relative_change) < limit;
    });
  };
  const bool are_local = std::ranges::all_of(
      noise.changes, [](const NoiseChange& change) { return std::max(change.box.width(), change.box.height()) <= 48; });
  const bool seems_denoised = (is_correlated && are_all_below(0.25)) || (are_local && are_all_below(0.015));
  if (seems_denoised) {
    causes.push_back(
        format_message("neighboring pixels differ alike, as they do in denoised frames, but this metric "
                       "needs independent "
                       "noise. Compare the frames before denoising, or give `metric` flip"));
  }
  if (are_local && may_be_inked(pairing)) {
    causes.emplace_back(
        "ink that is blurred, wobbled or tapered can change this much with the seed. If there is such ink there, "
        "compare the frames before they are inked");
  }
  const PartInfo& test = pairing.test->info().parts[0];
  for (const Attribute& attribute : pairing.golden->info().parts[0].attributes) {
    const std::optional<std::string> other =
        fold_name(attribute.name).ends_with("samples") ? test.find_text(attribute.name) : std::nullopt;
    if (!other || attribute.type != "string" || *other == attribute.bytes) continue;
    causes.push_back(std::format(
        "the sample counts differ ({} was {} and is {}), which can bias the noise. Render both with one count",
        quote(attribute.name), quote(attribute.bytes), quote(*other)));
    break;
  }
  return causes;
}

}  // namespace exrink
