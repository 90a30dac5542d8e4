#include "render/render_frame.h"

#include <format>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"

namespace exrink {
namespace {

/// Plans and draws the frame with `encodings`. If the pixels refute them, returns the corrected ones and commits
/// nothing.
std::optional<PassEncodings> run_frame(const RenderJob& job, PassFinder& finder, const PassEncodings& encodings,
                                       FrameTarget& target, const std::stop_token& stop, RenderReport& report) {
  report.warnings.clear();
  const FramePlan plan(job, target.has_ink_aovs(), finder, encodings, report.warnings);
  report.skipped = !target.prepare(plan, finder);
  if (report.skipped) return std::nullopt;

  Pipeline pipeline(finder.file()->runtime(), plan.frame);
  PassPlanes planes(pipeline, plan.display, finder.options(), encodings);
  const std::optional<CompositeFormat> format = target.choose_format(plan);
  std::vector<GBuffer> gbuffers;
  for (size_t i = 0; i < plan.effects.size(); ++i) gbuffers.push_back(plan.request_gbuffer(i, planes));
  EffectStack effects(pipeline, plan.effects, std::move(gbuffers), plan.camera,
                      !format             ? InkForm::paths
                      : plan.has_ink_aovs ? InkForm::pixels_with_surfaces
                                          : InkForm::pixels);
  std::unique_ptr<ImageSink> sink;
  if (format) {
    const RgbaRows beauty = plan.beauty && !job.options.lines_only
                                ? target.retain_beauty(pipeline, planes.request_beauty(*plan.beauty))
                                : RgbaRows{};
    sink = target.create_sink(plan, finder, add_compositor(pipeline, effects, beauty, job.options.lines_only, *format),
                              planes);
    add_sink(pipeline, *sink);
  }
  if (auto corrected = planes.run_pipeline(stop)) return corrected;
  for (const SourcePointer& image : finder.list_images()) image->require_unchanged();
  report.warnings.append_range(planes.warnings());
  report.stage_seconds = pipeline.get_stage_seconds();
  const std::vector<VectorGroup> paths = sink ? std::vector<VectorGroup>{} : effects.build_paths();

  const std::string input = quote(finder.file()->info().path);
  for (size_t i = 0; i < plan.effects.size(); ++i) {
    const EffectSettings& settings = *plan.effects[i].settings;
    if (!sink && settings.traits.has_brush) {
      report.warnings.emplace_back(std::format(
          "{}: {} has a brush, whose texture SVG cannot hold, so its paths are solid. Write a PNG, or give brush=none.",
          input, settings.get_label()));
    }
    if (!effects.has_inked(i))
      report.warnings.emplace_back(std::format("{}: {} inked nothing. {}.", input, settings.get_label(),
                                               explain_no_ink(settings, plan.passes[i])));
  }
  if (const auto count = std::ssize(report.warnings); job.options.strict && count > 0) {
    throw input_error("{}: {} {} under `strict`; no output was written.", input, format_count(count, "warning"),
                      count == 1 ? "is an error" : "are errors");
  }
  sink ? sink->commit() : target.write_paths(plan, paths);
  return std::nullopt;
}

}  // namespace

RenderReport render_frame(const RenderJob& job, FrameSources sources, FrameTarget& target,
                          const std::stop_token& stop) {
  PassFinder finder = make_pass_finder(job, std::move(sources));
  RenderReport report;
  try {
    run_with_verified_encodings(
        [&](const PassEncodings& encodings) { return run_frame(job, finder, encodings, target, stop, report); });
  } catch (const Error& error) {
    throw Error(error.kind(), error.message(), std::move(report.warnings));
  }
  return report;
}

}  // namespace exrink
