#pragma once

#include <array>
#include <string>
#include "exrink/compare.h"

namespace exrink {

/// Throws an invalid-argument Error for an option that is out of range.
void validate_options(const CompareOptions& options);

/// Sets the option with the long name `name`, such as "max-flip", from `text`. Throws an invalid-argument Error.
void set_compare_option(CompareOptions& options, std::string_view name, const std::string& text);

bool is_option_of_metric(std::string_view name, Metric metric);

/// Throws an invalid-argument Error if the option `name` has no effect under `metric`.
void require_option_of_metric(std::string_view name, Metric metric);

/// The long names that `set_compare_option` takes.
inline constexpr std::array<std::string_view, 7> kCompareOptionNames = {
    "metric", "channels", "tolerance", "allow-percent", "max-patch", "significance", "max-flip"};

std::string_view get_name(Metric metric);

}  // namespace exrink
