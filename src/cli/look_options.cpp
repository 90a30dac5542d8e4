#include "cli/look_options.h"

#include <CLI/CLI.hpp>

#include <map>
#include <ranges>
#include <span>
#include <string>
#include <vector>
#include "cli/effect_words.h"
#include "cli/pass_options.h"

namespace exrink {
namespace {

constexpr const char* kBlurGroup = "Blur, for sharp passes";

void add_camera_options(CLI::App& command, RenderOptions& options) {
  command.option_defaults()->group(kBlurGroup);
  command.add_option("--shutter", options.shutter, "Blurs the ink along the motion vectors. 0.5 is 180 degrees")
      ->type_name("FRAMES");
  command.add_option("--focus-distance", options.focus_distance, "The depth at which the ink is sharp")->type_name("D");
  command.add_option("--defocus", options.defocus, "The diameter of the circle of confusion at infinity")
      ->type_name("PIXELS");
}

/// Applies the `[options]` of a look that the command line does not give.
void apply_look_options(CLI::App& command, std::span<const Setting> settings) {
  std::map<std::string, CLI::Option*> options;
  for (CLI::Option* option : command.get_options()) {
    const bool is_general = option->get_group() == command.get_option("--look")->get_group();
    if (option->get_name() == "--reference-height" || (!is_general && option->get_group() != kRunningGroup))
      options[option->get_lnames().at(0)] = option;
  }
  for (const Setting& setting : settings) {
    const auto found = options.find(setting.key);
    if (found == options.end()) {
      throw argument_error(
          "{}{} is no pass or output option. Did you mean '{}'?", setting.origin, quote(setting.key),
          find_nearest_words(setting.key, options | std::views::keys | std::ranges::to<std::vector>(), 1)[0]);
    }
    if (setting.value.empty())
      throw argument_error("{}{} has an empty value. Give it one or leave it out.", setting.origin, setting.key);
    if (found->second->count() > 0) continue;
    try {
      found->second->add_result(setting.value)->run_callback();
    } catch (const CLI::ParseError& error) {
      throw argument_error("{}{}. See 'exrink draw --help'.", setting.origin, make_printable(error.what()));
    }
  }
}

}  // namespace

void LookOptions::add_look_options(CLI::App& command) {
  command.add_option("EFFECT", words, "Effects, each followed by its KEY=VALUE words")->type_name("")->take_all();
  command.add_option("--look", look, "A look file, or a name from 'exrink looks'")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->type_name("LOOK");
  command.add_option("--set", overrides, "Changes a key of the named effect, or of all that have it")
      ->type_name("[NAME.]KEY=VALUE")
      ->allow_extra_args(false)
      ->take_all();
  command
      .add_option("--reference-height", render.reference_height, "Scales pixel measures by the frame's height over N")
      ->type_name("N");
  add_pass_options(command, render.passes);
  add_camera_options(command, render);
}

void LookOptions::add_output_options(CLI::App& command, const std::string& group) {
  command.option_defaults()->group(group);
  command.add_flag("--lines-only", render.lines_only, "The ink alone, on transparent");
  command.add_flag("--ink-layers", output.ink_layers, "Also each effect's ink as the EXR layer ink_NAME");
  command.add_flag("--ink-aovs", output.ink_aovs, "Also the ink's depth and motion, as ink.Z and ink.motion");
  command.add_flag("--keep-passes", output.keep_passes, "Also every other channel and part of the input");
  command.add_option("--compression", output.compression, "zip, zips, piz, dwaa and so on. Default: zip")
      ->type_name("NAME[:LEVEL]");
  add_choice<SampleType>(command, "--type",
                         {{"half", SampleType::float16},
                          {"float", SampleType::float32},
                          {"uint8", SampleType::uint8},
                          {"uint16", SampleType::uint16}},
                         output.type, "half or float for EXR; uint8 or uint16 for PNG and TIFF")
      ->type_name("NAME");
  command.add_option("--ocio-display", output.ocio_display, "A display of $OCIO, for all but EXR. Default: sRGB")
      ->type_name("NAME");
  command.add_option("--ocio-view", output.ocio_view, "A view of that display")->type_name("NAME");
}

LookFile LookOptions::resolve_look(CLI::App& command) const {
  LookFile file = look.empty() ? LookFile{} : get_or_throw(load_look_file(look));
  apply_look_options(command, file.options);
  file.look.append_range(parse_effect_words(words));
  file.look.append_range(effects);
  if (file.look.empty()) file.look.push_back({"edges"});
  apply_overrides(file.look, overrides);
  return file;
}

std::string format_render_options(const CLI::App& command) {
  std::string text = format_pass_options(command);
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (option->count() > 0 &&
        (option->get_group() == kBlurGroup || name == "--reference-height" || name == "--lines-only"))
      text += " " + quote_for_shell(name + "=" + option->results().back());
  }
  return text;
}

}  // namespace exrink
