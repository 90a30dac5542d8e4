#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "preview/display_target.h"
#include "preview/frame_cache.h"
#include "preview/job.h"

namespace exrink {

/// What the page asks to see.
struct ViewRequest {
  enum class Kind { result, before, ink, pass };

  size_t frame_index = 0;
  Kind kind = Kind::result;
  Look look;  ///< Empty if every effect is muted.
  std::string pass;
  OcioView view;
};

/// Something that the page can select at a pixel.
struct PickedLabel {
  std::string scope;  ///< object, material, asset or ID.
  std::string name;
  std::string term;  ///< For a selector. Empty if the manifest lacks the name.
};

/// Draws views of the job's frames. It opens no file that the job does not name. Methods throw an Error, and are not
/// thread-safe.
class FrameViews {
 public:
  /// Throws an Error if the input does not exist or the job's look is invalid.
  FrameViews(Context context, const PreviewJob& job);

  /// The numbers of a sequence; for a single file, one without a number.
  [[nodiscard]] const std::vector<std::optional<int>>& frames() const { return frames_; }
  [[nodiscard]] std::string get_path(size_t frame_index) const;

  Warnings draw_view(const ViewRequest& request, const std::stop_token& stop, ScreenImage& image);
  /// Returns the names for `ViewRequest::pass`, and those for keys that take a pass.
  std::array<std::vector<std::string>, 2> list_passes(size_t frame_index);
  /// `x` and `y` count from the corner of the display window.
  std::vector<PickedLabel> pick_labels(size_t frame_index, int x, int y);
  /// Throws an Error if `look` is invalid, or names a file that the job does not.
  void validate_look(const Look& look, size_t frame_index);

 private:
  /// `job` has the effects of `look`.
  void check_named_files(const Look& look, const RenderJob& job, size_t frame_index);
  FrameSources open_frame(size_t frame_index);
  PassFinder create_finder(size_t frame_index);
  /// Returns the plan of the beauty alone.
  FramePlan plan_beauty(PassFinder& finder) const;
  DisplayTransform get_transform(const ColorSpace& space, const OcioView& view);

  Context context_;
  const PreviewJob& job_;
  std::vector<std::optional<int>> frames_;
  std::set<std::string> allowed_files_;  ///< As the job names them, so perhaps sequences.
  FrameCache cache_;
  std::map<std::string, DisplayTransform> transforms_;
};

}  // namespace exrink
