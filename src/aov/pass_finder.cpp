#include "aov/pass_finder.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>
#include <set>
#include <utility>

#include "aov/detection.h"
#include "base/text.h"

namespace exrink {
namespace {

std::vector<std::string> list_names(std::span<const Layer> layers) {
  std::vector<std::string> names;
  for (const Layer& layer : layers) {
    if (layer.origin != Layer::Origin::component) names.push_back(layer.name.empty() ? "R,G,B" : layer.name);
  }
  return names;
}

/// Returns the channel that `name` means: by its full name; else with its part's name; else in any case; else, if that
/// is unambiguous, without its view layer.
std::optional<ChannelRef> find_channel(std::span<const Layer> layers, const std::string& name,
                                       const std::string& view_layer) {
  const std::array<std::function<bool(const ChannelRef&, const std::string&)>, 5> tests = {
      [&](const ChannelRef&, const std::string& own) { return own == name; },
      [&](const ChannelRef& channel, const std::string& own) { return channel.part_info().name + "." + own == name; },
      [&](const ChannelRef&, const std::string& own) { return fold_name(own) == fold_name(name); },
      [&](const ChannelRef&, const std::string& own) { return own == view_layer + "." + name; },
      [&](const ChannelRef& channel, const std::string& own) {
        return name.contains('.') && (channel.part_info().name + "." + own).ends_with("." + name);
      }};
  for (const auto& test : tests) {
    std::set<ChannelRef> found;
    for (const ChannelRef& channel :
         layers | std::views::transform(&Layer::components) | std::views::join | std::views::values) {
      if (test(channel, channel.info().name)) found.insert(channel);
    }
    if (found.size() == 1 || (!found.empty() && &test != &tests.back())) return *found.begin();
  }
  return std::nullopt;
}

/// Returns the channels of "N.x,N.y,N.z"; none unless the file has them all.
std::vector<ChannelRef> find_listed_channels(std::span<const Layer> layers, const std::string& list,
                                             const std::string& view_layer) {
  std::vector<ChannelRef> channels;
  for (const std::string& name : split(list, ',')) {
    const std::optional<ChannelRef> channel = find_channel(layers, name, name.contains('.') ? view_layer : "");
    if (!channel) return {};
    channels.push_back(*channel);
  }
  return channels;
}

/// The layers that a selector means: by their own name, else by their view layer's or part's.
std::vector<Layer> find_layers(std::span<const Layer> layers, const std::string& name) {
  std::vector<Layer> found;
  const std::array<std::function<bool(const Layer&)>, 3> tests = {
      [&](const Layer& layer) { return layer.name == name; },
      [&](const Layer& layer) { return layer.group() == name || layer.first().part_info().name == name; },
      [&](const Layer& layer) {
        return layer.origin != Layer::Origin::component &&
               (fold_name(layer.name) == fold_name(name) || layer.leaf() == name);
      }};
  for (const auto& test : tests) {
    if (found.empty()) std::ranges::copy_if(layers, std::back_inserter(found), test);
  }
  return found;
}

std::string mark_option(Role role) { return format_message("`{}`", role->name); }

/// The one layer that suits a role whatever its name, plain color channels before others.
std::optional<Pass> find_only_suitable(std::span<const Layer> layers, Role role) {
  std::vector<Pass> passes;
  for (const Layer& layer : layers) {
    auto pass = layer.origin == Layer::Origin::component && layers.size() > 1 ? std::nullopt : make_pass(layer, role);
    if (pass && layer.origin == Layer::Origin::bare) return pass;
    if (pass) passes.push_back(*pass);
  }
  return passes.size() == 1 ? std::optional(passes[0]) : std::nullopt;
}

std::vector<const Cryptomatte*> filter_mattes(
    const std::vector<Cryptomatte>& mattes,
    const std::function<bool(const std::string& group, const Cryptomatte&)>& test) {
  std::vector<const Cryptomatte*> found;
  for (const Cryptomatte& matte : mattes) {
    if (test(split_layer_name(matte.name).parent, matte)) found.push_back(&matte);
  }
  return found;
}

/// Whether the layer's name says that it is an ordinary depth, normal or ID.
bool is_geometry(const Layer& layer) {
  const auto known = find_known_name(layer.leaf());
  return known && known->role != "beauty" && !known->role.is_custom();
}

}  // namespace

std::optional<Pass> CustomPasses::get_pass(Role role) const {
  if (role.is_auxiliary()) return detect_pass(layers, role, group);
  return role == "depth" ? depth : role == "id" ? id : role == "normal" ? normal : std::nullopt;
}

PassFinder::PassFinder(FrameSources sources, PassOptions options, const std::vector<std::string>& custom_layers)
    : options_(std::move(options)),
      sources_(std::move(sources)),
      main_(&add_file(sources_.main)),
      custom_groups_(custom_layers) {
  const std::string& path = file()->info().path;
  custom_groups_.push_back(options_.custom);
  for (std::string& group : custom_groups_) {
    if (group.starts_with(path + ":")) group.erase(0, path.size() + 1);
  }
  for (const std::string& spec : {get_source(options_, "custom_depth"), get_source(options_, "custom_id")}) {
    for (const Layer& layer : find_layers(main_->layers, spec)) {
      if (!spec.empty() && is_geometry(layer)) custom_groups_.push_back(layer.group());
    }
  }
  scene_layers_ = list_layers_outside_custom();
  // A view layer that leaves nothing to draw on is the scene, even if it serves as custom passes too.
  const auto shows_a_scene = [](const Layer& layer) {
    return layer.origin == Layer::Origin::bare || (layer.origin != Layer::Origin::component && is_geometry(layer));
  };
  if (get_source(options_, "depth").empty() && std::ranges::none_of(scene_layers_, shows_a_scene)) {
    custom_groups_.clear();
    scene_layers_ = list_layers_outside_custom();
  }
  if (scene_layers_.empty()) scene_layers_ = main_->layers;
  if (!options_.view_layer.empty() &&
      std::ranges::none_of(scene_layers_, [&](const Layer& layer) { return is_inside(layer, options_.view_layer); })) {
    throw input_error("{} has no view layer {}. Its layers are {}.", quote(path), quote(options_.view_layer),
                      quote_all(list_layer_names()));
  }
}

std::vector<Layer> PassFinder::list_layers_outside_custom() const {
  std::vector<Layer> layers;
  std::ranges::copy_if(main_->layers, std::back_inserter(layers), [&](const Layer& layer) {
    return !is_custom_group(layer.group()) && !is_custom_group(layer.name) &&
           !is_custom_group(file()->info().parts.size() > 1 ? layer.first().part_info().name : "");
  });
  return layers;
}

bool PassFinder::is_custom_group(const std::string& group) const {
  return !group.empty() && group != options_.view_layer &&
         (fold_name(group) == "custom" || std::ranges::count(custom_groups_, group) > 0);
}

const PassFinder::File& PassFinder::add_file(SourcePointer source) {
  const std::string path = source->info().path;
  File file{std::move(source)};
  if (!files_.empty()) file.reader = align_source(main_->reader->info().parts[0].display_window, file.reader);
  file.layers = list_layers(file.reader);
  std::vector<std::string> views;
  for (const PartInfo& part : file.reader->info().parts) {
    std::ranges::copy_if(part.views, std::back_inserter(views),
                         [&](const std::string& view) { return std::ranges::count(views, view) == 0; });
  }
  if (!options_.eye.empty() && std::ranges::count(views, options_.eye) == 0 && (files_.empty() || views.size() > 1)) {
    throw input_error(
        "{} has no view {}. {}", quote(path), quote(options_.eye),
        views.empty() ? format_message("It is not stereo: leave `eye` out.") : "Give one of " + quote_all(views) + ".");
  }
  if (!views.empty()) file.view = options_.eye.empty() ? views[0] : options_.eye;
  if (views.size() > 1)
    std::erase_if(file.layers, [&](const Layer& layer) { return !layer.view.empty() && layer.view != file.view; });
  file.cryptomattes = find_cryptomattes(file.layers);
  return files_[path] = std::move(file);
}

std::vector<SourcePointer> PassFinder::list_images() const {
  return files_ | std::views::values | std::views::transform(&File::reader) | std::ranges::to<std::vector>();
}

std::optional<Message> PassFinder::warn_of_lookalikes(Role role) const {
  const std::vector<std::string> names =
      get_source(options_, role).empty() ? list_lookalikes(scene_layers_, role) : std::vector<std::string>{};
  if (names.empty()) return std::nullopt;
  return format_message(
      "{0}: no {1} pass was found, and {2} looks like one but was not used. Give `{1}` {3}, or `{1}` none.",
      quote(file()->info().path), role->name, quote(names[0]), quote_for_shell(names[0]));
}

ColorSpace PassFinder::find_color_space(const ImageInfo& image, int part, Warnings& warnings) const {
  return resolve_color_space(
      image, part, options_.input_color_space, [&](const std::string& name) -> std::optional<ColorSpace> {
        try {
          return sources_.find_color_space(name);
        } catch (const Error& error) {
          if (!options_.input_color_space.empty()) throw;
          warnings.emplace_back(
              format_message("{} {} is taken as Rec. 709; give `input_color_space` for another space.",
                             error.message().markup(), quote(image.path)));
          return std::nullopt;
        }
      });
}

std::vector<std::string> PassFinder::list_paths() const {
  std::vector<std::string> paths;
  for (const auto& [path, file] : files_) {
    paths.push_back(path);
    for (const Cryptomatte& matte : file.cryptomattes) {
      if (!matte.sidecar().empty()) paths.push_back(matte.sidecar());
    }
  }
  return paths;
}

std::vector<std::string> PassFinder::list_layer_names() const { return list_names(main_->layers); }

bool PassFinder::has_layer(const std::string& spec) const {
  const bool names_matte = std::ranges::any_of(
      main_->cryptomattes, [&](const Cryptomatte& m) { return m.name == spec || m.name.ends_with("." + spec); });
  return names_matte || !find_layers(main_->layers, spec).empty() ||
         !find_listed_channels(main_->layers, spec, options_.view_layer).empty();
}

bool PassFinder::has_file(const std::string& spec) const {
  return std::ranges::any_of(list_possible_files(spec), [&](const std::string& name) {
    return sources_.open(sources_.resolve_path(name)) != nullptr;
  });
}

PassFinder::Location PassFinder::locate(const std::string& spec, const std::string& parameter) {
  if (has_layer(spec)) return {*main_, spec};

  for (const std::string& name : list_possible_files(spec)) {
    const std::string path = sources_.resolve_path(name);
    const std::string selector = spec.substr(std::min(name.size() + 1, spec.size()));
    if (files_.contains(path)) return {files_.at(path), selector};
    if (SourcePointer source = sources_.open(path)) return {add_file(std::move(source)), selector};
  }
  throw input_error("{} {}: there is no such file, and {} has no such layer, part or channel. Its layers are {}.",
                    parameter, quote(sources_.resolve_path(spec.substr(0, spec.rfind(':')))),
                    quote(file()->info().path), quote_all(list_layer_names(), 24));
}

std::string PassFinder::choose_group(const File& file, std::span<const Layer> layers) const {
  if (std::ranges::any_of(layers, [&](const Layer& layer) {
        return !options_.view_layer.empty() && is_inside(layer, options_.view_layer);
      }))
    return options_.view_layer;
  // An option that names a pass of one view layer chooses that view layer for the others.
  for (const RoleInfo& role : kRoles) {
    const std::string spec = Role(role).is_custom() ? "" : get_source(options_, Role(role));
    const auto named = std::ranges::find(layers, spec, &Layer::name);
    if (&file == main_ && named != layers.end() && named->origin == Layer::Origin::named && !named->group().empty() &&
        find_known_name(named->leaf()))
      return named->group();
  }
  return find_scene_group(layers);
}

Pass PassFinder::find_named_pass(const std::string& spec, Role role, const std::string& parameter) {
  const auto [file, selector] = locate(spec, parameter);
  const std::vector<Layer> layers = selector.empty() ? file.layers : find_layers(file.layers, selector);
  std::optional<Pass> pass;
  const std::vector<ChannelRef> listed =
      selector.empty() ? std::vector<ChannelRef>{} : find_listed_channels(file.layers, selector, options_.view_layer);
  const bool is_motion = role->kind == PassKind::motion;
  const size_t channel_count = role->kind == PassKind::depth || role->kind == PassKind::id ? 1 : is_motion ? 2 : 3;
  if (listed.size() == channel_count || ((role->kind == PassKind::color || is_motion) && listed.size() == 4)) {
    pass = Pass{.name = selector,
                .channels = listed,
                .is_unreal = find_known_name(split_layer_name(selector).parent)
                                 .transform([](const KnownName& known) { return known.is_unreal; })
                                 .value_or(false)};
  } else if (!layers.empty()) {
    if (layers.size() > 1 && role.is_custom()) pass = detect_pass(layers, role, "");
    if (layers.size() > 1 && !pass)
      pass = detect_pass(layers, role.get_scene_role(), selector.empty() ? choose_group(file, layers) : selector);
    if (!pass) pass = find_only_suitable(layers, role);
  }
  if (!pass) {
    throw input_error("{} {}: {} has no one layer there with {}. Name one of {}{}.", parameter, quote(spec),
                      quote(file.reader->info().path),
                      channel_count == 1 ? "one value a pixel"
                      : is_motion        ? "two channels"
                                         : "three channels",
                      quote_all(list_names(layers.size() > 1 ? layers : file.layers), 24),
                      &file == main_ ? "" : ", as FILE:LAYER");
  }
  if (&file != main_) pass->file_source = spec.substr(0, spec.size() - (selector.empty() ? 0 : selector.size() + 1));
  pass->reason = parameter;
  pass->was_given = true;
  return *pass;
}

std::optional<Pass> PassFinder::find_pass(Role role) {
  if (role.is_custom()) return find_custom_passes("").get_pass(role.get_scene_role());
  const std::string spec = get_source(options_, role);
  if (spec == "none") return std::nullopt;
  return spec.empty() ? detect_pass(scene_layers_, role, choose_group(*main_, scene_layers_))
                      : find_named_pass(spec, role, mark_option(role));
}

std::vector<const Cryptomatte*> PassFinder::find_scene_cryptomattes() {
  if (options_.cryptomatte == "none" || (options_.cryptomatte.empty() && main_->cryptomattes.empty())) return {};
  const Location location = options_.cryptomatte.empty()
                                ? Location{*main_, ""}
                                : locate(options_.cryptomatte, format_message("`cryptomatte`"));
  const std::string scene =
      location.selector.empty()
          ? choose_group(location.file, &location.file == main_ ? scene_layers_ : location.file.layers)
          : "";
  auto found = filter_mattes(location.file.cryptomattes, [&](const std::string& group, const Cryptomatte& matte) {
    if (location.selector.empty())
      return group.empty() || fold_name(group) == fold_name(scene) || (scene.empty() && !is_custom_group(group));
    const std::string requested = fold_name(location.selector);
    return requested == fold_name(matte.name) || requested == fold_name(matte.name) + "00" ||
           requested == fold_name(group) || matte.name.ends_with("." + location.selector) ||
           matte.ranks[0].part_info().name == location.selector;
  });
  if (found.empty() && !options_.cryptomatte.empty()) {
    throw input_error("`cryptomatte` {}: {} has no Cryptomatte there. 'exrink inspect' lists those that it has.",
                      quote(options_.cryptomatte), quote(location.file.reader->info().path));
  }
  return found;
}

CustomPasses PassFinder::find_custom_passes(const std::string& spec) {
  const std::string& source = spec.empty() ? options_.custom : spec;
  CustomPasses passes;
  if (source == "none") return passes;
  const Location location =
      source.empty() ? Location{*main_, ""} : locate(source, spec.empty() ? format_message("`custom`") : "custom=");
  std::string group = location.selector;
  for (const Layer& layer : location.file.layers) {
    for (const std::string& name : {layer.group(), layer.first().part_info().name}) {
      if (group.empty() && fold_name(name) == "custom" && name != options_.view_layer) group = name;
    }
  }
  const bool whole_file = group.empty() && !source.empty();
  if (whole_file) group = find_scene_group(location.file.layers);
  std::vector<Layer> layers;
  std::ranges::copy_if(location.file.layers, std::back_inserter(layers),
                       [&](const Layer& layer) { return whole_file || (!group.empty() && is_inside(layer, group)); });
  passes = {detect_pass(layers, "depth", group),
            detect_pass(layers, "id", group),
            detect_pass(layers, "normal", group),
            filter_mattes(location.file.cryptomattes,
                          [&](const std::string& own, const Cryptomatte&) {
                            return whole_file || (!own.empty() && fold_name(own) == fold_name(group));
                          }),
            layers,
            group};
  if (source.empty() && !passes.depth) {
    passes = {detect_pass(main_->layers, "custom_depth", ""), detect_pass(main_->layers, "custom_id", "")};
    if (const auto depth = passes.depth ? find_pass("depth") : std::nullopt;
        depth && depth->channels == passes.depth->channels)
      passes.depth.reset();
  }
  if (!source.empty() && !passes) passes.depth = find_named_pass(source, "custom_depth", format_message("`custom`"));
  for (const auto& [pass, role] :
       {std::pair(&passes.depth, Role("custom_depth")), std::pair(&passes.id, Role("custom_id"))}) {
    const std::string parameter = get_source(options_, role);
    if (spec.empty() && !parameter.empty())
      *pass = parameter == "none" ? std::nullopt : std::optional(find_named_pass(parameter, role, mark_option(role)));
  }
  return passes;
}

}  // namespace exrink
