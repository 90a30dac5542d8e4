#pragma once

#include <map>
#include <string>

namespace exrink {

/// Refuses an output that is an input or another output under any path or link, whether or not it exists yet.
class OverwriteGuard {
 public:
  /// Both throw an invalid-argument Error on a collision.
  void add_output(const std::string& path);
  /// Call it after all outputs are added.
  void check_input(const std::string& path) const;

 private:
  std::map<std::string, std::string> outputs_;  ///< Paths by file identity.
  bool has_new_output_ = false;
};

}  // namespace exrink
