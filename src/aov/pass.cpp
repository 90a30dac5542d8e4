#include "aov/pass.h"

#include <array>
#include <ranges>
#include <tuple>
#include <utility>

#include "aov/roles.h"
#include "base/error.h"
#include "base/text.h"

namespace exrink {

bool Pass::is_stencil() const { return is_stencil_name(name + channels[0].info().name); }

bool Pass::is_cycles_motion() const {
  const auto has_cycles_name = [](const std::string& layer) {
    return Role("motion").find_alias(split_layer_name(layer).leaf).value_or(LayerAlias{}).renderer == "Blender";
  };
  return has_cycles_name(name) || has_cycles_name(split_layer_name(channels[0].info().name).parent);
}

std::string get_source(const PassOptions& options, Role role) {
  const auto found = options.sources.find(role->name);
  return found == options.sources.end() ? "" : found->second;
}

void validate_options(const PassOptions& options) {
  for (const auto& [name, source] : options.sources) {
    if (Role::find(name)) continue;
    const auto roles = kRoles | std::views::transform(&RoleInfo::name) | std::ranges::to<std::vector<std::string>>();
    throw argument_error("{} is not a pass role. The roles are {}.", quote(name), quote_all(roles));
  }
  for (const auto& [name, value] :
       {std::pair("depth_far", options.depth_far), std::pair("id_scale", options.id_scale)}) {
    if (value && !(*value > 0)) throw argument_error("`{}` {}: give a number above 0.", name, *value);
  }
  if (const auto scale = options.motion_scale; scale && !std::isfinite((*scale)[0] + (*scale)[1]))
    throw argument_error("`motion_scale` {},{}: give two finite numbers.", (*scale)[0], (*scale)[1]);
  const auto is_none = [&](Role role) { return get_source(options, role) == "none"; };
  const auto is_given = [](const std::string& source) { return !source.empty() && source != "none"; };
  const bool has_custom_depth = is_given(get_source(options, "custom_depth"));
  const bool has_custom_id = is_given(get_source(options, "custom_id"));
  // An encoding may also describe custom passes.
  const bool has_custom = is_given(options.custom);
  const bool lacks_depth = is_none("depth") && !has_custom && !has_custom_depth;
  const std::array<std::tuple<bool, const char*, const char*>, 7> conflicts = {{
      {options.custom == "none" && has_custom_depth, "custom", "custom_depth"},
      {options.custom == "none" && has_custom_id, "custom", "custom_id"},
      {lacks_depth && options.depth_is != DepthEncoding::distance, "depth", "depth_is"},
      {lacks_depth && options.depth_far, "depth", "depth_far"},
      {is_none("normal") && !has_custom && options.normal_is, "normal", "normal_is"},
      {is_none("id") && !has_custom && !has_custom_id && options.id_scale, "id", "id_scale"},
      {is_none("motion") && options.motion_scale, "motion", "motion_scale"},
  }};
  for (const auto& [is_conflict, disabled, other] : conflicts) {
    if (is_conflict) throw argument_error("`{}` none contradicts `{}`. Leave one of them out.", disabled, other);
  }
}

std::vector<std::string> list_sources(const PassOptions& options) {
  std::vector<std::string> sources = {options.cryptomatte, options.custom};
  sources.append_range(options.sources | std::views::values);
  return sources;
}

std::vector<std::string> list_possible_files(const std::string& source) {
  std::vector<std::string> files;
  for (size_t end = source.size(); end != std::string::npos && end > 0; end = source.rfind(':', end - 1))
    files.push_back(source.substr(0, end));
  return files;
}

}  // namespace exrink
