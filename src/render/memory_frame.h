#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "render/render_frame.h"

namespace exrink {

/// Returns a source that reads the caller's buffers. `name` appears in messages. Throws an invalid-argument Error.
SourcePointer open_frame_view(const Runtime& runtime, const FrameView& frame, const std::string& name);

/// Writes the composite to a caller's buffer.
class MemoryTarget final : public FrameTarget {
 public:
  /// Throws an invalid-argument Error unless `output` can hold the composite of `frame`.
  MemoryTarget(const MutableImageView& output, const FrameView& frame);

  bool prepare(const FramePlan& /*plan*/, const PassFinder& /*finder*/) override { return true; }
  [[nodiscard]] std::optional<CompositeFormat> choose_format(const FramePlan& plan) const override;
  std::unique_ptr<ImageSink> create_sink(const FramePlan& plan, const PassFinder& finder, const CompositeImages& images,
                                         PassPlanes& planes) override;

 private:
  MutableImageView output_;
};

}  // namespace exrink
