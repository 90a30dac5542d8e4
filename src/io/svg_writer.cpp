#include "io/svg_writer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/fingerprint.h"
#include "io/output_file.h"

namespace exrink {
namespace {

/// Appends `value` to a hundredth, without trailing zeros.
void append_length(std::string& text, float value) {
  const int64_t hundredths = std::llround(static_cast<double>(std::abs(value)) * 100);
  if (value < 0 && hundredths != 0) text += '-';
  text += std::to_string(hundredths / 100);
  if (hundredths % 100 != 0) text += {'.', static_cast<char>('0' + hundredths / 10 % 10)};
  if (hundredths % 10 != 0) text += static_cast<char>('0' + hundredths % 10);
}

std::string format_length(float value) {
  std::string text;
  append_length(text, value);
  return text;
}

void append_point(std::string& text, char prefix, Point point) {
  append_length(text += prefix, point.x);
  append_length(text += ' ', point.y);
}

std::string format_color(Rgb color, const DisplayTransform& transform) {
  color = transform.primaries(color);
  if (transform.view) transform.view({color.data(), &color[1], &color[2]}, 1);
  std::string text = "#";
  for (const float value : color) {
    const float shown = transform.view ? value : linear_to_srgb(value);
    text += std::format("{:02x}", shown > 0 ? std::lround(std::min(shown, 1.0F) * 255) : 0);
  }
  return text;
}

void append_path(std::string& text, const VectorPath& path, std::string_view color) {
  append_point(text += R"(<path d=")", 'M', path.start);
  for (const PathSegment& segment : path.segments) {
    if (segment.handles) {
      append_point(text, 'C', (*segment.handles)[0]);
      append_point(text, ' ', (*segment.handles)[1]);
    }
    append_point(text, segment.handles ? ' ' : 'L', segment.end);
  }
  text.append(path.closed ? "Z" : "").append(R"(" stroke=")").append(color).append(R"(" stroke-width=")");
  append_length(text, path.width);
  text += '"';
  if (path.opacity < 0.995F) text += std::format(R"( stroke-opacity="{}")", format_length(path.opacity));
  if (path.dash) {
    text += std::format(R"( stroke-dasharray="{:.5g} {:.5g}" stroke-dashoffset="{}" stroke-linecap="butt")",
                        (*path.dash)[0], (*path.dash)[1], format_length(path.dash_offset));
  }
  text += "/>\n";
}

/// A part of the document that one task formats: some text, and the paths that follow it.
struct Section {
  std::string text;
  std::span<const VectorPath> paths;

  void append_paths(const DisplayTransform& transform) {
    std::string color;
    for (size_t i = 0; i < paths.size(); ++i) {
      if (i == 0 || paths[i].color != paths[i - 1].color) color = format_color(paths[i].color, transform);
      append_path(text, paths[i], color);
    }
  }
};

std::vector<Section> list_sections(std::string header, std::span<const VectorGroup> groups) {
  constexpr int kPathsPerSection = 1024;
  std::vector<Section> sections;
  std::string text = std::move(header);
  for (const VectorGroup& group : groups) {
    text += std::format("<g id=\"{}\"{}{}>\n", escape_xml(group.name),
                        group.opacity < 1 ? std::format(" opacity=\"{}\"", format_number(group.opacity)) : "",
                        group.blend.empty() ? "" : std::format(" style=\"mix-blend-mode:{}\"", group.blend));
    for (const VectorObject& object : group.objects) {
      text += std::format("<g data-object=\"{0}\"><title>{0}</title>\n", escape_xml(object.name));
      for (const std::span<const VectorPath> paths : object.paths | std::views::chunk(kPathsPerSection))
        sections.push_back({std::exchange(text, {}), paths});
      text += "</g>\n";
    }
    text += "</g>\n";
  }
  sections.push_back({text + "</svg>\n"});
  return sections;
}

}  // namespace

void write_svg(const Runtime& runtime, const std::string& path, const SvgDocument& document) {
  constexpr size_t kWriteBytes = 1U << 18U;
  const Box& window = document.display_window;
  std::vector<Section> sections = list_sections(
      std::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
                  "fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<metadata>{2}</metadata>\n",
                  format_length(static_cast<float>(window.width()) * document.pixel_aspect_ratio), window.height(),
                  format_fingerprint_comment(document.fingerprint)),
      document.groups);
  OutputFile file(path);
  std::string pending;
  const auto run_step = [&](size_t step, int index) {
    if (step == 0) return sections[index].append_paths(document.transform);
    pending += std::string(std::move(sections[index].text));
    if (pending.size() >= kWriteBytes) file.append(std::exchange(pending, {}));
  };
  runtime.parallel_pipeline(0, static_cast<int>(sections.size()), 4 * runtime.thread_count(),
                            std::array{StepOrder::parallel, StepOrder::serial}, run_step);
  file.append(pending);
  file.commit();
}

std::string read_svg_drawing(const InputFile& file) {
  std::string text = file.read_text(0, file.size());
  file.require_unchanged();
  if (!text.contains("</svg>"))
    throw input_error("{} is cut short, or is not an SVG file. Draw or copy it again.", quote(file.path()));
  std::erase(text, '\r');  // Git adds them to text files on Windows.
  if (const size_t start = text.find(format_fingerprint_comment("")); start != std::string::npos)
    text.erase(start, text.find('<', start) - start);
  return text;
}

}  // namespace exrink
