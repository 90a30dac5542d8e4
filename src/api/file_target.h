#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/display_transform.h"
#include "render/render_frame.h"

namespace exrink {

/// Returns the composite that a file of pixels in `format` is written from.
CompositeFormat choose_composite_format(const FramePlan& plan, Format format, const FileOptions& options);

/// Writes a frame to a file, in the format that its extension names.
class FileTarget final : public FrameTarget {
 public:
  /// Throws an invalid-argument Error if the format does not support `options` or an effect of `job`.
  FileTarget(const Runtime& runtime, const RenderJob& job, std::string path, const FileOptions& options);

  [[nodiscard]] bool has_ink_aovs() const override { return options_.ink_aovs; }
  bool prepare(const FramePlan& plan, const PassFinder& finder) override;
  [[nodiscard]] std::optional<CompositeFormat> choose_format(const FramePlan& plan) const override;
  RgbaRows retain_beauty(Pipeline& pipeline, const RgbaRows& beauty) const override;
  std::unique_ptr<ImageSink> create_sink(const FramePlan& plan, const PassFinder& finder, const CompositeImages& images,
                                         PassPlanes& planes) override;
  void write_paths(const FramePlan& plan, std::span<const VectorGroup> groups) override;

  /// Completes the written file with the identities of its inputs.
  void record_inputs() const;

 private:
  [[nodiscard]] std::string compute_fingerprint(const FramePlan& plan, const PassFinder& finder) const;
  [[nodiscard]] bool is_up_to_date(const PassFinder& finder) const;
  [[nodiscard]] DisplayImage describe_display_image(const FramePlan& plan, const RgbaRows& rgba) const;

  const Runtime& runtime_;
  const RenderJob& job_;
  std::string path_;
  const FileOptions& options_;
  Format format_;
  Compression compression_;
  DisplayTransform display_transform_;
  /// A hash of the settings and of samples of every input. It contains no path and no time, so outputs are
  /// reproducible.
  std::string fingerprint_;
  /// A hash of the inputs' inodes and modification times, which is stored outside the output's bytes.
  std::string input_identities_;
};

}  // namespace exrink
