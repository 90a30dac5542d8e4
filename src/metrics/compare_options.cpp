#include "metrics/compare_options.h"

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <string>
#include "base/error.h"
#include "base/text.h"

namespace exrink {
namespace {

constexpr std::array<std::string_view, 3> kMetricNames = {"exact", "noise", "flip"};

/// Returns the option as Message markup.
std::string mark_compare_option(std::string_view name) {
  std::string parameter = std::format("`{}`", name);
  std::ranges::replace(parameter, '-', '_');
  return mark_parameters(parameter);
}

Metric get_option_metric(std::string_view name) {
  return name == "significance" ? Metric::noise : name == "max-flip" ? Metric::flip : Metric::exact;
}

template <class T>
void parse_option_number(std::string_view name, const std::string& text, T& value) {
  const std::string_view digits = trim_whitespace(text);
  const std::optional<T> number = parse_number<T>(digits.substr(digits.starts_with('+') ? 1 : 0));
  if (!number)
    throw argument_error("{} {}: give a {}.", mark_compare_option(name), quote(text),
                         std::is_integral_v<T> ? "whole number" : "number");
  value = *number;
}

}  // namespace

void validate_options(const CompareOptions& options) {
  // Each test is written so that a NaN fails it.
  if (!(options.tolerance >= 0 && std::isfinite(options.tolerance)))
    throw argument_error("`tolerance` {} is out of range. Give 0 or more, such as 0.001.", options.tolerance);
  if (!(options.allow_percent >= 0 && options.allow_percent <= 100))
    throw argument_error("`allow_percent` {} is out of range. Give 0 to 100.", options.allow_percent);
  if (options.max_patch < 1) throw argument_error("`max_patch` {} is out of range. Give 1 or more.", options.max_patch);
  if (options.channels && trim_whitespace(*options.channels).empty())
    throw argument_error("`channels` is empty. Name channels or layers, such as R,G,B, or leave it out.");
  if (!(options.significance > 0 && options.significance < 1))
    throw argument_error("`significance` {} is out of range. Give a probability between 0 and 1, such as 1e-6.",
                         options.significance);
  if (!(options.max_flip >= 0 && options.max_flip <= 1))
    throw argument_error("`max_flip` {} is out of range. Give 0 to 1.", options.max_flip);
}

void set_compare_option(CompareOptions& options, std::string_view name, const std::string& text) {
  if (!std::ranges::contains(kCompareOptionNames, name)) {
    throw argument_error(
        "{} is no option of compare. Did you mean {}?", quote(name),
        mark_compare_option(find_nearest_words(name, {kCompareOptionNames.begin(), kCompareOptionNames.end()}, 1)[0]));
  }
  if (name == "metric") {
    if (!std::ranges::contains(kMetricNames, text))
      throw argument_error("`metric` {}: give exact, noise or flip.", quote(text));
    options.metric = static_cast<Metric>(std::ranges::find(kMetricNames, text) - kMetricNames.begin());
  }
  if (name == "channels") options.channels = text;
  if (name == "tolerance") parse_option_number(name, text, options.tolerance);
  if (name == "allow-percent") parse_option_number(name, text, options.allow_percent);
  if (name == "max-patch") parse_option_number(name, text, options.max_patch);
  if (name == "significance") parse_option_number(name, text, options.significance);
  if (name == "max-flip") parse_option_number(name, text, options.max_flip);
  validate_options(options);
}

bool is_option_of_metric(std::string_view name, Metric metric) {
  return name == "metric" || name == "channels" || get_option_metric(name) == metric;
}

void require_option_of_metric(std::string_view name, Metric metric) {
  if (is_option_of_metric(name, metric)) return;
  throw argument_error("{} has no effect with `metric` {}. Leave it out, or give `metric` {}.",
                       mark_compare_option(name), get_name(metric), get_name(get_option_metric(name)));
}

std::string_view get_name(Metric metric) { return kMetricNames.at(std::to_underlying(metric)); }

}  // namespace exrink
