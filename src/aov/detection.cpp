#include "aov/detection.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace exrink {
namespace {

using Origin = Layer::Origin;

struct Candidate {
  int rank;
  std::string reason;
};

bool has_word(const std::string& name, const char* word) { return fold_name(name).contains(word); }
/// Words in the names of images that merely resemble the beauty.
constexpr std::array kNonBeautyWords = {"crypto", "noisy", "albedo", "diffuse", "specular", "normal", "mask", "ink"};

bool is_only(const Layer& layer, std::string_view letter) {
  return layer.components.size() == 1 && !layer.find(letter).empty();
}

/// Mitsuba and pbrt name components, not layers, so their layers are recognized by the others in the file.
struct FileTraits {
  explicit FileTraits(std::span<const Layer> layers)
      : is_mitsuba(
            std::ranges::any_of(layers, [](const Layer& layer) { return is_only(layer, "t") || is_only(layer, "i"); })),
        is_pbrt(std::ranges::any_of(layers,
                                    [](const Layer& layer) { return layer.name == "dzdx" || layer.name == "Ns"; })) {}

  bool is_mitsuba;
  bool is_pbrt;
};

std::optional<Candidate> rank_by_components(const FileTraits& file, const Layer& layer, Role role) {
  if (layer.origin != Origin::named) return std::nullopt;
  if ((role == "depth" && is_only(layer, "t")) || (role == "id" && is_only(layer, "i")))
    return Candidate{12, "Mitsuba's component"};
  if (layer.find("xyz").empty()) return std::nullopt;
  const bool is_position = fold_name(layer.leaf()) == "p" || has_word(layer.leaf(), "pos");
  if (role == "depth" && is_position && file.is_pbrt) {
    return Candidate{12, "pbrt's camera-space position"};
  }

  if (role == "normal" && has_word(layer.leaf(), "normal")) return Candidate{12, "its name says normal"};
  return role == "normal" && file.is_mitsuba && !is_position ? std::optional(Candidate{13, "Mitsuba's components"})
                                                             : std::nullopt;
}

std::string explain_alias(const LayerAlias& alias) {
  return alias.renderer == "plain" ? "its name" : std::format("{}'s name for it", alias.renderer);
}

std::optional<Candidate> rank_layer(const FileTraits& file, const Layer& layer, Role role, const std::string& group) {
  const bool inside = !group.empty() && is_inside(layer, group);
  const bool is_top_level = layer.origin == Origin::bare || layer.group().empty() ||
                            (file.is_mitsuba && group.empty() && !find_known_name(layer.leaf()));
  if (!(inside || is_top_level) || !make_pass(layer, role)) return std::nullopt;
  const int penalty = inside ? 0 : 100;
  if (role.is_auxiliary()) {
    return role.find_alias(layer.leaf()).transform([&](const LayerAlias& alias) {
      return Candidate{penalty + alias.rank, explain_alias(alias)};
    });
  }
  if (layer.origin == Origin::bare) {
    const auto has_prefix = [&](const char* word) { return fold_name(layer.name).starts_with(word); };
    if (role != "beauty" || (!inside && std::ranges::any_of(kNonBeautyWords, has_prefix))) return std::nullopt;
    return Candidate{penalty + (layer.name.empty() ? -1 : layer.find("a").empty() ? 6 : 5), "plain color channels"};
  }
  if (role == "beauty" && layer.name == group) return Candidate{8, "the file's one color layer"};
  const auto known = find_known_name(layer.leaf());
  if (!known || known->role != role) {
    auto candidate = known ? std::nullopt : rank_by_components(file, layer, role);
    if (candidate) candidate->rank += penalty;
    return candidate;
  }
  // A plain Z may be anything, so the name of its part counts: for it if that says depth, and against it if custom.
  const auto part_role = find_known_name(split_layer_name(layer.part_name).leaf);
  const bool is_custom_part = layer.origin == Origin::channel && has_word(layer.part_name, "custom") && !inside;
  const int part_penalty = is_custom_part ? 10 : role == "depth" && part_role && part_role->role == role ? -5 : 0;
  return Candidate{penalty + known->rank + part_penalty, explain_alias(*known)};
}

/// A color layer that is no other pass, nor an image that merely resembles the beauty.
bool could_be_beauty(const Layer& layer) {
  return layer.origin == Origin::named && !layer.find("rgb").empty() && !find_known_name(layer.leaf()) &&
         fold_name(layer.leaf()) != "p" &&
         !parse_number<unsigned>(layer.name.substr(std::max<size_t>(layer.name.size(), 2) - 2)) &&
         std::ranges::none_of(kNonBeautyWords, [&](const char* word) { return has_word(layer.leaf(), word); });
}

/// RenderMan writes `a` beside `Ci.r`, `Ci.g` and `Ci.b`.
Pass add_separate_alpha(Pass beauty, std::span<const Layer> layers) {
  for (const Layer& layer : layers) {
    if (beauty.channels.size() == 3 && layer.origin == Origin::bare && is_only(layer, "a") &&
        layer.first().part == beauty.channels[0].part)
      beauty.channels.push_back(layer.first());
  }
  return beauty;
}

}  // namespace

std::optional<Pass> make_pass(const Layer& layer, Role role) {
  const auto known = find_known_name(layer.leaf());
  Pass pass{.name = layer.name.empty() ? "RGB" : layer.name, .is_unreal = known && known->is_unreal};
  const auto take = [&](std::initializer_list<std::string_view> choices) {
    for (const std::string_view letters : choices) {
      if (pass.channels.empty()) pass.channels = layer.find(letters);
    }
  };
  if (role->kind == PassKind::color) {
    take({"rgba", "rgb"});
    if (layer.origin == Origin::bare && layer.find("r").empty()) take({"yyya", "yyy"});
  } else if (role->kind == PassKind::vector || role->kind == PassKind::position) {
    take({"xyz", "rgb"});
  } else if (role->kind == PassKind::motion) {
    take({"xyzw", "xy", "rg", "uv"});
  } else if (layer.components.size() == 1) {
    pass.channels = {layer.first()};
  } else {
    if (role->kind == PassKind::depth) take({"z"});
    if (pass.channels.empty() && !pass.is_unreal && !layer.find("rgb").empty() && !layer.leaf().starts_with("__"))
      pass.gray_channels = layer.find("gb");
    take({"r", "v", "x", "y"});
  }
  return pass.channels.empty() ? std::nullopt : std::optional(pass);
}

bool is_inside(const Layer& layer, const std::string& group) {
  const bool by_part =
      layer.group().empty() && layer.first().part_info().name == group && layer.first().file->info().parts.size() > 1;
  return layer.group() == group || layer.name == group || by_part;
}

std::string find_scene_group(std::span<const Layer> layers) {
  std::map<std::string, int> scores;  // 2 for a pass to draw from, and 1 for a beauty.
  for (const Layer& layer : layers) {
    const auto known = find_known_name(layer.leaf());
    if (layer.origin == Origin::bare) scores[""] |= 1;
    if (layer.origin != Origin::bare && layer.origin != Origin::component && known && make_pass(layer, known->role)) {
      scores[layer.group()] |= known->role == "beauty" ? 1 : 2;
    }
  }
  int best = 0;
  for (const auto& [group, score] : scores) best = std::max(best, score);
  if (std::ranges::none_of(scores, [](const auto& entry) { return (entry.second & 1) != 0; }) &&
      std::ranges::count_if(layers, could_be_beauty) == 1 && (scores.empty() || scores.contains(""))) {
    return std::ranges::find_if(layers, could_be_beauty)->name;
  }
  std::vector<std::string> winners;
  for (const auto& [group, score] : scores) {
    if (score == best) winners.push_back(group);
  }
  if (winners.size() > 1 && !winners[0].empty()) {
    throw input_error("{} has several view layers: {}. Choose one with `view_layer`.", quote(layers[0].first().path()),
                      quote_all(winners));
  }
  return winners.empty() ? "" : winners[0];
}

std::vector<std::string> list_lookalikes(std::span<const Layer> layers, Role role) {
  std::vector<std::string> names;
  for (const Layer& layer : layers) {
    const std::string leaf = fold_name(layer.leaf());
    const bool has_hint =
        std::ranges::any_of(role->hints, [&](std::string_view hint) { return !hint.empty() && leaf.contains(hint); });
    if (has_hint && layer.origin != Origin::component && !find_known_name(leaf) && !is_cryptomatte_name(leaf) &&
        make_pass(layer, role))
      names.push_back(layer.name);
  }
  return names;
}

std::optional<Pass> detect_pass(std::span<const Layer> layers, Role role, const std::string& group) {
  const FileTraits file(layers);
  std::map<int, std::vector<Pass>> by_rank;
  for (const Layer& layer : layers) {
    const auto candidate = rank_layer(file, layer, role, group);
    if (!candidate) continue;
    Pass pass = *make_pass(layer, role);
    pass.reason = candidate->reason;
    std::vector<Pass>& ties = by_rank[candidate->rank];
    if (std::ranges::count(ties, pass.channels, &Pass::channels) == 0) ties.push_back(std::move(pass));
  }
  if (by_rank.empty()) return std::nullopt;
  const std::vector<Pass>& best = by_rank.begin()->second;
  if (best.size() == 1) return role == "beauty" ? add_separate_alpha(best[0], layers) : best[0];
  std::vector<std::string> names;
  for (const Pass& pass : best) {
    const bool same_name =
        std::ranges::count(best, pass.name, &Pass::name) > 1 && !pass.channels[0].part_info().name.empty();
    names.push_back(same_name ? pass.channels[0].part_info().name : pass.name);
  }
  throw input_error("{} has several candidates for the {}: {}. Choose one with `{}`.",
                    quote(best[0].channels[0].path()), role->name, quote_all(names), role->name);
}

}  // namespace exrink
