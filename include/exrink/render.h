#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "exrink/context.h"
#include "exrink/image_view.h"
#include "exrink/look.h"
#include "exrink/passes.h"

namespace exrink {

struct RenderJob;

struct RenderOptions {
  PassOptions passes;
  std::optional<int> reference_height;  ///< Scales lengths in pixels by the frame's height over this.
  bool lines_only = false;              ///< Draws on a transparent background instead of the beauty.
  bool strict = false;                  ///< Makes a warning an error.
  float shutter = 0;                    ///< Blurs the ink along the motion vectors, over this many frames.
  /// Together, these defocus the ink. Its circle of confusion has the diameter `defocus * abs(1 - focus_distance / z)`.
  std::optional<float> focus_distance;
  std::optional<float> defocus;
};

/// exrink-draw(1) describes each option.
struct FileOptions {
  bool ink_layers = false;
  bool ink_aovs = false;
  bool keep_passes = false;
  std::optional<std::string> compression;  ///< NAME[:LEVEL].
  std::optional<SampleType> type;
  std::string ocio_display;
  std::string ocio_view;
  bool skip_existing = false;
  PathResolver resolve_path;
  /// Passes that other frames of the sequence have, as `Renderer::list_used_passes` names them, each with the path of
  /// one such frame. A frame that lacks one of them is an input error.
  std::map<std::string, std::string> required_passes;
};

struct RenderReport {
  bool skipped = false;  ///< `skip_existing` found the output up to date.
  Warnings warnings;
  /// The time that all threads together spent in each pipeline stage, in pipeline order.
  std::vector<std::pair<std::string, double>> stage_seconds;
};

/// Draws one look on any number of frames. It is immutable, so any number of threads may use it at once. The output
/// depends only on the frame and the settings.
class EXRINK_API Renderer {
 public:
  /// An empty `look` is the effect `edges`.
  static Result<Renderer> create(Context context, const Look& look = {}, RenderOptions options = {});

  /// Writes linear, premultiplied RGB or RGBA to `output`, which is float16 or float32 and has the size of `frame`.
  /// It must not share memory with a layer of `frame`. After a failure its content is unspecified.
  [[nodiscard]] Result<RenderReport> draw_image(const FrameView& frame, const MutableImageView& output,
                                                const std::stop_token& stop = {}) const;

  /// Writes the format that the extension of `output_path` names. After a failure an existing file is unchanged.
  [[nodiscard]] Result<RenderReport> draw_file(const std::string& input_path, const std::string& output_path,
                                               const FileOptions& options = {}, const std::stop_token& stop = {}) const;

  /// Checks that the format of `output_path` supports `options` and the look, without reading a file.
  [[nodiscard]] Result<void> validate_output(const std::string& output_path, const FileOptions& options) const;

  /// Returns the passes that drawing `input_path` would look for and find. It fails as `draw_file` would on its
  /// headers.
  [[nodiscard]] Result<std::set<std::string>> list_used_passes(const std::string& input_path,
                                                               const PathResolver& resolve_path = {}) const;

  /// Returns the pass options and key values that may name input files.
  [[nodiscard]] std::vector<std::string> list_pass_sources() const;

  /// For exrink's own front ends; `RenderJob` is not installed.
  [[nodiscard]] const RenderJob& job() const { return *job_; }

 private:
  Renderer(Context context, std::shared_ptr<const RenderJob> job)
      : context_(std::move(context)), job_(std::move(job)) {}

  Context context_;
  std::shared_ptr<const RenderJob> job_;
};

}  // namespace exrink
