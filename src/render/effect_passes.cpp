#include "render/effect_passes.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/text.h"

namespace exrink {
namespace {

using Mattes = std::vector<const Cryptomatte*>;
using Subject = Cryptomatte::Subject;

class PassChooser {
 public:
  PassChooser(const Effect& effect, PassFinder& finder, const PassEncodings& encodings, PassLookups& lookups,
              Warnings& warnings)
      : effect_(effect),
        settings_(*effect.settings),
        traits_(settings_.traits),
        finder_(finder),
        encodings_(encodings),
        lookups_(lookups),
        warnings_(warnings),
        prefix_(std::format("{}: {}", quote(finder.file()->info().path), settings_.get_label())) {}

  EffectPasses choose(SurfaceNeeds needs) {
    choose_source();
    chosen_.depth = find_pass("depth");
    choose_labels();
    if (traits_.inks_scene || (traits_.is_subpixel && chosen_.named == nullptr) || !traits_.normal_key.empty())
      chosen_.normal = find_pass("normal");
    if (traits_.inks_scene && traits_.is_subpixel) choose_borders();
    choose_maps();
    if (traits_.uses_anchor) chosen_.anchor = find_pass("pref").or_else([&] { return find_pass("position"); });
    check_sufficient();
    choose_surfaces(needs);
    if (chosen_.is_custom && settings_.show != Show::all) choose_scene_depth();
    warn_of_missing_passes();
    return chosen_;
  }

 private:
  /// Returns the pass unless it is unusable. That is an error only for a pass that was named.
  std::optional<Pass> find_pass(Role role) {
    std::optional<Pass> pass = chosen_.is_custom ? custom_.get_pass(role) : finder_.find_pass(role);
    lookups_.record(std::format("{}{} pass", chosen_.is_custom ? "custom " : "", role->name), pass.has_value());
    const std::optional<Error> defect = pass ? encodings_.find_defect(*pass) : std::nullopt;
    if (!defect) return pass;
    if (pass->was_given) throw Error(*defect);
    defects_.push_back(*defect);
    return std::nullopt;
  }

  /// Throws the defect of a pass that was left out, which is then the cause, or else `error`.
  [[noreturn]] void fail(const Error& error) const { throw Error(defects_.empty() ? error : defects_.back()); }

  [[nodiscard]] bool has_labels() const { return chosen_.id || chosen_.named != nullptr || chosen_.objects != nullptr; }

  void choose_maps() {
    const auto find_map = [&](const PassName& name, Role role, const char* key) {
      return name.is_set() ? std::optional(finder_.find_named_pass(name.text, role, key)) : std::nullopt;
    };
    chosen_.mask = find_map(settings_.mask, "id", "mask=");
    chosen_.width_map = find_map(traits_.width_map, "id", "width-map=");
    chosen_.color_map = find_map(traits_.color_map, "beauty", "color-map=");
    if (traits_.brush_file.is_set() && !finder_.has_file(traits_.brush_file.text)) {
      throw input_error(
          "{} has brush={}, but there is no such file. Give pencil, dry, or an image's path from the working "
          "directory.",
          prefix_, quote(traits_.brush_file.text));
    }
    chosen_.brush = find_map(traits_.brush_file, "beauty", "brush=");
    try {
      chosen_.edge_pass = find_map(traits_.edge_pass, "normal", "edge-pass=");
    } catch (const Error&) {  // It does not have three channels.
      chosen_.edge_pass = find_map(traits_.edge_pass, "id", "edge-pass=");
    }
  }

  void choose_surfaces(SurfaceNeeds needs) {
    const bool is_blurred = settings_.blur == BlurMode::automatic;
    const bool has_shutter = needs.has_shutter && is_blurred;
    if (!chosen_.depth && (needs.has_aovs || (needs.has_defocus && is_blurred))) {
      fail(input_error("{0}: `{1}` needs a depth pass. Give `depth`, or leave `{1}` out.", prefix_,
                       needs.has_aovs ? "ink_aovs" : "defocus"));
    }
    if (!has_shutter && !needs.has_aovs) return;
    // Custom passes without vectors of their own move as the scene does.
    chosen_.motion =
        find_pass("motion").or_else([&] { return chosen_.is_custom ? finder_.find_pass("motion") : std::nullopt; });
    if (has_shutter && !chosen_.motion) {
      fail(input_error(
          "{}: `shutter` needs motion vectors, and none were found among {}. Render them, or give `motion`.", prefix_,
          quote_all(finder_.list_layer_names())));
    }
    if (chosen_.motion && !chosen_.motion->is_cycles_motion() && !finder_.options().motion_scale) {
      warnings_.emplace_back(format_message(
          "{}: the motion pass {} is taken as pixels per frame, x right and y down. Give `motion_scale`; 'exrink "
          "inspect' estimates it from a sequence.",
          quote(chosen_.motion->channels[0].path()), quote(chosen_.motion->name)));
    }
  }

  void choose_scene_depth() {
    chosen_.scene_depth = finder_.find_pass("depth");
    if (const auto defect = chosen_.scene_depth ? encodings_.find_defect(*chosen_.scene_depth) : std::nullopt)
      throw Error(*defect);
    if (chosen_.scene_depth && chosen_.depth) return;
    fail(input_error(
        "{} needs both the scene's depth and the custom depth to tell what is hidden. Give `{}`, or use show=all.",
        prefix_, chosen_.depth ? "depth" : "custom_depth"));
  }

  void warn_of_missing_passes() {
    for (const Error& defect : defects_) warnings_.emplace_back(defect.message().markup() + " It was left out.");
    const bool uses_normal = traits_.inks_scene && std::ranges::contains(traits_.sufficient_roles, "normal");
    for (const auto& [role, is_missing] :
         {std::pair(Role("depth"), !chosen_.depth), std::pair(Role("normal"), uses_normal && !chosen_.normal),
          std::pair(Role("id"), !has_labels() && (traits_.is_subpixel || !traits_.inks_scene))}) {
      const bool is_absent = is_missing && !chosen_.is_custom && !finder_.find_pass(role);
      if (const auto warning = is_absent ? finder_.warn_of_lookalikes(role) : std::nullopt)
        warnings_.push_back(*warning);
    }
    const auto check_kind = [&](EdgeKind kind, bool has_pass, const char* name, const char* pass) {
      if (traits_.requested_kinds.contains(kind) && !has_pass)
        warnings_.emplace_back(
            std::format("{} has kinds={}, which needs {}. Provide that, or leave that kind out.", prefix_, name, pass));
    };
    check_kind(EdgeKind::silhouette, chosen_.depth.has_value(), "silhouette", "a depth pass");
    check_kind(EdgeKind::crease, chosen_.normal.has_value(), "crease", "a normal pass");
    check_kind(EdgeKind::object, has_labels() && traits_.is_subpixel, "object",
               traits_.is_subpixel ? "an ID pass or a Cryptomatte" : "method=subpixel");
    check_kind(EdgeKind::intersection, has_labels() && chosen_.depth && traits_.is_subpixel, "intersection",
               traits_.is_subpixel ? "a depth pass, and an ID pass or a Cryptomatte" : "method=subpixel");
    for (const auto& [kind, name] : {std::pair(EdgeKind::ridge, "ridge"), std::pair(EdgeKind::valley, "valley")}) {
      check_kind(kind, chosen_.depth && chosen_.normal && traits_.is_subpixel, name,
                 traits_.is_subpixel ? "a depth pass and a normal pass" : "method=subpixel");
    }
    check_kind(EdgeKind::outer, traits_.is_subpixel, "outer", "method=subpixel");
    check_kind(EdgeKind::pass, traits_.is_subpixel, "pass", "method=subpixel");
    check_kind(EdgeKind::material, chosen_.materials != nullptr, "material",
               traits_.is_subpixel ? "a Cryptomatte of materials" : "method=subpixel");
  }

  void choose_source() {
    const std::string& custom = settings_.custom.text;
    if (!settings_.custom.is_none() && (!traits_.inks_scene || settings_.show != Show::visible || !custom.empty())) {
      custom_ = finder_.find_custom_passes(custom);
      lookups_.record("custom layer", static_cast<bool>(custom_));
    }
    const bool only_scene_has_names =
        !settings_.select.names.empty() && custom_.cryptomattes.empty() && !finder_.find_scene_cryptomattes().empty();
    chosen_.is_custom = custom_ && (!only_scene_has_names || !custom.empty());
    mattes_ = chosen_.is_custom ? custom_.cryptomattes : finder_.find_scene_cryptomattes();
    if (chosen_.is_custom) return;
    if (settings_.show == Show::hidden) {
      throw input_error(
          "{} shows hidden parts, but {}. Or give show=visible.", prefix_,
          custom_
              ? "the custom passes have no Cryptomatte to find its names in. Render one with them, or select by number"
              : format_message("the scene's passes hold only the front surface. Render the depth and ID of the "
                               "objects alone, as a view layer 'Custom' or a file for `custom`"));
    }
    if (settings_.show == Show::all && effect_.is_show_given) {
      warnings_.emplace_back(prefix_ +
                             " has show=all, but draws only visible parts, since it has no custom passes. Render them, "
                             "or give show=visible.");
    }
  }

  /// Returns the first usable Cryptomatte of one of `subjects`.
  const Cryptomatte* find_usable_matte(std::initializer_list<Subject> subjects) {
    auto candidates = mattes_ | std::views::filter([&](const Cryptomatte* matte) {
                        return std::ranges::contains(subjects, matte->subject);
                      });
    record_matte_lookup(*subjects.begin() == Subject::materials ? " of materials" : " of objects", !candidates.empty());
    for (const Cryptomatte* matte : candidates) {
      const std::optional<Error> defect = encodings_.find_defect(*matte);
      if (!defect) return matte;
      defects_.push_back(*defect);
    }
    return nullptr;
  }

  void record_matte_lookup(std::string_view subject, bool is_found) {
    lookups_.record(std::format("{}Cryptomatte{}", chosen_.is_custom ? "custom " : "", subject), is_found);
  }

  const Cryptomatte* find_object_matte() {
    return finder_.options().cryptomatte.empty()
               ? find_usable_matte({Subject::objects, Subject::other})
               : find_usable_matte({Subject::objects, Subject::other, Subject::materials, Subject::unknown});
  }

  void choose_named_matte(const std::vector<NamePattern>& names) {
    const bool needs_names = !settings_.select.names.empty() || !settings_.exclude.names.empty();
    record_matte_lookup("", !mattes_.empty());
    if (mattes_.empty()) {
      const Message problem(format_message(
          "{} gives the name {}, but its passes have no Cryptomatte. Render one, give `cryptomatte`{}, or use IDs.",
          prefix_, quote(names[0].text()), chosen_.is_custom ? " and custom=none" : ""));
      if (needs_names) throw Error(ErrorKind::input, problem);
      return warnings_.push_back(problem);
    }
    NamedMattes named = choose_named_mattes(settings_, mattes_, prefix_, warnings_);
    const auto selects_in = [&](const Selector& selector, size_t index) {
      return std::ranges::any_of(selector.names, [&](const NamePattern& name) {
        const auto entry = named.indices.find(name.format_term());
        return entry != named.indices.end() && entry->second == index;
      });
    };
    // A defective Cryptomatte that only styles objects is left out, and its names match nothing.
    for (size_t index = named.mattes.size(); index-- > 0;) {
      const std::optional<Error> defect = encodings_.find_defect(*named.mattes[index]);
      if (!defect) continue;
      if (selects_in(settings_.select, index) || selects_in(settings_.exclude, index) || (index == 0 && needs_names))
        throw Error(*defect);
      defects_.push_back(*defect);
      named.remove_matte(index);
    }
    if (named.mattes.empty()) return;
    chosen_.named = named.mattes[0];
    chosen_.names = std::move(named);
  }

  void choose_labels() {
    std::vector<NamePattern> names;
    bool has_numbers = false;
    for (const Selector* selector : settings_.list_selectors()) {
      names.append_range(selector->names);
      has_numbers = has_numbers || !selector->ids.empty();
    }
    if (!names.empty()) choose_named_matte(names);
    const bool needs_labels =
        chosen_.named == nullptr &&
        (!traits_.inks_scene || chosen_.is_custom || settings_.merge || settings_.color.from == ColorSource::From::id);
    if (has_numbers || needs_labels) chosen_.id = find_pass("id");
    const bool selects_by_number = !settings_.select.ids.empty() || !settings_.exclude.ids.empty();
    if (!chosen_.id && selects_by_number) {
      fail(input_error("{} selects by number, but has no ID pass. Give `{}`{}.", prefix_,
                       chosen_.is_custom ? "custom_id" : "id", mattes_.empty() ? "" : ", or select by name"));
    }
    if (!needs_labels) return;
    // Blender writes IndexOB, all zero, even if no object has an index.
    const auto is_usable = [&](const Cryptomatte* matte) {
      return matte->subject != Subject::unknown && !encodings_.find_defect(*matte);
    };
    if (chosen_.id && !selects_by_number && !chosen_.id->was_given && std::ranges::any_of(mattes_, is_usable) &&
        encodings_.seems_empty(*chosen_.id))
      chosen_.empty_id = std::exchange(chosen_.id, std::nullopt);
    if (chosen_.id) return;
    chosen_.named = find_object_matte();
    if (chosen_.named == nullptr) chosen_.named = find_usable_matte({Subject::materials});
  }

  void choose_borders() {
    chosen_.objects = find_object_matte();
    if (chosen_.objects == nullptr && !chosen_.id && !chosen_.empty_id) chosen_.id = find_pass("id");
    if (chosen_.objects == nullptr && !chosen_.id)
      chosen_.objects = chosen_.named != nullptr ? chosen_.named : find_usable_matte({Subject::materials});
    if (traits_.uses_materials) chosen_.materials = find_usable_matte({Subject::materials});
  }

  void check_sufficient() {
    const bool is_sufficient =
        chosen_.edge_pass || std::ranges::any_of(traits_.sufficient_roles, [&](std::string_view role) {
          return role == "id" ? has_labels() : (role == "depth" ? chosen_.depth : chosen_.normal).has_value();
        });
    if (!defects_.empty() && (!is_sufficient || (traits_.draws_only_ids && !has_labels())))
      throw Error(defects_.back());
    if (!is_sufficient) {
      std::string passes;
      std::string options;
      for (const auto& [index, role] : std::views::enumerate(traits_.sufficient_roles)) {
        const char* separator = index == 0 ? "" : index + 1 == std::ssize(traits_.sufficient_roles) ? " or " : ", ";
        passes += std::format("{}{}", separator, role == "id" ? "ID" : role);
        options += format_message("{}`{}`", separator, role);
      }
      throw input_error(
          "{} needs a {} pass, and none was found among {}. Render one, or name its layer or file with {}.", prefix_,
          passes, quote_all(finder_.list_layer_names()), options);
    }
    for (const auto& [key, pass, role] : {std::tuple(traits_.depth_key, &chosen_.depth, "depth"),
                                          std::tuple(traits_.normal_key, &chosen_.normal, "normal")}) {
      if (!key.empty() && !*pass)
        fail(input_error("{0} has {1}, which needs a {2} pass. Give `{2}`, or leave {1} out.", prefix_, key, role));
    }
  }

  const Effect& effect_;
  const EffectSettings& settings_;
  const EffectTraits& traits_;
  PassFinder& finder_;
  const PassEncodings& encodings_;
  PassLookups& lookups_;
  Warnings& warnings_;
  std::string prefix_;
  CustomPasses custom_;
  Mattes mattes_;
  std::vector<Error> defects_;  ///< Of the detected passes that were left out.
  EffectPasses chosen_;
};

}  // namespace

std::vector<ChannelRef> EffectPasses::list_channels() const {
  std::vector<ChannelRef> channels;
  for (const std::optional<Pass>* pass :
       {&depth, &scene_depth, &normal, &id, &mask, &width_map, &color_map, &edge_pass, &anchor, &motion, &empty_id}) {
    if (*pass) channels.append_range((*pass)->channels);
  }
  for (const Cryptomatte* matte : {named, objects, materials}) {
    if (matte != nullptr) channels.append_range(matte->ranks);
  }
  for (const Cryptomatte* matte : names.mattes | std::views::drop(1)) channels.append_range(matte->ranks);
  return channels;
}

EffectPasses choose_passes(const Effect& effect, SurfaceNeeds needs, PassFinder& finder, const PassEncodings& encodings,
                           PassLookups& lookups, Warnings& warnings) {
  return PassChooser(effect, finder, encodings, lookups, warnings).choose(needs);
}

std::string explain_no_ink(const EffectSettings& settings, const EffectPasses& passes) {
  const EffectTraits& traits = settings.traits;
  if (!traits.no_ink_cause.empty()) return std::string(traits.no_ink_cause);
  if (traits.uses_materials && passes.materials == nullptr)
    return "kinds=material needs a Cryptomatte of materials; render one";
  if (passes.id && passes.id->is_stencil() && !settings.select.ids.empty())
    return format_message(
        "What it selects may not be in this frame; if the stencil stores 255 as 1.0, give `id_scale` 255");
  if (!settings.select.names.empty() && !passes.is_custom)
    return "What it names may be out of the frame, or hidden, which takes a Cryptomatte in the custom passes";
  if (settings.select.empty() && !settings.exclude.empty()) return "It may exclude every object of this frame";
  if (!settings.select.empty())
    return "What it selects may not be in this frame, or not shown; 'exrink inspect' lists the IDs and names";
  if (settings.show == Show::hidden) return "Nothing in the custom passes seems to be hidden; try show=all";
  if (!traits.inks_scene && passes.id && !passes.is_custom)
    return format_message("The ID pass may be 0 everywhere; give the objects an ID, or use `id` none");
  return std::string(traits.no_ink_hint);
}

}  // namespace exrink
