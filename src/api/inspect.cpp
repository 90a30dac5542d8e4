
#include <algorithm>
#include <deque>
#include <format>
#include <mdspan>
#include <optional>
#include <ranges>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <functional>
#include "aov/encodings.h"
#include "api/frame_sources.h"
#include "base/overwrite_guard.h"
#include "base/text.h"
#include "exrink/inspect.h"
#include "io/image_writers.h"
#include "render/memory_frame.h"
#include "render/motion_scale.h"
#include "render/pass_statistics.h"

namespace exrink {
namespace {

PartDescription describe_part(const PartInfo& part) {
  PartDescription description{part.name,  part.data_window, part.display_window, std::string(get_name(part.codec)),
                              part.tiled, part.deep};
  for (const ChannelInfo& channel : part.channels) {
    description.channels.push_back({channel.name, channel.type == PixelType::uint   ? SampleType::uint32
                                                  : channel.type == PixelType::half ? SampleType::float16
                                                                                    : SampleType::float32});
  }
  return description;
}

PassDescription describe_pass(const RoleInfo& role, const std::optional<Pass>& pass, const PassFinder& finder) {
  PassDescription description{std::string(role.name)};
  if (!pass) return description;
  for (const ChannelRef& channel : pass->channels) description.channels.push_back(channel.info().name);
  if (pass->channels[0].file != finder.file()) description.file = pass->channels[0].path();
  description.part = pass->channels[0].part;
  description.reason = pass->reason;
  description.is_usable = !PassEncodings().find_defect(*pass);
  return description;
}

/// Lists the file's Cryptomattes, and any that an option takes from another file.
void describe_cryptomattes(PassFinder& finder, FrameDescription& description) {
  std::vector<const Cryptomatte*> mattes;
  if (!finder.options().cryptomatte.empty()) mattes = finder.find_scene_cryptomattes();
  for (const Cryptomatte& matte : finder.all_cryptomattes()) mattes.push_back(&matte);
  for (const Cryptomatte* matte : mattes) {
    if (!description.cryptomattes.try_emplace(matte->name, std::from_range, matte->manifest() | std::views::keys)
             .second)
      continue;
    if (!matte->problem().empty())
      description.warnings.emplace_back(
          std::format("of the Cryptomatte {}, {}. Exact names still work.", quote(matte->name), matte->problem()));
    if (const auto error = matte->find_id_loss()) description.warnings.push_back(error->message());
  }
}

void write_contact_sheet(const Runtime& runtime, const std::string& path, const std::vector<Thumbnail>& thumbnails) {
  constexpr int kColumns = 3;
  constexpr int kGap = 6;
  const auto count = static_cast<int>(thumbnails.size());
  const Canvas size = thumbnails.empty() ? Canvas{} : thumbnails[0].size;
  const Box window{0, 0, std::min(count, kColumns) * (size.width + kGap) + kGap,
                   ceil_div(count, kColumns) * (size.height + kGap) + kGap};
  Arena arena;
  std::deque<ChannelRows> rgba;
  for (int c = 0; c < 4; ++c) {
    ChannelRows& rows = rgba.emplace_back(arena, window, PixelType::float32, window.height());
    for (int y = 0; y < window.y1; ++y) std::fill_n(rows.mutable_row<float>(y), window.x1, c == 3 ? 1.0F : 0.05F);
  }
  for (int i = 0; i < count; ++i) {
    const std::mdspan pixels(thumbnails[i].pixels.data(), size.height, size.width);
    const int left = kGap + i % kColumns * (size.width + kGap);
    const int top = kGap + i / kColumns * (size.height + kGap);
    for (const auto [c, y, x] : std::views::cartesian_product(std::views::iota(0, 3), std::views::iota(0, size.height),
                                                              std::views::iota(0, size.width)))
      rgba[c].mutable_row<float>(top + y)[left + x] = pixels[y, x][c];
  }
  const auto sink = create_display_image(
      runtime, path, {.window = window, .rgba = {&rgba[0], &rgba[1], &rgba[2], &rgba[3]}, .has_alpha = false}, "sheet");
  for (const EncodedChunk& chunk : sink->encode(get_row_range(window))) sink->write(chunk);
  sink->commit();
}

/// `open_next_frame` is empty if there is none.
FrameDescription inspect_frame(FrameSources sources, const std::function<FrameSources()>& open_next_frame,
                               const InspectOptions& options, const std::stop_token& stop) {
  validate_options(options.passes);
  const bool has_sheet = !options.sheet.empty();
  if (has_sheet && (detect_format(options.sheet) == Format::exr || detect_format(options.sheet) == Format::svg))
    throw argument_error("`sheet` {}: give a .png, .jpg or .tif file.", quote(options.sheet));
  FrameDescription description;
  description.parts.assign_range(sources.main->info().parts | std::views::transform(describe_part));
  if (!options.find_passes) return description;

  PassFinder finder(std::move(sources), options.passes, {});
  std::vector<std::optional<Pass>> passes;
  for (const RoleInfo& role : kRoles)
    description.passes.push_back(describe_pass(role, passes.emplace_back(finder.find_pass(Role(role))), finder));
  for (const auto& [role, pass] : std::views::zip(kRoles, passes)) {
    if (const auto warning = pass ? std::nullopt : finder.warn_of_lookalikes(Role(role)))
      description.warnings.push_back(*warning);
  }
  describe_cryptomattes(finder, description);
  description.has_usable_cryptomatte = std::ranges::any_of(
      finder.find_scene_cryptomattes(), [](const Cryptomatte* matte) { return !PassEncodings().find_defect(*matte); });
  if (has_sheet) {
    OverwriteGuard guard;
    guard.add_output(options.sheet);
    for (const std::string& input : finder.list_paths()) guard.check_input(input);
  }
  if (open_next_frame && finder.find_pass("motion")) {
    try {
      PassFinder next(open_next_frame(), options.passes, {});
      description.motion_scale = estimate_motion_scale(finder, next, stop);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) throw;
      description.warnings.emplace_back(error.message().markup() + " The motion's scale was not estimated.");
    }
  }
  if (!options.read_pixels && !has_sheet) return description;
  const std::vector<Thumbnail> thumbnails = measure_passes(finder, passes, has_sheet, description, stop);
  if (has_sheet) write_contact_sheet(finder.file()->runtime(), options.sheet, thumbnails);
  description.sheet_tiles.assign_range(thumbnails | std::views::transform(&Thumbnail::name));
  return description;
}

}  // namespace

Result<FrameDescription> inspect_file(const Context& context, const std::string& path, const InspectOptions& options,
                                      const std::stop_token& stop) {
  return catch_errors(quote(path), [&] {
    std::function<FrameSources()> open_next_frame;
    if (!options.next_frame.empty())
      open_next_frame = [&] {
        return open_frame_sources(context.runtime(), options.next_frame, options.resolve_next_path);
      };
    return inspect_frame(open_frame_sources(context.runtime(), path, options.resolve_path), open_next_frame, options,
                         stop);
  });
}

Result<FrameDescription> inspect_image(const Context& context, const FrameView& frame, const InspectOptions& options,
                                       const std::stop_token& stop) {
  return catch_errors("the frame", [&] {
    return inspect_frame(make_frame_sources(open_frame_view(context.runtime(), frame, "frame"), options.resolve_path),
                         {}, options, stop);
  });
}

}  // namespace exrink
