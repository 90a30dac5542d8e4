
#include <array>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <optional>
#include "api/file_target.h"
#include "api/frame_sources.h"
#include "base/limits.h"
#include "base/text.h"
#include "render/memory_frame.h"

namespace exrink {

namespace {

void validate_camera(const RenderOptions& options) {
  const auto check_range = [](const char* name, std::optional<float> value, float min, float max) {
    if (value && !(*value >= min && *value <= max))
      throw argument_error("`{}` {}: give {} to {}.", name, *value, format_number(min), format_number(max));
  };
  check_range("shutter", options.shutter, 0, 16);
  check_range("defocus", options.defocus, 0, 10000);
  if (options.focus_distance && !(*options.focus_distance > 0 && std::isfinite(*options.focus_distance)))
    throw argument_error("`focus_distance` {}: give a depth above 0.", *options.focus_distance);
  if (options.defocus.has_value() != options.focus_distance.has_value())
    throw argument_error("`focus_distance` and `defocus` describe one lens. Give both, or neither.");
}

}  // namespace

Result<Renderer> Renderer::create(Context context, const Look& look, RenderOptions options) {
  return catch_errors("the look", [&] {
    validate_options(options.passes);
    if (const auto height = options.reference_height; height && (*height < 1 || *height > limits::kSide))
      throw argument_error("`reference_height` {}: give 1 to {}.", *height, limits::kSide);
    validate_camera(options);
    Look specs = look;
    if (specs.empty()) specs.emplace_back("edges");
    std::vector<Effect> effects = resolve_look(specs);
    return Renderer(std::move(context), std::make_shared<RenderJob>(std::move(effects), std::move(options)));
  });
}

Result<RenderReport> Renderer::draw_image(const FrameView& frame, const MutableImageView& output,
                                          const std::stop_token& stop) const {
  return catch_errors("the frame", [&] {
    SourcePointer source = open_frame_view(context_.runtime(), frame, "frame");
    MemoryTarget target(output, frame);
    return render_frame(*job_, make_frame_sources(std::move(source), {}), target, stop);
  });
}

Result<RenderReport> Renderer::draw_file(const std::string& input_path, const std::string& output_path,
                                         const FileOptions& options, const std::stop_token& stop) const {
  return catch_errors(quote(input_path), [&] {
    FileTarget target(context_.runtime(), *job_, output_path, options);
    RenderReport report =
        render_frame(*job_, open_frame_sources(context_.runtime(), input_path, options.resolve_path), target, stop);
    if (!report.skipped) target.record_inputs();
    return report;
  });
}

Result<void> Renderer::validate_output(const std::string& output_path, const FileOptions& options) const {
  return catch_errors(quote(output_path),
                      [&] { const FileTarget target(context_.runtime(), *job_, output_path, options); });
}

Result<std::set<std::string>> Renderer::list_used_passes(const std::string& input_path,
                                                         const PathResolver& resolve_path) const {
  return catch_errors(quote(input_path), [&] {
    PassFinder finder = make_pass_finder(*job_, open_frame_sources(context_.runtime(), input_path, resolve_path));
    Warnings ignored;
    return FramePlan(*job_, false, finder, {}, ignored).lookups.found;
  });
}

std::vector<std::string> Renderer::list_pass_sources() const {
  std::vector<std::string> sources = list_sources(job_->options.passes);
  for (const Effect& effect : job_->effects) {
    const EffectSettings& settings = *effect.settings;
    for (const PassName& name : {settings.custom, settings.mask, settings.traits.width_map, settings.traits.color_map,
                                 settings.traits.edge_pass, settings.traits.brush_file})
      sources.push_back(name.text);
  }
  return sources;
}

}  // namespace exrink
