#pragma once

#include <string>
#include "exrink/render.h"
#include "io/display_transform.h"

namespace exrink {

/// What `exrink preview` shows, as the command line gives it.
struct PreviewJob {
  static constexpr int kDefaultCacheMegabytes = 2048;

  std::string input;
  std::string look_path;  ///< Empty unless the look is a file.
  std::string save_path;
  LookFile look;
  bool is_look_edited = false;  ///< The command line has changed the look of `look_path`.
  RenderOptions options;
  OcioView view;
  std::string option_words;  ///< `options` for `draw`, as shell words that each start with a space.
  int port = 0;
  int cache_megabytes = kDefaultCacheMegabytes;
  bool opens_browser = true;
};

}  // namespace exrink
