#include "preview/frame_views.h"

#include <algorithm>
#include <array>
#include <format>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include "api/frame_sources.h"
#include "base/text.h"
#include "batch/sequence.h"
#include "render/pass_views.h"

namespace exrink {
namespace {

std::vector<std::optional<int>> list_input_frames(const std::string& input) {
  const FramePattern pattern(input);
  if (!pattern.is_sequence()) {
    const InputFile file(input);
    return {std::nullopt};
  }
  const std::vector<int> frames = pattern.scan_directory().frames;
  if (frames.empty()) throw input_error("{} matches no file. Check the directory and the name.", quote(input));
  return {frames.begin(), frames.end()};
}

PickedLabel describe_label(const PixelLabel& label) {
  if (label.matte == nullptr) return {"ID", std::format("{}", label.id), std::format("{}", label.id)};
  const NameScope scope = get_scope(*label.matte);
  PickedLabel picked{split(NamePattern("", scope).format_term(), ':')[0], std::format("{:08x}", label.id)};
  for (const auto& [name, id] : label.matte->manifest()) {
    if (id == label.id)
      return {picked.scope, make_printable(name), NamePattern(escape_name(name), scope).format_term()};
  }
  return picked;
}

}  // namespace

FrameViews::FrameViews(Context context, const PreviewJob& job)
    : context_(std::move(context)),
      job_(job),
      frames_(list_input_frames(job.input)),
      cache_(context_.runtime(), static_cast<size_t>(job.cache_megabytes) << 20U) {
  for (const std::string& source :
       get_or_throw(Renderer::create(context_, job.look.look, job.options)).list_pass_sources())
    if (PassName{source}.is_set()) allowed_files_.insert_range(list_possible_files(source));
}

std::string FrameViews::get_path(size_t frame_index) const {
  return FramePattern(job_.input).find_file(frames_.at(frame_index));
}

FrameSources FrameViews::open_frame(size_t frame_index) {
  cache_.evict_files();
  // The empty path does not exist.
  const auto resolve_path = [this, resolve = make_resolver(frames_.at(frame_index))](const std::string& path) {
    return allowed_files_.contains(path) ? resolve(path) : "";
  };
  FrameSources sources = make_frame_sources(cache_.open_file(get_path(frame_index)), resolve_path);
  sources.open = [this](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? cache_.open_file(path) : nullptr;
  };
  return sources;
}

PassFinder FrameViews::create_finder(size_t frame_index) { return {open_frame(frame_index), job_.options.passes, {}}; }

FramePlan FrameViews::plan_beauty(PassFinder& finder) const {
  Warnings ignored;
  return {{{}, job_.options}, false, finder, {}, ignored};
}

DisplayTransform FrameViews::get_transform(const ColorSpace& space, const OcioView& view) {
  // Reading an OpenColorIO configuration takes longer than drawing a frame.
  const std::string key = std::format("{}", std::tuple(space.name, space.primaries, view.display, view.view));
  if (!transforms_.contains(key)) transforms_.emplace(key, make_display_transform(space, view));
  return transforms_.at(key);
}

Warnings FrameViews::draw_view(const ViewRequest& request, const std::stop_token& stop, ScreenImage& image) {
  if (request.kind == ViewRequest::Kind::pass) {
    PassFinder finder = create_finder(request.frame_index);
    resize_screen_image(plan_beauty(finder), finder.file()->info().path, image);
    store_pass_image(context_.runtime(), draw_pass(finder, request.pass, image.window, stop), image);
    return {};
  }
  RenderJob job{{}, job_.options};
  if (request.kind != ViewRequest::Kind::result) job.options.lines_only = request.kind == ViewRequest::Kind::ink;
  if (request.kind != ViewRequest::Kind::before && !request.look.empty()) {
    job = get_or_throw(Renderer::create(context_, request.look, job.options)).job();
    check_named_files(request.look, job, request.frame_index);
  }
  DisplayTarget target([&](const ColorSpace& space) { return get_transform(space, request.view); }, image);
  return render_frame(job, open_frame(request.frame_index), target, stop).warnings;
}

void FrameViews::check_named_files(const Look& look, const RenderJob& job, size_t frame_index) {
  for (const auto& [spec, effect] : std::views::zip(look, job.effects)) {
    for (const Setting& setting : spec.settings) {
      const KeyUsage* usage = find_key(setting.key);
      const bool names_pass = usage->key.kind == ValueKind::pass
                                  ? setting.value != "none"
                                  : usage->key.kind == ValueKind::brush && effect.settings->traits.brush_file.is_set();
      const auto is_allowed = [&](const std::string& file) { return allowed_files_.contains(file); };
      if (!names_pass || std::ranges::any_of(list_possible_files(setting.value), is_allowed)) continue;
      if (usage->key.kind == ValueKind::brush) {
        throw make_setting_error(spec.type, setting,
                                 "preview opens only the files that its command line or starting look names. Start it "
                                 "with --set brush=FILE");
      }
      const PassFinder finder = create_finder(frame_index);
      if (finder.has_layer(setting.value)) continue;
      throw make_setting_error(
          spec.type, setting,
          "the frame has no such layer, and preview opens only the files that its command line or starting look names. "
          "Give one of " +
              quote_all(finder.list_layer_names(), 24));
    }
  }
}

void FrameViews::validate_look(const Look& look, size_t frame_index) {
  check_named_files(look, get_or_throw(Renderer::create(context_, look, job_.options)).job(), frame_index);
}

std::array<std::vector<std::string>, 2> FrameViews::list_passes(size_t frame_index) {
  PassFinder finder = create_finder(frame_index);
  return {list_pass_views(finder), finder.list_layer_names()};
}

std::vector<PickedLabel> FrameViews::pick_labels(size_t frame_index, int x, int y) {
  PassFinder finder = create_finder(frame_index);
  const Box display = plan_beauty(finder).display;
  if (x < 0 || y < 0 || x >= display.width() || y >= display.height()) return {};
  return read_labels(finder, display, display.x0 + x, display.y0 + y) | std::views::transform(describe_label) |
         std::ranges::to<std::vector>();
}

}  // namespace exrink
