#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace exrink {

/// What a pass holds, which decides its channels and how its values are normalized.
enum class PassKind { color, depth, vector, id, position, motion };

/// A layer name that a renderer uses for a pass.
struct LayerAlias {
  std::string_view name;  ///< Folded, as by `fold_name`. With a leading star it matches anywhere in a name.
  int rank = 0;           ///< Of two candidates for a role, the lower wins.
  std::string_view renderer = "plain";
  bool is_unreal = false;  ///< Only red holds the value, and the sky lies at a finite depth.
};

struct RoleInfo {
  std::string_view name;  ///< Also the name of its option and of its member in `inspect --json`.
  PassKind kind;
  std::string_view scene_role;  ///< For a pass of the custom layer, the role that it mirrors; otherwise empty.
  std::string_view help;
  std::array<LayerAlias, 12> aliases;
  /// An unused layer whose folded name contains one of these is reported if the role has no pass.
  std::array<std::string_view, 6> hints{};
};

/// The pass roles. Options, detection, `inspect` and the layer names of `FrameView` all come from this table.
// clang-format off
inline constexpr auto kRoles = std::to_array<RoleInfo>({
    {"beauty", PassKind::color, "", "The image to draw on",
     {{{"combined", 0, "Blender"}, {"rgba"}, {"rgb"}, {"beauty", 1}, {"c", 1, "Karma"}, {"ci", 1, "RenderMan"},
       {"finalimage", 1, "Unreal"}, {"image", 1, "Blender"}, {"color", 2, "Blender"}}}},
    {"depth", PassKind::depth, "", "Distance from the camera",
     {{{"z"}, {"depth", 1}, {"pz", 1, "Mantra"}, {"zdepth", 2, "V-Ray"}, {"vrayzdepth", 2, "V-Ray"},
       {"cgeometryzdepth", 2, "Corona"}, {"*worlddepth", 2, "Unreal", true}}},
     {"depth", "zbuf"}},
    {"normal", PassKind::vector, "", "Surface normals, in any space",
     {{{"n"}, {"normal", 1}, {"normals", 1, "V-Ray"}, {"nn", 1, "RenderMan"}, {"nworld", 2, "RenderMan"},
       {"vraynormals", 2, "V-Ray"}, {"cgeometrynormalsshading", 2, "Corona"}, {"*worldnormal", 2, "Unreal"},
       {"*cameranormal", 3, "Unreal"}}},
     {"normal", "nrm", "ncam", "nworld"}},
    {"id", PassKind::id, "", "Object or stencil IDs",
     {{{"id"}, {"indexob", 0, "Blender"}, {"objectindex", 0, "Blender"}, {"objectid", 1, "Redshift"},
       {"vrayobjectid", 1, "V-Ray"}, {"stencil", 1}, {"vrayrenderid", 2, "V-Ray"}, {"indexma", 3, "Blender"},
       {"materialindex", 3, "Blender"}}},
     {"objectid", "objid", "instanceid", "segment", "stencil", "idpass"}},
    {"custom_depth", PassKind::depth, "depth", "The depth of the selected objects rendered alone",
     {{{"*customdepth", 0, "Unreal", true}}}},
    {"custom_id", PassKind::id, "id", "The IDs of the selected objects rendered alone",
     {{{"*customstencil", 0, "Unreal", true}, {"customid"}}}},
    {"pref", PassKind::position, "", "Rest positions, which anchor dashes and wobble",
     {{{"pref"}, {"rest", 1, "Karma"}, {"restp", 2}, {"prest", 3}, {"restposition", 4}}}},
    {"position", PassKind::position, "", "World positions, which do that without rest positions",
     {{{"position"}, {"pworld", 1, "RenderMan"}, {"worldposition", 2}, {"p", 3}}}},
    {"motion", PassKind::motion, "", "Motion vectors",
     {{{"vector", 0, "Blender"}, {"motion", 1}, {"motionvector", 2, "Arnold"}, {"motionvectors", 3, "Redshift"},
       {"velocity", 4}, {"vrayvelocity", 5, "V-Ray"}, {"mv", 6}}}},
});
// clang-format on

/// A row of `kRoles`. It converts from a string literal, and an unknown name does not compile.
class Role {
 public:
  constexpr explicit Role(const RoleInfo& info) : info_(&info) {}
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval Role(const char* name) : Role(*std::ranges::find(kRoles, name, &RoleInfo::name)) {}

  static std::optional<Role> find(std::string_view name);

  const RoleInfo* operator->() const { return info_; }
  bool operator==(const Role&) const = default;

  [[nodiscard]] bool is_custom() const { return !info_->scene_role.empty(); }
  /// Whether its pass only modifies lines. The name of such a pass says nothing about the layout of a file.
  [[nodiscard]] bool is_auxiliary() const {
    return info_->kind == PassKind::position || info_->kind == PassKind::motion;
  }
  /// Returns the alias that matches the leaf of a layer name, ignoring case and punctuation.
  [[nodiscard]] std::optional<LayerAlias> find_alias(std::string_view leaf) const;
  /// Returns the role that a custom role mirrors, or else this one.
  [[nodiscard]] Role get_scene_role() const { return find(info_->scene_role).value_or(*this); }

 private:
  const RoleInfo* info_;
};

struct KnownName : LayerAlias {
  Role role;
};

/// Looks up the leaf of a layer name in all but the auxiliary roles.
std::optional<KnownName> find_known_name(std::string_view leaf);

bool is_stencil_name(std::string_view name);

/// Whether the name alone shows that a layer belongs to a Cryptomatte.
bool is_cryptomatte_name(std::string_view name);

/// Returns "r", "g", "b" or "a" for any spelling of a color component, and any other component folded.
std::string normalize_component(std::string_view component);

}  // namespace exrink
