#include "strokes/styled_contours.h"

#include <ranges>

namespace exrink {

StyledContours::StyledContours(const Runtime& runtime, ContourCache& cache, std::span<const StrokeSource> sources,
                               const StrokeSettings* settings)
    : runtime_(runtime), sources_(std::from_range, sources), settings_(settings) {
  if (settings != nullptr) lines_ = std::make_unique<LineStyles>(*settings, sources[0].selection->gbuffer());
  for (const StrokeSource& source : sources) contours_.push_back(cache.request_contours(source.edges));
}

std::vector<Input> StyledContours::list_inputs() const {
  const int row_count = VertexStyler::count_context_rows(settings_);
  std::vector<Input> inputs;
  for (const auto& [source, contours] : std::views::zip(sources_, contours_)) {
    inputs.append_range(VertexStyler::list_inputs(*source.selection, row_count));
    inputs.append_range(contours.list_inputs(row_count));
  }
  return inputs;
}

void StyledContours::for_each_part(int band, const std::function<void(const StyledPart&)>& visit) const {
  auto& vertices = runtime_.get_thread_local<std::vector<StrokeVertex>>();
  for (size_t index = 0; index < sources_.size(); ++index) {
    const ContourSet& parts = contours_[index].sets->at(band);
    if (parts.size() == 0) continue;
    const auto& [selection, edges] = sources_[index];
    const Canvas canvas = selection->gbuffer().canvas;
    const RowRange rows = canvas.get_band_rows(band).expanded(VertexStyler::count_context_rows(settings_));
    const LinkWindow links(*contours_[index].edges, *contours_[index].links, get_intersection(rows, canvas.rows()));
    VertexStyler styler(*selection, settings_, lines_.get(), edges.detector);
    for (size_t i = 0; i < parts.size(); ++i) {
      if (vertices.size() < parts[i].size()) vertices.resize(parts[i].size());
      const StyledPart part{index, parts[i], std::span(vertices).first(parts[i].size()), parts.parts[i].joints};
      styler.style(part.points, links, part.vertices);
      visit(part);
    }
  }
}

}  // namespace exrink
