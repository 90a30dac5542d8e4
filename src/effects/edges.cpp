

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>
#include <vector>
#include "effects/stroke_renderer.h"

namespace exrink {
namespace {

// clang-format off
constexpr KeyDescriptor kCreaseAngleKey{.name = "crease-angle", .range = {1, 180}, .default_value = "30",
    .unit = Unit::degrees, .help = "Degrees between normals that make a crease"};
constexpr KeyDescriptor kDepthSensitivityKey{.name = "depth-sensitivity", .range = {0.001, 1000}, .default_value = "1",
    .help = "Divides the depth step that makes a silhouette"};
// clang-format on

struct EdgesSettings final : StrokeSettings {
  // clang-format off
  float crease_angle = declare<float>(kCreaseAngleKey);
  PerObject<float> crease_angles = declare_object_style<float>(make_per_object_key(kCreaseAngleKey, "crease-angle.",
      "The same for those objects"));
  float depth_sensitivity = declare<float>(kDepthSensitivityKey);
  PerObject<float> depth_sensitivities = declare_object_style<float>(make_per_object_key(kDepthSensitivityKey,
      "depth-sensitivity.", "The same for those objects"));
    float curvature_scale = declare<float>({.name = "curvature-scale", .range = {1, 16}, .default_value = "2",
      .unit = Unit::pixels, .help = "Pixels over which ridges and valleys are smoothed"});
  float curvature_sensitivity = declare<float>({.name = "curvature-sensitivity", .range = {0.01, 100},
      .default_value = "1", .help = "Divides the curvature that makes a ridge or a valley"});
  PassName edge_pass = declare<PassName>({.name = "edge-pass", .syntax = "PASS",
      .help = "A pass whose changes are the lines of kinds=pass"});
  float edge_threshold = declare<float>({.name = "edge-threshold", .range = {1e-6, 1e9}, .default_value = "0.1",
      .help = "The change in it that makes a line"});
  // clang-format on

  explicit EdgesSettings(EffectArguments arguments) : StrokeSettings(std::move(arguments)) {
    kinds = declare<ChoiceSet>(keys::kKinds);
    object_kinds = declare_object_style<ChoiceSet>(
        make_per_object_key(keys::kKinds, "kinds.", "The kinds of those objects' lines"));
    if (edge_pass.is_set() && !is_given("kinds")) kinds->bits |= 1U << std::to_underlying(EdgeKind::pass);
    if (edge_pass.is_set() != draws_kind(EdgeKind::pass)) reject_unpaired_pass();
    traits.inks_scene = true;
    traits.edge_pass = edge_pass;
    traits.uses_materials = draws_kind(EdgeKind::material);
    traits.sufficient_roles = {"depth", "normal", "id"};
    if (is_requested("kinds")) traits.requested_kinds = *kinds;
    for (const ChoiceSet& set : object_kinds | std::views::values) traits.requested_kinds.bits |= set.bits;
    traits.draws_only_ids = std::ranges::none_of(std::array{EdgeKind::silhouette, EdgeKind::crease, EdgeKind::outer,
                                                            EdgeKind::ridge, EdgeKind::valley, EdgeKind::pass},
                                                 [&](EdgeKind kind) { return draws_kind(kind); });
  }

  [[noreturn]] void reject_unpaired_pass() const {
    if (edge_pass.is_set()) reject_key("edge-pass", "no kinds has pass. Add that kind");
    const auto names_pass = [](const auto& entry) {
      return entry.first.starts_with("kinds") && entry.second.value.contains("pass");
    };
    reject_key(std::ranges::find_if(arguments().settings, names_pass)->first, "the kind pass needs edge-pass=PASS");
  }

  [[nodiscard]] std::vector<EdgeSource> list_edge_sources(Pipeline& pipeline, const Selection& selection) const {
    const GBuffer& gbuffer = selection.gbuffer();
    EdgeSource source{.gbuffer = &gbuffer,
                      .noise_map = selection.noise_map(),
                      .crease_angle = crease_angle,
                      .depth_sensitivity = depth_sensitivity};
    if (!crease_angles.empty() || !depth_sensitivities.empty()) {
      const ObjectValues angles(crease_angles, crease_angle, gbuffer);
      const ObjectValues sensitivities(depth_sensitivities, depth_sensitivity, gbuffer);
      source.min_steps = selection.add_object_plane(
          pipeline, [=](ObjectId object) { return compute_min_step(sensitivities.get_value(object)); });
      source.min_creases = selection.add_object_plane(
          pipeline, [=](ObjectId object) { return compute_min_crease(angles.get_value(object)); });
    }
    std::vector sources = {source};
    const Geometry& geometry = gbuffer.geometry;
    if (geometry.is_overlapped) return sources;
    if (edge_pass.is_set())
      sources.push_back({.gbuffer = &gbuffer, .detector = EdgeDetector::pass, .pass_threshold = edge_threshold});
    if ((draws_kind(EdgeKind::ridge) || draws_kind(EdgeKind::valley)) && geometry.inverse_depth && geometry.normal[0]) {
      // `reference_height` may have scaled it out of its range.
      sources.push_back({.gbuffer = &gbuffer,
                         .detector = EdgeDetector::curvature,
                         .curvature_scale = std::clamp(curvature_scale, 1.0F, 16.0F),
                         .curvature_sensitivity = curvature_sensitivity});
    }
    return sources;
  }
};

}  // namespace

EffectDefinition define_edges() {
  return define_effect<EdgesSettings, StrokeRenderer>("edges", "subpixel", "Silhouettes, creases and object borders",
                                                      {{"color", "black"}});
}

}  // namespace exrink
