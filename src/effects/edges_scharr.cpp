
#include <array>
#include <span>
#include <utility>

#include "effects/tap_renderer.h"

namespace exrink {
namespace {

struct ScharrSettings final : EffectSettings {
  float width = declare<float>(keys::kWidth);
  ChoiceSet kinds = declare<ChoiceSet>(keys::kKinds);
  float clip = declare<float>(keys::kClip);
  // clang-format off
  float depth_threshold = declare<float>({.name = "depth-threshold", .range = {0, 1e9}, .default_value = "0.02",
                                          .help = "The least gradient of clip / depth"});
  float normal_threshold = declare<float>({.name = "normal-threshold", .range = {0, 1e9}, .default_value = "2",
                                           .help = "The least gradient of the normals"});
  // clang-format on

  explicit ScharrSettings(EffectArguments arguments) : EffectSettings(std::move(arguments)) {
    traits = {.border = round_tap_distance(width / 2),
              .inks_scene = true,

              .sufficient_roles = {},
              .no_ink_hint = kThresholdHint};
    if (kinds.contains(EdgeKind::silhouette)) traits.sufficient_roles.emplace_back("depth");
    if (kinds.contains(EdgeKind::crease)) traits.sufficient_roles.emplace_back("normal");
    if (is_requested("kinds")) traits.requested_kinds = kinds;
    if (traits.sufficient_roles.empty())
      reject_key("kinds", "method=scharr draws only silhouette and crease. Give one of them, or use method=subpixel");
  }
};

class ScharrRenderer final : public TapRenderer {
 public:
  ScharrRenderer(const EffectSetup& setup, const ScharrSettings& settings) : TapRenderer(setup), settings_(settings) {
    if (gbuffer_.depth && settings.kinds.contains(EdgeKind::silhouette))
      engine_depth_ = add_engine_depth(setup.pipeline, settings.clip, {});
    if (gbuffer_.geometry.normal[0] && settings.kinds.contains(EdgeKind::crease)) add_unit_normals(setup.pipeline);
  }

 private:
  void add_unit_normals(Pipeline& pipeline) {
    const std::array<Plane<float>, 3>& normal = gbuffer_.geometry.normal;
    const std::array outputs = {&pipeline.create_plane<float>(), &pipeline.create_plane<float>(),
                                &pipeline.create_plane<float>()};
    const auto run = [this, &normal, outputs](int band) {
      const RowRange rows = gbuffer_.canvas.get_band_rows(band);
      for (int y = rows.begin; y < rows.end; ++y) {
        kernels_.normalize_vectors(
            {{normal[0].row(y), normal[1].row(y), normal[2].row(y)},
             {outputs[0]->mutable_row(y), outputs[1]->mutable_row(y), outputs[2]->mutable_row(y)},
             gbuffer_.canvas.width});
        for (PlaneBuffer<float>* output : outputs) output->pad_row(y);
      }
    };
    pipeline.add_stage({"normalize", {normal.begin(), normal.end()}, {{outputs[0]}, {outputs[1]}, {outputs[2]}}, run});
    for (size_t axis = 0; axis < 3; ++axis) add_input(unit_normal_[axis] = *outputs[axis]);
  }

  void shade_row(int y, const kernel::Taps& taps) const override {
    kernel::Scharr scharr{.depth_threshold = settings_.depth_threshold, .normal_threshold = settings_.normal_threshold};
    get_tap_rows(engine_depth_, y, std::span(scharr.engine_depth));
    for (size_t axis = 0; axis < 3; ++axis) get_tap_rows(unit_normal_[axis], y, std::span(scharr.normal[axis]));
    kernels_.scharr(taps, scharr);
  }

  const ScharrSettings& settings_;
  Plane<float> engine_depth_;
  std::array<Plane<float>, 3> unit_normal_;
};

}  // namespace

EffectDefinition define_edges_scharr() { return define_effect<ScharrSettings, ScharrRenderer>("edges", "scharr"); }

}  // namespace exrink
