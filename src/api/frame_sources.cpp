#include "api/frame_sources.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "io/display_transform.h"
#include "io/open_image.h"

namespace exrink {

FrameSources make_frame_sources(SourcePointer main, PathResolver resolve_path) {
  if (!resolve_path) resolve_path = [](const std::string& path) { return path; };
  const auto open = [&runtime = main->runtime()](const std::string& path) -> SourcePointer {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? open_image(runtime, path, Pages::first) : nullptr;
  };
  return {std::move(main), std::move(resolve_path), open, find_ocio_color_space};
}

FrameSources open_frame_sources(const Runtime& runtime, const std::string& path, PathResolver resolve_path) {
  return make_frame_sources(open_image(runtime, path, Pages::first), std::move(resolve_path));
}

}  // namespace exrink
