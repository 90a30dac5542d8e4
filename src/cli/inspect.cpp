#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "batch/console.h"
#include "batch/overwriting.h"
#include "batch/sequence.h"
#include "cli/pass_options.h"
#include "exrink/inspect.h"
#include "exrink/render.h"

namespace exrink {
namespace {

using Json = nlohmann::ordered_json;

struct InspectArguments {
  std::string input;
  bool json = false;
  InspectOptions options;
  MachineOptions machine;
};

const char* get_type_name(SampleType type) {
  return type == SampleType::uint32 ? "uint" : type == SampleType::float16 ? "half" : "float";
}

std::string format_parts(const std::string& path, const FrameDescription& frame) {
  const Box& display = frame.parts[0].display_window;
  std::string text = std::format("{}: {}x{}\n", make_printable(path), display.width(), display.height());
  for (const auto& [index, part] : std::views::enumerate(frame.parts)) {
    const Box& data = part.data_window;
    text += std::format("\nPart {}{}: {}{}{}, {}x{} at ({}, {})\n", index,
                        part.name.empty() ? "" : " " + quote(part.name), part.compression, part.tiled ? ", tiled" : "",
                        part.deep ? ", deep" : "", data.width(), data.height(), data.x0, data.y0);
    for (const ChannelDescription& channel : part.channels)
      text += std::format("  {:<5}  {}\n", get_type_name(channel.type), make_printable(channel.name));
  }
  return text;
}

std::string format_passes(const FrameDescription& frame) {
  constexpr size_t kMaxListedIds = 64;
  std::string text = "\nPasses\n";
  for (const PassDescription& pass : frame.passes) {
    text += std::format(
        "  {:<13} {}\n", pass.role,
        pass.channels.empty()
            ? "not found"
            : std::format("{} in part {}, by {}", make_printable(join_strings(pass.channels, ",")), pass.part,
                          format_for_console(pass.reason) + (pass.is_usable ? "" : "; unusable")));
    if (pass.depth_range)
      text += std::format("{:16}from {:.5g} to {:.5g}\n", "", (*pass.depth_range)[0], (*pass.depth_range)[1]);
    if (!pass.ids.empty())
      text += std::format("{:16}IDs {:n}{}\n", "", pass.ids | std::views::take(kMaxListedIds),
                          pass.ids.size() > kMaxListedIds ? " and more" : "");
  }
  for (const auto& [matte, names] : frame.cryptomattes)
    text += std::format("\nCryptomatte {}\n  {}\n", quote(matte),
                        names.empty() ? "no names listed" : quote_all(names, 100));
  return text;
}

std::string format_motion_scale(const FrameDescription& frame, bool has_next_frame) {
  if (std::ranges::find(frame.passes, "motion", &PassDescription::role)->channels.empty()) return "";
  if (const auto scale = frame.motion_scale)
    return std::format("\nMotion, estimated from two frames\n  --motion-scale={},{}\n", (*scale)[0], (*scale)[1]);
  return std::format("\nMotion\n  {}\n",
                     has_next_frame
                         ? "No scale of the vectors explains the next frame. Inspect frames in which more moves."
                         : "Inspect a sequence, such as shot.####.exr, to estimate the scale of the vectors.");
}

/// Returns a command that draws the frame, or a template for one if the frame has nothing to draw from.
std::string suggest_command(const Context& context, const CLI::App& command, const std::string& input,
                            std::optional<int> frame_number, const InspectOptions& options,
                            const FrameDescription& frame) {
  const auto has_pass = [&](Role role) {
    const auto pass = std::ranges::find(frame.passes, role->name, &PassDescription::role);
    return !pass->channels.empty() && pass->is_usable;
  };
  const auto can_plan = [&](const Look& look) {
    return get_or_throw(Renderer::create(context, look, {options.passes}))
        .list_used_passes(options.resolve_path(input), options.resolve_path)
        .has_value();
  };
  const auto is_given_but_unusable = [&](const PassDescription& pass) {
    return !pass.is_usable && !options.passes.sources.at(pass.role).empty();
  };
  std::string effects;
  if (!has_pass("depth") && !has_pass("normal") && !has_pass("id") && !frame.has_usable_cryptomatte) {
    effects = " --depth LAYER_OR_FILE";
  } else if (std::ranges::any_of(frame.passes, is_given_but_unusable) || !can_plan({})) {
    return "";
  } else if (has_pass("custom_depth") && has_pass("depth") && can_plan(Look(1, EffectSpec{"ghost"}))) {
    effects = " edges outline show=hidden ghost";
  }
  const std::string arguments = quote_path_for_shell(input) +
                                (frame_number ? std::format(" --frames={}", *frame_number) : "") +
                                format_pass_options(command);
  return std::format("\nTry\n  exrink draw {} -o {}{}\n", arguments,
                     arguments.contains("inked.png") ? "inked-again.png" : "inked.png", effects);
}

ExitCode run_inspect(const CLI::App& command, const InspectArguments& arguments) {
  const FramePattern input(arguments.input);
  const std::vector<int> frames = input.is_sequence() ? input.scan_directory().frames : std::vector<int>{};
  const std::optional<int> first_frame = frames.empty() ? std::nullopt : std::optional(frames[0]);
  InspectOptions options = arguments.options;
  options.read_pixels = !arguments.json;
  options.resolve_path = [&](const std::string& path) { return FramePattern(path).find_file(first_frame); };
  const std::string path = options.resolve_path(arguments.input);
  if (frames.size() > 1 && frames[1] == frames[0] + 1 && !arguments.json) {
    options.resolve_next_path = [&](const std::string& pattern) { return FramePattern(pattern).find_file(frames[1]); };
    options.next_frame = options.resolve_next_path(arguments.input);
  }
  if (!options.sheet.empty()) refuse_overwriting(arguments.input, list_sources(options.passes), {options.sheet});
  const Context context = arguments.machine.create_context();
  const Result<FrameDescription> frame = inspect_file(context, path, options);
  if (!frame) {
    // A file whose passes are ambiguous still shows what there is to choose from.
    if (!arguments.json && frame.error().kind() == ErrorKind::input)
      print_result(format_parts(path, get_or_throw(inspect_file(context, path, {.find_passes = false}))));
    throw Error(frame.error());
  }
  for (const Message& warning : frame->warnings) print_message("warning", warning);
  const std::string sheet =
      frame->sheet_tiles.empty()
          ? ""
          : std::format("\n{} shows, row by row: {}\n", make_printable(options.sheet), quote_all(frame->sheet_tiles));
  print_result(arguments.json ? format_frame_json(path, *frame)
                              : format_parts(path, *frame) + format_passes(*frame) +
                                    format_motion_scale(*frame, !options.next_frame.empty()) + sheet +
                                    suggest_command(context, command, arguments.input, first_frame, options, *frame));
  return ExitCode::ok;
}

}  // namespace

std::string format_frame_json(const std::string& path, const FrameDescription& frame) {
  const auto get_corners = [](const Box& box) { return Json{box.x0, box.y0, box.x1 - 1, box.y1 - 1}; };
  Json document = {{"file", path}};
  for (const PartDescription& part : frame.parts) {
    Json channels = Json::array();
    for (const ChannelDescription& channel : part.channels)
      channels.push_back({{"name", channel.name}, {"type", get_type_name(channel.type)}});
    document["parts"].push_back({{"name", part.name},
                                 {"data_window", get_corners(part.data_window)},
                                 {"display_window", get_corners(part.display_window)},
                                 {"compression", part.compression},
                                 {"tiled", part.tiled},
                                 {"deep", part.deep},
                                 {"channels", channels}});
  }
  for (const PassDescription& pass : frame.passes) {
    Json& entry = document["passes"][pass.role];
    if (!pass.channels.empty()) entry = {{"part", pass.part}, {"channels", pass.channels}};
    if (!pass.file.empty()) entry["file"] = pass.file;
  }
  document["cryptomatte"] = frame.cryptomattes;
  return document.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + "\n";
}

Action define_inspect(CLI::App& command) {
  const auto arguments = std::make_shared<InspectArguments>();
  command.add_option("IN", arguments->input, "An EXR frame; of a sequence, the first")->required()->type_name("");
  command.add_flag("--json", arguments->json, "For scripts; it reads no pixels");
  command.add_option("--sheet", arguments->options.sheet, "Draws a contact sheet of the passes")->type_name("OUT.png");
  arguments->machine.add_to(command);
  add_pass_options(command, arguments->options.passes);
  command.footer("Examples:\n  exrink inspect frame.exr\n  exrink inspect frame.exr --sheet passes.png");
  return [arguments, &command] { return run_inspect(command, *arguments); };
}

}  // namespace exrink
