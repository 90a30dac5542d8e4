#include "compare/machine_formats.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "base/text.h"
#include "compare/result_text.h"
#include "metrics/compare_options.h"

namespace exrink {
namespace {

using Json = nlohmann::ordered_json;

/// JSON has no number for these, so they are the words that Python's float() reads.
Json value_json(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

Json sample_json(const Sample& sample) {
  return {{"x", sample.x}, {"y", sample.y}, {"golden", value_json(sample.golden)}, {"test", value_json(sample.test)}};
}

Json box_json(const Box& box) {
  if (box.empty()) return nullptr;
  return {{"x", box.x0}, {"y", box.y0}, {"width", box.width()}, {"height", box.height()}};
}

void add_errors(Json& object, const Difference& difference) {
  const bool any = difference.largest_error > 0;
  object["max_error"] = difference.largest_error;
  object["max_error_at"] = any ? sample_json(difference.largest) : Json();
  object["worst_at"] = difference.worst_error > 0 ? sample_json(difference.worst) : Json();
  object["rms"] = difference.compute_rms();
  object["psnr"] = any ? Json(difference.compute_psnr()) : Json();
}

Json channel_json(const ChannelDifference& channel) {
  const Difference& difference = channel.difference;
  Json object = {{"name", make_printable(channel.name)},
                 {"ids", channel.holds_ids},
                 {"pixels", difference.differing},
                 {"box", box_json(difference.box)},
                 {"non_finite", difference.non_finite},
                 {"non_finite_at", difference.non_finite > 0 ? sample_json(difference.first_non_finite) : Json()}};
  add_errors(object, difference);
  return object;
}

Json describe_noise_result(const NoiseResult& noise) {
  Json changes = Json::array();
  for (const NoiseChange& change : noise.changes) {
    changes.push_back({{"channel", make_printable(change.channel)},
                       {"ids", change.holds_ids},
                       {"box", box_json(change.box)},
                       {"change", change.relative_change},
                       {"shift", change.shift},
                       {"z", change.z},
                       {"z_limit", change.z_limit}});
  }
  return {{"max_z", noise.max_z}, {"z_limit", noise.z_limit}, {"changes", changes}};
}

Json result_json(const PairResult& result) {
  const FilePair& files = result.files;
  Json object = {{"name", make_printable(files.name)},
                 {"golden", make_printable(files.golden)},
                 {"test", make_printable(files.test)},
                 {"frame", files.frame ? Json(*files.frame) : Json()},
                 {"status", get_name(result.status)},
                 {"metric", get_name(files.options.metric)},
                 {"alternative", result.alternative.empty() ? Json() : Json(make_printable(result.alternative))},
                 {"accepted", result.accepted},
                 {"reasons", Json::array()}};
  for (const std::string& reason : result.reasons) object["reasons"].push_back(make_printable(reason));
  if (result.noise) object["noise"] = describe_noise_result(*result.noise);
  if (const auto& flip = result.flip)
    object["flip"] = {{"mean", flip->mean},
                      {"max", flip->max},
                      {"layer", make_printable(flip->layer)},
                      {"exposures", flip->exposure_count}};
  if (!result.differences) return object;
  const PixelDifferences& differences = *result.differences;
  object["pixels"] = differences.pixels;
  object["percent"] = differences.compute_percent();
  object["box"] = box_json(differences.box);
  object["largest_patch"] = differences.largest_patch.pixels > 0 ? Json(differences.largest_patch.pixels) : Json();
  add_errors(object, differences.overall);
  object["channels"] = Json::array();
  for (const ChannelDifference& channel : differences.channels) object["channels"].push_back(channel_json(channel));
  return object;
}

std::string junit_case(const PairResult& result, const std::string& accept_command) {
  const std::string opening = std::format(R"(    <testcase classname="exrink.compare" name="{}" time="{:.3f}")",
                                          escape_xml(result.files.name), result.seconds);
  if (result.code == ExitCode::ok) return opening + "/>\n";
  std::vector<std::string> lines = explain(result);
  if (result.code == ExitCode::different && !accept_command.empty()) lines.push_back("To accept: " + accept_command);
  for (std::string& line : lines) line = escape_xml(line);
  return std::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n", opening,
                     result.code == ExitCode::different ? "failure" : "error", get_name(result.status), lines.front(),
                     join_strings(lines, "\n"));
}

}  // namespace

std::string format_json(const std::vector<PairResult>& results, const std::string& accept_command) {
  const auto matches = [](const PairResult& result) { return result.status == Status::match; };
  Json document = {{"match", std::ranges::all_of(results, matches)},
                   {"exit_code", static_cast<int>(get_exit_code(results))},
                   {"accept_command", accept_command.empty() ? Json() : Json(accept_command)},
                   {"images", Json::array()}};
  for (const PairResult& result : results) document["images"].push_back(result_json(result));
  return document.dump(2) + "\n";
}

std::string format_junit(const std::vector<PairResult>& results, const std::string& accept_command) {
  const auto passes = std::ranges::count(results, ExitCode::ok, &PairResult::code);
  const auto failures = std::ranges::count(results, ExitCode::different, &PairResult::code);
  const std::string totals =
      std::format(R"(name="exrink compare" tests="{}" failures="{}" errors="{}" time="{:.3f}")", results.size(),
                  failures, std::ssize(results) - passes - failures,
                  std::ranges::fold_left(results | std::views::transform(&PairResult::seconds), 0.0, std::plus()));
  std::string document =
      std::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
  for (const PairResult& result : results) document += junit_case(result, accept_command);
  return document + "  </testsuite>\n</testsuites>\n";
}

}  // namespace exrink
