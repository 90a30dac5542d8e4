#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>
#include "blur/exposure.h"
#include "blur/occluder_map.h"
#include "blur/soft_lines.h"
#include "strokes/ink.h"

namespace exrink {

/// The ink of one effect, before any blur.
struct SharpInk {
  const Selection& selection;
  const StrokeLayer* strokes;  ///< Null if the ink has no sharp line or boundary.
  std::vector<Input> inputs;   ///< Of `draw_band`.
  std::function<void(int band, Ink& ink)> draw_band;
};

/// Blurs the ink of one effect as its passes are blurred, and by the job's camera. A band without blur is drawn
/// directly.
class InkBlur {
 public:
  /// With `has_surfaces`, `draw_band` also fills `Ink::surface_row`.
  InkBlur(Pipeline& pipeline, BlurMapCache& maps, SharpInk sharp, const Camera& camera, bool has_surfaces);
  InkBlur(const InkBlur&) = delete;
  InkBlur& operator=(const InkBlur&) = delete;

  /// Returns what `draw_band` reads.
  [[nodiscard]] std::vector<Input> list_inputs() const;

  /// Resets `ink` and draws into it.
  void draw_band(int band, Ink& ink) const;

 private:
  /// What a sample needs for the camera and for `Ink::surface_row`.
  struct SampleSurface {
    Surface surface;
    Trajectory trajectory;
    bool may_be_occluded = false;
  };
  /// Samples whose sum is one image.
  struct SampleList {
    std::vector<InkSample> samples;
    std::vector<SampleSurface> surfaces;  ///< Empty if none are needed.
  };
  /// The ink of a blurred band. The blurred ink is the greater of its two images.
  struct SampledBand {
    bool is_sampled = false;
    std::array<SampleList, 2> images;  ///< The sharp ink and the soft lines.
    std::vector<Occluders> occluders;  ///< By cell.
    float extent = 0;                  ///< How far any of the ink spreads.
  };

  [[nodiscard]] bool needs_surfaces() const { return has_surfaces_ || camera_.is_blurring(); }

  [[nodiscard]] Surface find_surface(const SurfaceSampler& surfaces, const kernel::InkRow& row, int x, int y) const;
  void sample_band(int band, SampledBand& output) const;
  void sample_sharp_ink(int band, const SurfaceSampler& surfaces, SampleList& output) const;
  void merge_samples(SampleList& list) const;
  void splat_image(int band, size_t image, const Exposure& exposure, SplatBuffer& buffer) const;
  void merge_row(int y, std::span<SplatBuffer> buffers, Ink& ink) const;

  const Runtime& runtime_;
  SharpInk sharp_;
  const GBuffer& gbuffer_ = sharp_.selection.gbuffer();
  const EffectTraits& traits_ = sharp_.selection.settings().traits;
  bool is_colored_ = !sharp_.selection.styles().get_uniform_color();
  Camera camera_;
  bool has_surfaces_;
  BlurMap map_;
  std::optional<SoftLines> soft_lines_;
  std::optional<OccluderMap> occluders_;
  BandBuffer<SampledBand>* bands_ = nullptr;  ///< Null if nothing can blur the ink.
  int border_ = 0;                            ///< How many rows from its band a sample may ink.
  int surface_border_ = 0;
};

}  // namespace exrink
