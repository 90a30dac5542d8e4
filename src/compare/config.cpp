#include "compare/config.h"

#include <algorithm>
#include <format>
#include <span>
#include <string>
#include <vector>
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "look/toml_values.h"
#include "metrics/compare_options.h"

namespace exrink {
namespace {

void apply_config_setting(CompareOptions& options, const Setting& setting) try {
  set_compare_option(options, setting.key, setting.value);
} catch (const Error& error) {
  if (setting.origin.empty()) throw;
  // In a file, an option has no dashes before its name.
  throw argument_error("{}{}", setting.origin, error.message().format_text([](std::string_view name) {
    std::string key(name);
    std::ranges::replace(key, '_', '-');
    return key;
  }));
}

}  // namespace

class CompareConfig::Reader {
 public:
  explicit Reader(const std::string& path) : path_(path) {}

  /// Returns the file's own options, and then its rules.
  [[nodiscard]] std::vector<Rule> read_rules() const {
    const toml::table document =
        parse_toml(read_file(path_, limits::kLookBytes, ErrorKind::invalid_argument), path_,
                   "It must be UTF-8 text with its words in quotes; see 'man exrink-compare'.");
    std::vector<Rule> rules = {read_rule(document, true)};
    const toml::node* list = document.get("rule");
    if (list == nullptr) return rules;
    if (!list->is_array_of_tables())
      throw argument_error("{}start each rule with a line [[rule]].", format_origin(list->source(), path_));
    for (const toml::node& node : *list->as_array()) {
      if (rules.emplace_back(read_rule(*node.as_table(), false)).patterns.empty())
        throw argument_error("{}this rule names no image. Add a line such as: match = \"hero/*.exr\"",
                             rules.back().origin);
    }
    return rules;
  }

 private:
  static std::vector<std::string> read_strings(const toml::node& node, const std::string& origin) {
    if (!node.is_array()) return {format_toml_value(node, origin)};
    std::vector<std::string> strings;
    for (const toml::node& item : *node.as_array()) strings.push_back(format_toml_value(item, origin));
    return strings;
  }

  [[nodiscard]] std::vector<std::string> read_directories(const toml::node& node, const std::string& origin) const {
    std::vector<std::string> directories = read_strings(node, origin);
    for (std::string& directory : directories) {
      directory = std::filesystem::path(path_).parent_path() / directory;
      if (std::error_code ignored; !std::filesystem::is_directory(directory, ignored))
        throw argument_error("{}the alternative {} is no directory. Give its path from this file.", origin,
                             quote(directory));
    }
    return directories;
  }

  [[nodiscard]] Rule read_rule(const toml::table& table, bool is_top) const {
    Rule rule{format_origin(table.source(), path_)};
    std::vector<std::string> keys(kCompareOptionNames.begin(), kCompareOptionNames.end());
    keys.insert(keys.end(), {"alternatives", is_top ? "rule" : "match"});
    CompareOptions checked;
    for (const auto& [key, node] : table) {
      const std::string origin = format_origin(key.source(), path_);
      if (!std::ranges::contains(keys, key.str())) {
        throw argument_error("{}{} is no key here. Did you mean '{}'? Start each rule with a line [[rule]].", origin,
                             quote(key.str()), find_nearest_words(key.str(), keys, 1)[0]);
      }
      if (key == "alternatives") {
        rule.alternatives = read_directories(node, origin);
      } else if (key == "match") {
        for (const std::string& pattern : read_strings(node, origin)) rule.patterns.emplace_back(pattern);
      } else if (key != "rule") {
        apply_config_setting(
            checked, rule.options.emplace_back(std::string(key.str()), format_toml_value(node, origin), origin));
      }
    }
    return rule;
  }

  const std::string& path_;
};

CompareConfig::CompareConfig(const std::string& path, std::span<const Setting> given)
    : rules_(path.empty() ? std::vector<Rule>(1) : Reader(path).read_rules()) {
  CompareOptions options;
  for (const Setting& setting : given) apply_config_setting(options, setting);
  for (const Setting& setting : path.empty() ? given : std::span<const Setting>())
    require_option_of_metric(setting.key, options.metric);
  rules_[0].options.append_range(given);
}

void CompareConfig::apply_rules(FilePair& files, bool is_in_directory) {
  const std::string path = "/" + (is_in_directory ? files.name : files.test);
  const auto matches = [&](const NamePattern& pattern) { return NamePattern("*/" + pattern.text()).matches(path); };
  std::vector<Rule*> applied;
  for (Rule& rule : rules_) {
    if (!rule.patterns.empty() && std::ranges::none_of(rule.patterns, matches)) continue;
    applied.push_back(&rule);
    for (const Setting& setting : rule.options) apply_config_setting(files.options, setting);
    if (!rule.alternatives) continue;
    const std::filesystem::path name =
        is_in_directory ? files.name : std::filesystem::path(files.golden).filename().string();
    files.alternatives.clear();
    for (const std::string& directory : *rule.alternatives) files.alternatives.push_back(directory / name);
  }
  for (Rule* rule : applied) rule->metrics.insert(files.options.metric);
  if (files.options.metric != Metric::exact) files.options.tolerance = 0;
}

Warnings CompareConfig::warn_of_unused_rules() const {
  Warnings warnings;
  for (const Rule& rule : rules_) {
    for (const Setting& setting : rule.options) {
      const auto has_effect = [&](Metric metric) { return is_option_of_metric(setting.key, metric); };
      if (!rule.metrics.empty() && std::ranges::none_of(rule.metrics, has_effect))
        warnings.emplace_back(
            std::format("{}{} has no effect under the metric of its images. Remove it.", setting.origin, setting.key));
    }
    if (rule.metrics.empty() && !rule.patterns.empty())
      warnings.emplace_back(std::format("{}{} matches no image. Correct the rule, or remove it.", rule.origin,
                                        quote(rule.patterns[0].text())));
  }
  return warnings;
}

}  // namespace exrink
