#include "render/frame_plan.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <memory>
#include <ranges>
#include "base/limits.h"
#include "base/text.h"
#include "render/brush_image.h"

namespace exrink {

namespace {

/// Returns the canvas for passes that cover `data` within `bounds`. Beyond `data` everything is empty, so it need
/// extend no further than the ink. Its margin and its grid of bands hardly depend on `border`, since they affect the
/// rounding of every effect.
Box choose_canvas(const Box& data, const Box& bounds, int border) {
  constexpr int kMarginStep = 256;
  Box canvas = get_intersection(bounds, data.expanded(ceil_div(border + 4, kMarginStep) * kMarginStep));
  canvas.x0 -= (canvas.x0 - bounds.x0) % kBandRows;
  canvas.y0 -= (canvas.y0 - bounds.y0) % kBandRows;
  return canvas;
}

void remove_repeats(Warnings& warnings) {
  std::set<std::string> seen;
  std::erase_if(warnings, [&](const Message& warning) { return !seen.insert(warning.markup()).second; });
}

}  // namespace

PassFinder make_pass_finder(const RenderJob& job, FrameSources sources) {
  std::vector<std::string> custom_layers;
  for (const Effect& effect : job.effects) custom_layers.push_back(effect.settings->custom.text);
  return {std::move(sources), job.options.passes, custom_layers};
}

FramePlan::FramePlan(const RenderJob& job, bool ink_aovs, PassFinder& finder, const PassEncodings& encodings,
                     Warnings& warnings)
    : beauty(finder.find_pass("beauty")), has_ink_aovs(ink_aovs) {
  const std::string& path = finder.file()->info().path;
  main_part = beauty && beauty->channels[0].file == finder.file() ? &beauty->channels[0].part_info()
                                                                  : finder.file()->info().parts.data();
  display = main_part->display_window;
  if (beauty && find_supersampling_scale(display, color_part().display_window) > 1)
    display = color_part().display_window;
  lookups.record("beauty", beauty.has_value());
  color_space = finder.find_color_space((beauty ? beauty->channels[0].file : finder.file())->info(),
                                        beauty ? beauty->channels[0].part : 0, warnings);
  // Utility passes in a file of their own often lack the attribute.
  pixel_aspect_ratio =
      color_part().pixel_aspect_ratio != 1 ? color_part().pixel_aspect_ratio : main_part->pixel_aspect_ratio;
  if (!(pixel_aspect_ratio <= limits::kPixelAspectRatio && pixel_aspect_ratio >= 1 / limits::kPixelAspectRatio)) {
    throw input_error("{0} has the pixel aspect ratio {1}; the limits are 1/{2} and {2}. Correct its header.",
                      quote(path), pixel_aspect_ratio, limits::kPixelAspectRatio);
  }
  Box data;
  const auto include_channel = [&](const ChannelRef& channel, bool may_be_supersampled) {
    channel.file->require_flat(channel.part, channel.channel);
    const PartInfo& part = channel.part_info();
    const int scale = find_supersampling_scale(part.display_window, display);
    if (scale == 0 || (scale > 1 && !may_be_supersampled)) {
      const std::string& reference =
          beauty && color_part().display_window == display ? beauty->channels[0].path() : path;
      throw input_error(
          "{} is {}x{}, but {} is {}x{}. Render the passes at the beauty's size, or at 2, 3 or 4 times that.",
          quote(channel.path()), part.display_window.width(), part.display_window.height(), quote(reference),
          display.width(), display.height());
    }
    const Box covered = get_downsampled_window(part, scale);
    data = get_union(data, covered);
    return covered;
  };
  for (const ChannelRef& channel : beauty ? beauty->channels : std::vector<ChannelRef>{})
    window = get_union(window, include_channel(channel, false));
  // Luminance alone is a gray beauty, but not if subsampled chroma lies beside it.
  if (beauty && beauty->channels[0] == beauty->channels[1]) {
    const ChannelRef& gray = beauty->channels[0];
    for (int channel = 0; channel < std::ssize(gray.part_info().channels); ++channel)
      gray.file->require_flat(gray.part, channel);
  }

  int max_border = 0;
  const std::optional<int> reference_height = job.options.reference_height;
  const float scale =
      static_cast<float>(display.height()) / static_cast<float>(reference_height.value_or(display.height()));
  camera = {job.options.shutter, job.options.focus_distance.value_or(0), job.options.defocus.value_or(0) * scale};
  for (const Effect& effect : job.effects) {
    effects.push_back(reference_height ? effect.scaled(scale) : effect);
    const EffectSettings& settings = *effects.back().settings;
    // Lengths are in rows; narrow pixels make them span more columns.
    const float columns_per_row = settings.traits.is_subpixel ? std::max(1 / pixel_aspect_ratio, 1.0F) : 1;
    auto border = static_cast<int>(std::ceil(static_cast<float>(settings.traits.border) * columns_per_row));
    if (border > limits::kBorder) {
      throw input_error("{}: {} would extend {} pixels; the limit is {}. Raise `reference_height`.", quote(path),
                        settings.get_label(), border, limits::kBorder);
    }
    if (camera.is_blurring()) border += limits::kBlurRadius;
    max_border = std::max(max_border, border);
    passes.push_back(choose_passes(effect, {camera.shutter > 0, camera.defocus > 0, ink_aovs}, finder, encodings,
                                   lookups, warnings));
    for (const ChannelRef& channel : passes.back().list_channels())
      window = get_union(window, get_intersection(include_channel(channel, true).expanded(border), display));
    if (settings.uses_surface_color() && !beauty)
      throw input_error("{}: color=surface needs a beauty. Give `beauty`, or a color.", quote(path));
  }
  if (window.empty()) window = {display.x0, display.y0, display.x0 + 1, display.y0 + 1};
  frame = get_union(window, choose_canvas(data, get_union(display, data), max_border));
  remove_repeats(warnings);
  check_window(get_union(display, frame), path);
  if (!beauty && !job.options.lines_only && get_source(finder.options(), "beauty").empty())
    warnings.emplace_back(format_message(
        "{} has no beauty, so the ink is drawn on transparent. Give `beauty`, or `lines_only`.", quote(path)));
}

GBuffer FramePlan::request_gbuffer(size_t index, PassPlanes& planes) const {
  const EffectSettings& settings = *effects[index].settings;
  const EffectTraits& traits = settings.traits;
  const EffectPasses& chosen = passes[index];
  GBuffer gbuffer{.canvas = {frame.width(), frame.height()},
                  .frame = frame,
                  .display = display,
                  .pixel_aspect_ratio = pixel_aspect_ratio,
                  .is_custom = chosen.is_custom};
  Geometry& geometry = gbuffer.geometry;
  if (chosen.empty_id) planes.verify_empty_ids(*chosen.empty_id);
  if (chosen.id) gbuffer.number = planes.request_ids(*chosen.id);
  const auto request_matte = [&](const Cryptomatte& matte) {
    return traits.is_subpixel ? planes.request_subpixel_matte(matte) : planes.request_matte(matte);
  };
  if (chosen.named != nullptr) gbuffer.named = request_matte(*chosen.named);
  if (chosen.depth && (!traits.is_subpixel || chosen.is_custom || (!traits.inks_scene && !gbuffer.labels())))
    gbuffer.depth = planes.request_depth(*chosen.depth);
  if (chosen.scene_depth) gbuffer.scene_depth = planes.request_depth(*chosen.scene_depth);
  if (chosen.normal) geometry.normal = planes.request_normals(*chosen.normal);
  gbuffer.from_srgb = ColorMatrix(kRec709, color_space.primaries);
  for (auto [plane, matte] : std::views::zip(gbuffer.other_named, chosen.names.mattes | std::views::drop(1)))
    plane = request_matte(*matte).dominant;
  gbuffer.find_names = [&names = chosen.names](const NamePattern& pattern) { return find_matches(names, pattern); };
  if (chosen.mask) gbuffer.opacity_mask = planes.request_values(chosen.mask->channels[0]);
  if (chosen.motion) gbuffer.surfaces.motion = planes.request_motion(*chosen.motion);
  if (chosen.depth && (camera.is_blurring() || has_ink_aovs)) {
    gbuffer.surfaces.inverse_depth = planes.request_inverse_depth(*chosen.depth);
    gbuffer.surfaces.depth_model = &planes.request_depth_model(*chosen.depth, chosen.normal, pixel_aspect_ratio);
  }
  if (!traits.is_subpixel) return gbuffer;

  if (chosen.depth) {
    geometry.inverse_depth = planes.request_inverse_depth(*chosen.depth);
    geometry.depth_model = &planes.request_depth_model(*chosen.depth, chosen.normal, pixel_aspect_ratio);
  }
  if (chosen.scene_depth && settings.show == Show::visible && traits.draws_strokes)
    gbuffer.scene_inverse_depth = planes.request_inverse_depth(*chosen.scene_depth);
  const Cryptomatte* owners = traits.inks_scene ? chosen.objects : chosen.named;
  const Matte objects =
      owners != nullptr
          ? request_matte(*owners)
          : Matte{.dominant = gbuffer.number,
                  .dominant_coverage = chosen.id ? planes.request_id_coverage(*chosen.id) : Plane<float>()};
  const Matte materials = chosen.materials != nullptr ? request_matte(*chosen.materials) : Matte{};
  gbuffer.object_ranks = objects.top;
  geometry.object = objects.dominant;
  geometry.object_coverage = objects.dominant_coverage;
  geometry.material = materials.dominant;
  geometry.material_coverage = materials.dominant_coverage;
  if (beauty && beauty->channels.size() == 4 && !chosen.is_custom && !chosen.normal && owners == nullptr)
    geometry.alpha = planes.request_values(beauty->channels[3]);
  if (traits.inks_scene) geometry.overlap = objects.overlap;
  if (traits.inks_scene && owners == nullptr && chosen.depth && (geometry.normal[0] || geometry.alpha))
    geometry.inverse_depth = planes.request_unsampled_surfaces(geometry);
  for (size_t axis = 0; axis < 3 && chosen.anchor; ++axis)
    gbuffer.anchor[axis] = &planes.request_channel(chosen.anchor->channels[axis]);
  if (chosen.width_map) gbuffer.width_map = planes.request_values(chosen.width_map->channels[0]);
  if (chosen.brush) gbuffer.brush_image = std::make_shared<CoverageImage>(read_brush_image(*chosen.brush));
  if (chosen.color_map) gbuffer.color_map = planes.request_beauty(*chosen.color_map);
  for (const ChannelRef& channel : chosen.edge_pass ? chosen.edge_pass->channels : std::vector<ChannelRef>{})
    gbuffer.edge_pass.push_back(planes.request_values(channel));
  if (beauty && settings.uses_surface_color()) gbuffer.beauty = planes.request_beauty(*beauty);
  gbuffer.get_object_name = [owners, names = std::map<uint32_t, std::string>()](uint32_t id) mutable {
    if (owners == nullptr) return std::format("{}", id);
    if (names.empty()) {
      for (const auto& [name, hash] : owners->manifest()) names[hash] = name;
    }
    return names.contains(id) ? names[id] : std::format("{:08x}", id);
  };
  return gbuffer;
}

}  // namespace exrink
