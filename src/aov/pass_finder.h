#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "aov/cryptomatte.h"
#include "aov/pass.h"
#include "image/color_space.h"

namespace exrink {

/// The passes of the selected objects rendered alone.
struct CustomPasses {
  std::optional<Pass> depth;
  std::optional<Pass> id;
  std::optional<Pass> normal;
  std::vector<const Cryptomatte*> cryptomattes;
  std::vector<Layer> layers;  ///< All of theirs, for the auxiliary roles.
  std::string group;

  explicit operator bool() const { return depth || id || !cryptomattes.empty(); }
  /// Returns the pass that mirrors `role` of the scene.
  [[nodiscard]] std::optional<Pass> get_pass(Role role) const;
};

/// The images that a frame's passes may come from.
struct FrameSources {
  SourcePointer main;
  PathResolver resolve_path;  ///< Not empty.
  /// Opens another file. Returns null if it does not exist.
  std::function<SourcePointer(const std::string& path)> open;
  ColorSpaceLookup find_color_space;
};

/// Finds one frame's passes, from the options or by their names. A pass is looked for only on request, so ambiguity in
/// one that the job does not need is not an error. Methods throw an input Error.
class PassFinder {
 public:
  /// `custom_layers` are the layers that effects name as their custom passes, and that are therefore not the scene.
  PassFinder(FrameSources sources, PassOptions options, const std::vector<std::string>& custom_layers);

  [[nodiscard]] const SourcePointer& file() const { return main_->reader; }
  [[nodiscard]] const PassOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Cryptomatte>& all_cryptomattes() const { return main_->cryptomattes; }
  [[nodiscard]] const std::vector<Layer>& layers() const { return main_->layers; }
  /// The stereo view that is drawn, or "".
  [[nodiscard]] const std::string& view() const { return main_->view; }
  /// Returns every image that was opened.
  [[nodiscard]] std::vector<SourcePointer> list_images() const;
  /// Returns every file that was opened, and their sidecar manifests.
  [[nodiscard]] std::vector<std::string> list_paths() const;
  [[nodiscard]] std::vector<std::string> list_layer_names() const;

  /// Whether `spec` names a layer, part, Cryptomatte or channels of the main file. It is then not taken for a path.
  [[nodiscard]] bool has_layer(const std::string& spec) const;

  /// Whether FILE or FILE:LAYER names a file that exists.
  [[nodiscard]] bool has_file(const std::string& spec) const;

  /// Returns the pass of the scene or, for a custom role, of the job's custom passes.
  std::optional<Pass> find_pass(Role role);
  std::vector<const Cryptomatte*> find_scene_cryptomattes();
  /// Returns the passes of the layer or file `spec`; for "", the job's.
  CustomPasses find_custom_passes(const std::string& spec);

  /// Returns a warning if the scene has a layer that looks like the pass of `role`, which was not found.
  [[nodiscard]] std::optional<Message> warn_of_lookalikes(Role role) const;

  /// Returns the color space of a part. A color configuration that cannot be read is ignored, with a warning.
  [[nodiscard]] ColorSpace find_color_space(const ImageInfo& image, int part, Warnings& warnings) const;

  /// Returns the pass that `spec` names: a layer, part, channels, FILE or FILE:LAYER. `parameter` is Message markup.
  Pass find_named_pass(const std::string& spec, Role role, const std::string& parameter);

 private:
  struct File {
    SourcePointer reader;
    std::vector<Layer> layers;  ///< Of the chosen eye.
    std::vector<Cryptomatte> cryptomattes;
    std::string view;
  };
  struct Location {
    const File& file;
    std::string selector;  ///< What to take from `file`; "" for whatever suits.
  };

  const File& add_file(SourcePointer source);
  Location locate(const std::string& spec, const std::string& parameter);
  [[nodiscard]] std::string choose_group(const File& file, std::span<const Layer> layers) const;
  [[nodiscard]] std::vector<Layer> list_layers_outside_custom() const;
  [[nodiscard]] bool is_custom_group(const std::string& group) const;

  PassOptions options_;
  FrameSources sources_;
  std::map<std::string, File> files_;
  const File* main_;
  std::vector<std::string> custom_groups_;
  std::vector<Layer> scene_layers_;
};

}  // namespace exrink
