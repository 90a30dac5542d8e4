#pragma once

#include <string>

#include "aov/pass_finder.h"

namespace exrink {

/// Returns sources that take `main` as the frame, and other passes from files.
FrameSources make_frame_sources(SourcePointer main, PathResolver resolve_path);

/// The same for the frame in the file `path`.
FrameSources open_frame_sources(const Runtime& runtime, const std::string& path, PathResolver resolve_path);

}  // namespace exrink
