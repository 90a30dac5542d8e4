#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>

#include "render/compositor.h"
#include "render/frame_plan.h"

namespace exrink {

/// The destination of one frame: a file or a caller's buffer.
class FrameTarget {
 public:
  virtual ~FrameTarget() = default;

  /// Whether it stores the depth and the motion of the ink.
  [[nodiscard]] virtual bool has_ink_aovs() const { return false; }

  /// Called before the methods below, once for each plan. Returns false if the frame need not be drawn.
  virtual bool prepare(const FramePlan& plan, const PassFinder& finder) = 0;

  /// Returns nothing for a target that takes vector paths.
  [[nodiscard]] virtual std::optional<CompositeFormat> choose_format(const FramePlan& plan) const = 0;

  /// Returns the pixels of `beauty` for the compositor. The target may store them in a smaller form until then.
  virtual RgbaRows retain_beauty(Pipeline& /*pipeline*/, const RgbaRows& beauty) const { return beauty; }

  /// Creates the sink for `images`. It may request input channels from `planes`.
  virtual std::unique_ptr<ImageSink> create_sink(const FramePlan& plan, const PassFinder& finder,
                                                 const CompositeImages& images, PassPlanes& planes) = 0;

  /// For a target that takes vector paths.
  virtual void write_paths(const FramePlan& /*plan*/, std::span<const VectorGroup> /*groups*/) {}
};

/// Draws one frame on all threads. Throws an Error, which carries the warnings so far; the target is not committed
/// then.
RenderReport render_frame(const RenderJob& job, FrameSources sources, FrameTarget& target, const std::stop_token& stop);

}  // namespace exrink
