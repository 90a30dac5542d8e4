
#include <algorithm>
#include <filesystem>
#include <format>
#include <memory>
#include <stop_token>
#include <string>

#include "api/compare_files.h"
#include "base/text.h"
#include "image/block_reader.h"
#include "io/open_image.h"
#include "io/svg_writer.h"
#include "metrics/compare_sources.h"
#include "render/memory_frame.h"

namespace exrink {

namespace {

/// SVG files are compared as text, since rasterizing them would hide differences that print shows.
ComparisonResult compare_svg_files(const std::string& golden_path, const std::string& test_path) {
  if (is_svg(golden_path) != is_svg(test_path))
    throw input_error("{} and {} cannot be compared: an SVG can be compared only with an SVG.", quote(golden_path),
                      quote(test_path));
  const std::string golden = read_svg_drawing(InputFile(golden_path));
  const std::string test = read_svg_drawing(InputFile(test_path));
  if (golden == test) return {};
  const auto line = 1 + std::count(golden.begin(), std::ranges::mismatch(golden, test).in1, '\n');
  return {{std::format("the SVG text differs, first in line {}", line)}};
}

}  // namespace

bool is_svg(const std::string& path) { return fold_name(std::filesystem::path(path).extension().string()) == "svg"; }

std::shared_ptr<const InputFile> open_complete_file(const Runtime& runtime, const std::string& path) {
  if (is_svg(path)) {
    auto file = std::make_shared<const InputFile>(path);
    read_svg_drawing(*file);
    return file;
  }
  const SourcePointer source = open_image(runtime, path);
  require_decodable(source);
  return source->input_file();
}

Result<ComparisonResult> compare_images(const Context& context, const FrameView& golden, const FrameView& test,
                                        const CompareOptions& options, const std::stop_token& stop) {
  return catch_errors("the images", [&] {
    const SourcePointer golden_source = open_frame_view(context.runtime(), golden, "golden");
    return compare_sources(golden_source, open_frame_view(context.runtime(), test, "test"), options, stop);
  });
}

Result<ComparisonResult> compare_files(const Context& context, const std::string& golden_path,
                                       const std::string& test_path, const CompareOptions& options,
                                       const std::stop_token& stop) {
  return catch_errors(quote(test_path), [&] {
    if (is_svg(golden_path) || is_svg(test_path)) return compare_svg_files(golden_path, test_path);
    const SourcePointer golden = open_image(context.runtime(), golden_path);
    return compare_sources(golden, open_image(context.runtime(), test_path), options, stop);
  });
}

}  // namespace exrink
