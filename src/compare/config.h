#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>
#include "compare/pair_result.h"
#include "exrink/look.h"
#include "look/selector.h"

namespace exrink {

/// The options of each image: those of the command line and of a `--config` file.
class CompareConfig {
 public:
  /// `path` is empty without a file. `given` are the command line's options. Throws an invalid-argument Error.
  CompareConfig(const std::string& path, std::span<const Setting> given);

  /// Sets the options and the alternatives of `files`, whose name is a relative path if `is_in_directory`.
  void apply_rules(FilePair& files, bool is_in_directory);
  /// Returns a warning for each rule that has matched no image so far, and each option that has had no effect.
  [[nodiscard]] Warnings warn_of_unused_rules() const;

 private:
  struct Rule {
    std::string origin;
    std::vector<NamePattern> patterns;  ///< None for a rule that applies to every image.
    std::vector<Setting> options;
    std::optional<std::vector<std::string>> alternatives;
    std::set<Metric> metrics;  ///< Of the images that it has matched.
  };

  class Reader;

  std::vector<Rule> rules_;  ///< A later one overrides an earlier one.
};

}  // namespace exrink
