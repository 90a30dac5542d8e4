#include "api/file_target.h"

#include <sys/xattr.h>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include <array>
#include "api/exr_parts.h"
#include "api/packed_channels.h"
#include "base/hash.h"
#include "base/overwrite_guard.h"
#include "base/text.h"
#include "io/codec_support.h"
#include "io/fingerprint.h"
#include "io/output_file.h"
#include "io/svg_writer.h"

namespace exrink {
namespace {

constexpr const char* kInputsAttribute = "user.exrink.inputs";

std::string compute_identity_digest(const PassFinder& finder) {
  const auto get_identity = [](const SourcePointer& image) { return image->input_file()->format_identity(); };
  return compute_digest(
      std::format("{}", finder.list_images() | std::views::transform(get_identity) | std::ranges::to<std::set>()));
}

bool supports_type(Format format, SampleType type) {
  if (format == Format::exr) return type == SampleType::float16 || type == SampleType::float32;
  return format != Format::svg && (type == SampleType::uint8 || (type == SampleType::uint16 && format != Format::jpeg));
}

}  // namespace

CompositeFormat choose_composite_format(const FramePlan& plan, Format format, const FileOptions& options) {
  const auto is_half = [](const ChannelRef& channel) { return channel.info().type == PixelType::half; };
  const bool uses_half = format == Format::exr && options.type
                             ? options.type == SampleType::float16
                             : !plan.beauty || (format == Format::exr && plan.color_part().integer_max == 255) ||
                                   std::ranges::all_of(plan.beauty->channels, is_half);
  return {uses_half ? PixelType::half : PixelType::float32, options.ink_layers, format == Format::png,
          !options.ink_aovs   ? 0U
          : plan.has_motion() ? 3U
                              : 1U};
}

FileTarget::FileTarget(const Runtime& runtime, const RenderJob& job, std::string path, const FileOptions& options)
    : runtime_(runtime),
      job_(job),
      path_(std::move(path)),
      options_(options),
      format_(detect_format(path_)),
      compression_(options.compression ? parse_compression(*options.compression) : Compression{}) {
  if (format_ != Format::exr &&
      (options.ink_layers || options.ink_aovs || options.keep_passes || options.compression)) {
    throw argument_error(
        "{}: `ink_layers`, `ink_aovs`, `keep_passes` and `compression` are for EXR files. Write an .exr, or leave them "
        "out.",
        quote(path_));
  }
  if (options.type && !supports_type(format_, *options.type))
    throw argument_error("{} cannot have that `type`. EXR takes half or float; PNG and TIFF take uint8 or uint16.",
                         quote(path_));
  if (format_ == Format::svg && (job.options.shutter > 0 || job.options.defocus > 0))
    throw argument_error("{}: vector paths cannot be blurred. Leave `shutter` and `defocus` out, or write a PNG.",
                         quote(path_));
  for (const Effect& effect : job.effects) {
    if (format_ != Format::svg || effect.settings->traits.draws_strokes) continue;
    throw argument_error(
        "{}: the effect {} has no vector form; only edges and outline with method=subpixel do. Leave it out, or write "
        "a PNG.",
        quote(path_), quote(effect.settings->name));
  }
}

std::string FileTarget::compute_fingerprint(const FramePlan& plan, const PassFinder& finder) const {
  const RenderOptions& render = job_.options;
  const PassOptions& passes = render.passes;
  const auto get_index = [](const auto& choice) { return choice ? static_cast<int>(*choice) : -1; };
  // `strict` counts, so that a strict run never skips a frame that was drawn with a warning.
  std::string text = std::format(
      "{}\n", std::tuple(EXRINK_VERSION, render.reference_height.value_or(plan.display.height()), render.lines_only,
                         render.strict, options_.ink_layers, options_.keep_passes, get_name(compression_.codec),
                         compression_.level.value_or(0), get_index(options_.type), display_transform_.identity,
                         passes.depth_far.value_or(0), std::to_underlying(passes.depth_is), get_index(passes.normal_is),
                         passes.id_scale.value_or(0), plan.color_space.primaries, finder.view(), options_.ink_aovs,
                         plan.camera.shutter, plan.camera.focus_distance, plan.camera.defocus,
                         passes.motion_scale.value_or(std::array<float, 2>{}), passes.motion_scale.has_value()));
  // A channel is identified by its file's digest, so that exchanging two files counts as a change.
  std::map<SourcePointer, std::string> identities;
  for (const SourcePointer& image : finder.list_images())
    identities[image] = image->input_file()->compute_sample_digest();
  text += identities.at(finder.file());
  const auto add_sidecar = [&](const Cryptomatte* matte) {
    if (matte != nullptr && !matte->sidecar().empty() && matte->problem().empty())
      text += compute_digest(matte->manifest_text().value_or(""));
  };
  for (const Cryptomatte& matte : finder.all_cryptomattes()) add_sidecar(options_.keep_passes ? &matte : nullptr);
  const auto add_channels = [&](const std::vector<ChannelRef>& channels) {
    for (const ChannelRef& channel : channels)
      text += std::format("{}:{}:{}\n", identities.at(channel.file), channel.part, channel.info().name);
  };
  if (plan.beauty) add_channels(plan.beauty->channels);
  for (const auto& [effect, chosen] : std::views::zip(plan.effects, plan.passes)) {
    text += std::format("{}\n", std::tuple(effect.definition->type, effect.definition->method,
                                           effect.settings->canonical_values(), chosen.is_custom,
                                           chosen.depth.has_value(), chosen.normal.has_value(), chosen.id.has_value()));
    add_channels(chosen.list_channels());
    if (chosen.brush) add_channels(chosen.brush->channels);
    std::ranges::for_each(chosen.names.mattes, add_sidecar);
    if (format_ == Format::svg) add_sidecar(chosen.objects);
  }
  return compute_digest(text);
}

bool FileTarget::is_up_to_date(const PassFinder& finder) const try {
  const InputFile output(path_);
  // The fingerprint only samples the content, so the identities must agree too. A copy may have lost the attribute.
  std::string recorded(input_identities_.size(), '\0');
  if (getxattr(output.get_descriptor_path().c_str(), kInputsAttribute, recorded.data(), recorded.size()) >= 0 &&
      recorded != input_identities_)
    return false;
  const auto is_changed = [&](const SourcePointer& image) { return image->input_file()->is_changed_after(output); };
  return std::ranges::none_of(finder.list_images(), is_changed) &&
         is_complete_with_fingerprint(runtime_, output, fingerprint_);
} catch (const Error& error) {
  if (error.kind() != ErrorKind::input) throw;
  return false;
}

bool FileTarget::prepare(const FramePlan& plan, const PassFinder& finder) {
  // A plan with corrected encodings keeps the first one's fingerprint, which a later run can compute from the headers.
  if (!fingerprint_.empty()) return true;
  for (const std::string& pass : plan.lookups.missing) {
    const auto other = options_.required_passes.find(pass);
    if (other == options_.required_passes.end() || plan.lookups.found.contains(pass)) continue;
    throw input_error(
        "{} lacks the {}, which {} has, so its lines would differ. Render it again, or set that pass to none for the "
        "whole sequence.",
        quote(finder.file()->info().path), pass, quote(other->second));
  }
  OverwriteGuard guard;
  guard.add_output(path_);
  for (const std::string& input : finder.list_paths()) guard.check_input(input);
  // An EXR stays linear.
  display_transform_ = make_display_transform(
      plan.color_space, format_ == Format::exr ? OcioView{} : OcioView{options_.ocio_display, options_.ocio_view});
  fingerprint_ = compute_fingerprint(plan, finder);
  input_identities_ = compute_identity_digest(finder);
  if (!options_.skip_existing || !is_up_to_date(finder)) return true;
  remove_stale_temporaries(path_);
  return false;
}

void FileTarget::record_inputs() const {
  // This fails on a file system without extended attributes, where the other tests of `is_up_to_date` remain.
  setxattr(path_.c_str(), kInputsAttribute, input_identities_.data(), input_identities_.size(), 0);
}

std::optional<CompositeFormat> FileTarget::choose_format(const FramePlan& plan) const {
  if (format_ == Format::svg) return std::nullopt;
  return choose_composite_format(plan, format_, options_);
}

DisplayImage FileTarget::describe_display_image(const FramePlan& plan, const RgbaRows& rgba) const {
  const bool has_beauty = plan.beauty && !job_.options.lines_only;
  const bool is_opaque = has_beauty && plan.beauty->channels.size() == 3 &&
                         get_intersection(plan.color_part().data_window, plan.display) == plan.display;
  const bool is_16_bit = options_.type ? options_.type == SampleType::uint16
                                       : format_ == Format::tiff || plan.color_part().integer_max > 255;
  return {plan.display, rgba, !is_opaque, !has_beauty, is_16_bit ? 16 : 8, display_transform_, plan.pixel_aspect_ratio};
}

RgbaRows FileTarget::retain_beauty(Pipeline& pipeline, const RgbaRows& beauty) const {
  // With the passes, the sink reads the decoded beauty anyway.
  return options_.keep_passes ? beauty : retain_packed(pipeline, beauty);
}

std::unique_ptr<ImageSink> FileTarget::create_sink(const FramePlan& plan, const PassFinder& finder,
                                                   const CompositeImages& images, PassPlanes& planes) {
  if (format_ != Format::exr)
    return create_display_image(runtime_, path_, describe_display_image(plan, images.layers[0]), fingerprint_);
  std::vector<OutputPart> parts = {make_composite_part(plan, finder, images, compression_, options_.keep_passes)};
  if (options_.keep_passes) add_input_passes(plan, finder, planes, parts);
  return create_exr(runtime_, path_, plan.display, std::move(parts), fingerprint_);
}

void FileTarget::write_paths(const FramePlan& plan, std::span<const VectorGroup> groups) {
  write_svg(runtime_, path_, {plan.display, plan.pixel_aspect_ratio, groups, display_transform_, fingerprint_});
}

}  // namespace exrink
