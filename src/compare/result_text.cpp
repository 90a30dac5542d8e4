#include "compare/result_text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include <cstdint>
#include <optional>
#include "base/text.h"
#include "compare/accept.h"
#include "metrics/difference.h"
#include "metrics/noise_text.h"

namespace exrink {
namespace {

/// The fewest digits that tell the stored value from its neighbors.
std::string format_value(double value) {
  if (std::isnan(value)) return "NaN";
  if (value == std::floor(value) && std::abs(value) < 0x1p32) return std::format("{:.0f}", value);  // It may be an ID.
  const auto narrow = static_cast<float>(value);
  return narrow == value ? format_number(narrow) : format_number(value);
}

std::string describe_sample(const Sample& sample) {
  return std::format("({}, {}): {} became {}", sample.x, sample.y, format_value(sample.golden),
                     format_value(sample.test));
}

std::string describe_noise(const Difference& difference) {
  return std::format("RMS {:.4g}, PSNR {:.1f} dB", difference.compute_rms(), difference.compute_psnr());
}

std::string describe_channel(const ChannelDifference& channel) {
  const Difference& difference = channel.difference;
  std::string line = std::format("{}: {} within {}", quote(channel.name), format_count(difference.differing, "pixel"),
                                 describe(difference.box));
  if (difference.non_finite > 0)
    line += std::format("; {} with NaN or infinity, first at {}", difference.non_finite,
                        describe_sample(difference.first_non_finite));
  if (difference.worst_error == 0) return line;
  if (channel.holds_ids) return std::format("{}; IDs, as at {}", line, describe_sample(difference.worst));
  return std::format("{}; largest error {:.4g} at {}; {}", line, difference.worst_error,
                     describe_sample(difference.worst), describe_noise(difference));
}

std::vector<std::string> describe_exact_result(const PairResult& result, const std::optional<std::string>& layer) {
  std::vector<std::string> lines;
  const PixelDifferences& differences = *result.differences;
  if (result.status == Status::match && differences.pixels > 0) lines.push_back("allowed: " + describe(differences));
  for (const ChannelDifference& channel : differences.channels) {
    if (result.status != Status::match && channel.difference.differing > 0 &&
        channel.layer == layer.value_or(channel.layer))
      lines.push_back(describe_channel(channel));
  }
  const Difference& all = differences.overall;
  if (all.largest_error == 0 || layer) return lines;
  const bool is_tolerated = all.worst_error == 0;
  const Sample& sample = is_tolerated ? all.largest : all.worst;
  lines.push_back(std::format("overall: largest {}error {:.4g} at ({}, {}); {}", is_tolerated ? "tolerated " : "",
                              is_tolerated ? all.largest_error : all.worst_error, sample.x, sample.y,
                              describe_noise(all)));
  return lines;
}

}  // namespace

std::vector<std::string> explain(const PairResult& result, const std::optional<std::string>& layer) {
  std::vector<std::string> lines;
  for (const std::string& reason : result.reasons) lines.push_back(make_printable(reason));
  if (!result.alternative.empty()) lines.push_back("it matches the alternative " + quote(result.alternative));
  if (const auto& flip = result.flip) {
    lines.push_back(std::format("{}-FLIP of {}: mean {:.6f}, largest {:.4f} at ({}, {})",
                                flip->exposure_count > 0 ? "HDR" : "LDR", quote(flip->layer), flip->mean, flip->max,
                                flip->max_x, flip->max_y));
  } else if (const auto& noise = result.noise) {
    // The reasons hold only the most certain changes.
    int64_t unlisted_count = 0;
    std::vector<std::string> own;
    for (const NoiseChange& change : noise->changes) {
      const std::string line = describe(change);
      unlisted_count += std::ranges::contains(lines, line) ? 0 : 1;
      if (layer) std::erase(lines, line);
      if (change.layer == layer) own.push_back(line);
    }
    lines.insert_range(lines.begin(), own);
    if (unlisted_count > 0 && !layer)
      lines.push_back(std::format("--json lists {}", format_count(unlisted_count, "more change")));
    if (result.status == Status::match && noise->max_z > 0)
      lines.push_back(std::format("only noise: z reaches {:.1f}, of {:.1f} allowed", noise->max_z, noise->z_limit));
  } else if (result.differences) {
    lines.append_range(describe_exact_result(result, layer));
  }
  return lines;
}

std::string summarize(const std::vector<PairResult>& results) {
  std::map<Status, int> counts;
  for (const PairResult& result : results) ++counts[result.status];
  std::vector<std::string> shares;
  for (const auto& [status, count] : counts) shares.push_back(std::format("{} {}", count, get_name(status)));
  if (const auto accepted = std::ranges::count_if(results, &PairResult::accepted); accepted > 0)
    shares.push_back(std::format("{} accepted", accepted));
  return std::format("{}: {}", format_count(std::ssize(results), "image"), join_strings(shares, ", "));
}

std::string accept_command(const CompareJob& comparison, const std::vector<PairResult>& results) {
  if (comparison.accept || std::ranges::none_of(results, can_accept)) return "";

  std::string command = std::format("exrink compare {} {}", quote_path_for_shell(comparison.golden),
                                    quote_path_for_shell(comparison.test));
  // With the same options, so that an image that passed is not replaced.
  if (comparison.frames) command += " --frames=" + quote_for_shell(*comparison.frames);
  if (!comparison.config.empty()) command += " --config=" + quote_for_shell(comparison.config);
  for (const Setting& option : comparison.options)
    command +=
        std::format(" --{}{}{}", option.key, option.key == "channels" ? '=' : ' ', quote_for_shell(option.value));
  return command + " --accept";
}

}  // namespace exrink
