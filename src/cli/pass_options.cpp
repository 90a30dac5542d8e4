#include "cli/pass_options.h"

#include <CLI/CLI.hpp>

#include <string_view>

#include <optional>
#include "batch/console.h"

namespace exrink {

namespace {

constexpr const char* kPassGroup =
    "Passes (a PASS is a layer, a part, channels, FILE, FILE:LAYER or none; all are found by name if they can be)";

}  // namespace

void add_pass_options(CLI::App& command, PassOptions& passes) {
  const auto add = [&](const std::string& flag, auto& value, const char* type, std::string_view help) {
    return command.add_option(flag, value, std::string(help))->type_name(type)->group(kPassGroup);
  };
  for (const RoleInfo& role : kRoles)
    add(format_option(role.name), passes.sources[std::string(role.name)], "PASS", role.help);
  add("--cryptomatte", passes.cryptomatte, "PASS", "The Cryptomatte for names and object borders");
  add("--custom", passes.custom, "LAYER|FILE", "The passes of the selected objects rendered alone");

  add("--view-layer", passes.view_layer, "NAME", "Which view layer is the scene");
  add("--eye", passes.eye, "NAME", "Which stereo view. Default: the file's first");
  add("--depth-far", passes.depth_far, "N", "Depth from which on there is only background. Default: 1e9");
  add_choice<DepthEncoding>(command, "--depth-is",
                            {{"distance", DepthEncoding::distance},
                             {"inverse", DepthEncoding::inverse},
                             {"white-near", DepthEncoding::white_near},
                             {"window", DepthEncoding::window}},
                            passes.depth_is, "z; 1/z; 1 - z/far, as V-Ray; or a raw depth buffer")
      ->group(kPassGroup);
  add_choice<NormalEncoding>(command, "--normal-is",
                             {{"signed", NormalEncoding::signed_range}, {"unsigned", NormalEncoding::unsigned_range}},
                             passes.normal_is, "unsigned is for normals stored as 0 to 1")
      ->group(kPassGroup);
  add("--id-scale", passes.id_scale, "N", "Multiplies IDs: 255 for a stencil stored as 0 to 1");
  const auto store_motion_scale = [&passes](const std::string& text) {
    const std::vector<std::string> words = split(text, ',');
    const auto parse_factor = [&](size_t axis) {
      const auto factor = words.size() == 2 ? parse_number<float>(trim_whitespace(words[axis])) : std::nullopt;
      if (!factor) throw argument_error("`motion_scale` {}: give two numbers, as in 1,-1.", quote(text));
      return *factor;
    };
    passes.motion_scale = {parse_factor(0), parse_factor(1)};
  };
  command
      .add_option_function<std::string>("--motion-scale", store_motion_scale,
                                        "Factors to pixels per frame, x right and y down")
      ->type_name("X,Y")
      ->group(kPassGroup);
  add("--input-color-space", passes.input_color_space, "NAME", "The beauty's linear color space, in place of its tags");
}

std::string format_pass_options(const CLI::App& command) {
  std::string text;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group() == kPassGroup && option->count() > 0)
      text += " " + quote_for_shell(option->get_name() + "=" + option->results().back());
  }
  return text;
}

}  // namespace exrink
