#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "exrink/context.h"
#include "exrink/image_view.h"
#include "exrink/passes.h"

namespace exrink {

struct ChannelDescription {
  std::string name;
  SampleType type;  ///< uint32, float16 or float32: the type in which it is decoded.
};

struct PartDescription {
  std::string name;
  Box data_window;
  Box display_window;
  std::string compression;
  bool tiled = false;
  bool deep = false;
  std::vector<ChannelDescription> channels;
};

struct PassDescription {
  std::string role;
  std::vector<std::string> channels;  ///< Empty if the pass was not found.
  std::string file;                   ///< Empty for the inspected file.
  int part = 0;
  bool is_usable = true;  ///< False if its storage or, with `read_pixels`, its values rule it out.
  Message reason{""};     ///< How it was found.
  /// With `read_pixels`: the range of a depth pass without its background, and the first 4096 IDs of an ID pass.
  std::optional<std::array<float, 2>> depth_range;
  std::set<uint32_t> ids;
};

struct FrameDescription {
  std::vector<PartDescription> parts;
  std::vector<PassDescription> passes;                           ///< One for each role.
  std::map<std::string, std::vector<std::string>> cryptomattes;  ///< The names in each manifest.
  bool has_usable_cryptomatte = false;                           ///< For the scene.
  std::vector<std::string> sheet_tiles;                          ///< The passes on the contact sheet, row by row.
  /// With `InspectOptions::next_frame`: the `motion_scale` that best explains the change to that frame, if any does.
  std::optional<std::array<float, 2>> motion_scale;
  Warnings warnings;
};

struct InspectOptions {
  PassOptions passes;
  bool find_passes = true;  ///< False lists only the parts, which succeeds even if the passes are ambiguous.
  bool read_pixels = false;
  std::string sheet;  ///< A PNG, JPEG or TIFF file to write with a thumbnail of each pass. Implies `read_pixels`.
  PathResolver resolve_path;
  /// For `inspect_file`: the path of the following frame of a sequence, and the resolver for its passes.
  std::string next_frame;
  PathResolver resolve_next_path;
};

EXRINK_API Result<FrameDescription> inspect_file(const Context& context, const std::string& path,
                                                 const InspectOptions& options = {}, const std::stop_token& stop = {});

EXRINK_API Result<FrameDescription> inspect_image(const Context& context, const FrameView& frame,
                                                  const InspectOptions& options = {}, const std::stop_token& stop = {});

}  // namespace exrink
