#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <utility>
#include <vector>

#include "aov/channel_store.h"
#include "aov/cryptomatte.h"
#include "aov/encodings.h"
#include "aov/gbuffer.h"
#include "aov/id_decoding.h"

namespace exrink {

/// Adds the stages that decode passes and normalize them into the planes that effects read. A repeated request returns
/// the same plane.
class PassPlanes {
 public:
  /// Supersampled passes are reduced to the size of `display`.
  PassPlanes(Pipeline& pipeline, const Box& display, PassOptions options, const PassEncodings& encodings)
      : pipeline_(pipeline), store_(pipeline, display), options_(std::move(options)), encodings_(encodings) {}

  const ChannelRows& request_channel(const ChannelRef& channel) { return store_.request_channel(channel); }
  Plane<float> request_depth(const Pass& pass) { return request_distance(pass, Form::depth); }
  Plane<float> request_inverse_depth(const Pass& pass) { return request_distance(pass, Form::inverse_depth); }
  std::array<Plane<float>, 3> request_normals(const Pass& pass) { return request_normal_planes(pass).axes; }
  /// `normal` calibrates the width of a pixel.
  const BandBuffer<kernel::DepthModel>& request_depth_model(const Pass& depth, const std::optional<Pass>& normal,
                                                            float pixel_aspect_ratio);
  Plane<uint32_t> request_ids(const Pass& pass);
  /// Returns the coverage of those IDs; absent unless the pass is supersampled.
  Plane<float> request_id_coverage(const Pass& pass);
  /// Non-finite values become 0.
  Plane<float> request_values(const ChannelRef& channel);
  /// Vectors that are not finite or absurdly long become 0.
  MotionPlanes request_motion(const Pass& pass);
  Matte request_matte(const Cryptomatte& cryptomatte);
  /// The same after `resolve_labels`.
  Matte request_subpixel_matte(const Cryptomatte& cryptomatte);
  /// Returns the result of `mark_unsampled_surfaces`.
  Plane<float> request_unsampled_surfaces(const Geometry& geometry);
  /// Opaque if the pass has no alpha.
  RgbaRows request_beauty(const Pass& pass);

  /// Checks the assumption that an ID pass has no object.
  void verify_empty_ids(const Pass& pass);

  /// Runs the pipeline. If the pixels refute an encoding, it stops early and returns the corrected encodings.
  [[nodiscard]] std::optional<PassEncodings> run_pipeline(const std::stop_token& stop);
  /// After `run_pipeline`: what the pixels gave cause to warn of.
  [[nodiscard]] const Warnings& warnings() const { return warnings_; }

 private:
  enum class Form { depth, inverse_depth, value, id_coverage };
  static constexpr const char* kStageName = "normalize";
  using Correction = std::function<void(PassEncodings&)>;
  struct NormalPlanes {
    std::array<Plane<float>, 3> axes;
    bool is_unsigned = false;
  };

  /// Returns row `y` of the canvas as floats, valid until the thread next reads one into the same `slot`.
  [[nodiscard]] const float* read_floats(const ChannelRows& rows, int y, size_t slot = 0) const;
  [[nodiscard]] const kernel::Table& kernels() const { return pipeline_.runtime().kernels(); }

  Plane<float> add_value_stage(const ChannelRows& stored);
  Plane<float> request_distance(const Pass& pass, Form form);
  const NormalPlanes& request_normal_planes(const Pass& pass);
  /// Adds a stage that calls `correct_encodings(correction)` if green or blue of `pass` differs from red.
  void add_gray_check(const Pass& pass, const Correction& correction);
  Plane<uint32_t> add_scalar_ids(const Pass& pass);
  Plane<uint32_t> add_color_ids(const Pass& pass);
  /// Returns a counter whose blends are checked after the run. If `is_conclusive(blends)`, `error` is the defect of
  /// `channel`.
  BlendCounter& add_blend_check(const ChannelRef& channel, const Error& error, double min_fraction,
                                const std::function<bool(const std::set<uint32_t>&)>& is_conclusive);
  BlendCounter& add_matte_blend_check(const Cryptomatte& cryptomatte);
  void add_linearization(const PartInfo& part, RgbaRows& rgba);
  /// Stops the run. Thread-safe.
  void correct_encodings(const Correction& correction);
  static Correction mark_defect(const ChannelRef& channel, const Error& error);

  Pipeline& pipeline_;
  ChannelStore store_;
  PassOptions options_;
  const PassEncodings& encodings_;
  std::map<std::pair<ChannelRef, Form>, Plane<float>> planes_;
  std::map<ChannelRef, NormalPlanes> normals_;
  std::map<std::pair<ChannelRef, std::optional<ChannelRef>>, const BandBuffer<kernel::DepthModel>*> depth_models_;
  std::map<std::pair<ChannelRef, bool>, Matte> mattes_;  ///< Also by whether its labels are resolved.
  std::map<std::pair<const RowBuffer*, const RowBuffer*>, Plane<float>> unsampled_surfaces_;
  std::map<std::pair<ChannelRef, size_t>, Plane<uint32_t>> id_planes_;  ///< Also by the number of gray channels.
  std::map<ChannelRef, MotionPlanes> motion_;
  std::map<std::vector<ChannelRef>, RgbaRows> colors_;
  Warnings warnings_;
  Arena arena_;
  std::deque<ChannelRows> opaque_alphas_;
  std::deque<BlendCounter> blend_counters_;
  std::vector<std::function<void()>> final_checks_;  ///< Those that need every pixel.
  std::mutex correction_mutex_;
  std::optional<PassEncodings> correction_;
};

}  // namespace exrink
