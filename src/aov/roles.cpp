#include "aov/roles.h"

#include "base/text.h"

namespace exrink {

std::optional<Role> Role::find(std::string_view name) {
  const auto* found = std::ranges::find(kRoles, name, &RoleInfo::name);
  return found == kRoles.end() ? std::nullopt : std::optional(Role(*found));
}

std::optional<LayerAlias> Role::find_alias(std::string_view leaf) const {
  const std::string folded = fold_name(leaf);
  for (const LayerAlias& alias : info_->aliases) {
    if (alias.name.starts_with('*') ? folded.contains(alias.name.substr(1)) : !folded.empty() && folded == alias.name)
      return alias;
  }
  return std::nullopt;
}

std::optional<KnownName> find_known_name(std::string_view leaf) {
  // Custom roles first: "CustomDepthAsWorldDepth" is not the scene's depth.
  for (const bool is_custom : {true, false}) {
    for (const RoleInfo& info : kRoles) {
      const Role role(info);
      if (role.is_custom() != is_custom || role.is_auxiliary()) continue;
      if (const auto alias = role.find_alias(leaf)) return KnownName{*alias, role};
    }
  }
  return std::nullopt;
}

bool is_stencil_name(std::string_view name) { return fold_name(name).contains("stencil"); }

bool is_cryptomatte_name(std::string_view name) {
  const std::string plain = fold_name(name);
  return plain.contains("crypto") || plain.contains("hitproxy");
}

std::string normalize_component(std::string_view component) {
  const std::string plain = fold_name(component);
  return plain == "red" || plain == "green" || plain == "blue" || plain == "alpha" ? plain.substr(0, 1) : plain;
}

}  // namespace exrink
