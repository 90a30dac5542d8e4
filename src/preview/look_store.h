#pragma once

#include <optional>
#include <string>
#include <vector>
#include "preview/job.h"
#include "preview/look_json.h"

namespace exrink {

/// The look files of a preview: the one that it started from, and the one that it saves. Methods throw an Error.
class LookStore {
 public:
  /// Throws an invalid-argument Error unless the file to save is a TOML file.
  explicit LookStore(const PreviewJob& job);

  /// Returns {path, revision} for each file that exists, with its `look` or `error`, and perhaps a `warning`.
  [[nodiscard]] PageJson describe_files() const;
  /// Returns the page's `look` as a look file, with the `[options]` of the file that it derives from, as that is on
  /// disk.
  [[nodiscard]] std::string format_file(const PageJson& look, bool derives_from_saved) const;
  /// Writes the file and returns its new revision. Returns nothing if the file exists and is not at `revision`.
  [[nodiscard]] std::optional<std::string> save_look(const std::string& text, const std::string& revision);
  /// Whether a page that is loaded now starts from the file to save.
  [[nodiscard]] bool has_saved() const { return has_saved_; }

 private:
  const PreviewJob& job_;
  std::vector<std::string> paths_;
  std::atomic<bool> has_saved_ = false;
};

}  // namespace exrink
