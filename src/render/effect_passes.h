#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "aov/encodings.h"
#include "aov/pass_finder.h"
#include "effects/resolve_look.h"
#include "render/name_choice.h"

namespace exrink {

/// The passes that one effect reads.
struct EffectPasses {
  bool is_custom = false;
  std::optional<Pass> depth;
  std::optional<Pass> scene_depth;  ///< Tells the visible parts of custom passes from the hidden.
  std::optional<Pass> normal;
  std::optional<Pass> id;
  std::optional<Pass> mask;
  std::optional<Pass> width_map;
  std::optional<Pass> color_map;
  std::optional<Pass> edge_pass;
  std::optional<Pass> brush;   ///< An image of its own size, which `list_channels` leaves out.
  std::optional<Pass> anchor;  ///< Rest or world positions.
  std::optional<Pass> motion;
  std::optional<Pass> empty_id;        ///< An ID pass that was passed over because it seems to have no object.
  const Cryptomatte* named = nullptr;  ///< Gives the labels, if present.
  NamedMattes names;                   ///< If not empty, it starts with `named`.
  const Cryptomatte* objects = nullptr;
  const Cryptomatte* materials = nullptr;

  [[nodiscard]] std::vector<ChannelRef> list_channels() const;
};

/// The outcome of every search for a pass, by a name for messages, such as "normal pass".
struct PassLookups {
  std::set<std::string> found;
  std::set<std::string> missing;

  void record(const std::string& name, bool is_found) { (is_found ? found : missing).insert(name); }
};

/// What a job reads in addition to the passes of its effects.
struct SurfaceNeeds {
  bool has_shutter = false;
  bool has_defocus = false;
  bool has_aovs = false;
};

/// Chooses an effect's passes. Throws an input Error if one that it needs is missing or unusable.
EffectPasses choose_passes(const Effect& effect, SurfaceNeeds needs, PassFinder& finder, const PassEncodings& encodings,
                           PassLookups& lookups, Warnings& warnings);

/// Returns the likely reason why an effect inked nothing, as Message markup.
std::string explain_no_ink(const EffectSettings& settings, const EffectPasses& passes);

}  // namespace exrink
