#include "aov/matte_layers.h"

#include <array>
#include <vector>

#include <algorithm>
#include <span>
#include "pipeline/row_table.h"
#include "simd/table.h"

namespace exrink {
namespace {

/// The rows of the two top ranks around a band.
class RankRows {
 public:
  RankRows(const Matte& matte, RowRange rows)
      : ids_{{{matte.top.id[0], rows}, {matte.top.id[1], rows}}},
        coverages_{{{matte.top.coverage[0], rows}, {matte.top.coverage[1], rows}}} {}

  static std::vector<Input> list_inputs(const Matte& matte) {
    const Border border = Border::uniform(kernel::kLabelBorder);
    return {{matte.top.id[0], border},
            {matte.top.id[1], border},
            {matte.top.coverage[0], border},
            {matte.top.coverage[1], border}};
  }

  [[nodiscard]] kernel::TopRanks<kernel::RowWindow<uint32_t>, kernel::RowWindow<float>> get_windows(int y) const {
    return {{ids_[0].get_window(y), ids_[1].get_window(y)}, {coverages_[0].get_window(y), coverages_[1].get_window(y)}};
  }

 private:
  std::array<RowTable<uint32_t, kernel::kLabelBorder>, 2> ids_;
  std::array<RowTable<float, kernel::kLabelBorder>, 2> coverages_;
};

}  // namespace

Matte resolve_labels(Pipeline& pipeline, Matte matte) {
  const LabelPlanes output(pipeline);
  auto& overlapped = pipeline.create_plane<uint32_t>();
  auto& has_overlap = pipeline.create_band_buffer<uint8_t>();
  const auto run = [&pipeline, matte, output, &overlapped, &has_overlap](int band) {
    const RowRange rows = pipeline.canvas().get_band_rows(band);
    const RankRows ranks(matte, rows);
    uint8_t& is_overlap_found = has_overlap.mutable_at(band) = 0;
    for (int y = rows.begin; y < rows.end; ++y) {
      if (pipeline.runtime().kernels().resolve_labels({ranks.get_windows(y), pipeline.canvas().width,
                                                       output.id.mutable_row(y), output.coverage.mutable_row(y),
                                                       overlapped.mutable_row(y)}))
        is_overlap_found = 1;
      output.pad_row(y);
      overlapped.pad_row(y);
    }
  };
  pipeline.add_stage(
      {"label", RankRows::list_inputs(matte), {{&output.id}, {&output.coverage}, {&overlapped}, {&has_overlap}}, run});
  matte.dominant = output.id;
  matte.dominant_coverage = output.coverage;
  matte.overlap = {overlapped, &has_overlap, matte.top};
  return matte;
}

Plane<float> mark_unsampled_surfaces(Pipeline& pipeline, const Geometry& geometry) {
  auto& output = pipeline.create_plane<float>();
  const auto run = [&pipeline, geometry, &output](int band) {
    const RowRange rows = pipeline.canvas().get_band_rows(band);
    const int width = pipeline.canvas().width;
    using Rows = RowTable<float, kernel::kLabelBorder>;
    const std::array normal = {Rows(geometry.normal[0], rows), Rows(geometry.normal[1], rows),
                               Rows(geometry.normal[2], rows)};
    const Rows alpha(geometry.alpha, rows);
    auto* columns = pipeline.runtime().get_scratch<int32_t, kernel::FindUnsampledSurfaces>(width);
    output.forward_rows(*geometry.inverse_depth.buffer(), rows);
    for (int y = rows.begin; y < rows.end; ++y) {
      const int count = pipeline.runtime().kernels().find_unsampled_surfaces(
          {geometry.inverse_depth.row(y),
           {normal[0].get_window(y), normal[1].get_window(y), normal[2].get_window(y)},
           alpha.get_window(y),
           width,
           columns});
      if (count == 0) continue;
      float* row = output.mutable_row(y);
      std::copy_n(geometry.inverse_depth.row(y), width, row);
      for (const int32_t x : std::span(columns, count)) row[x] = kernel::kUnsampledDepth;
      output.pad_row(y);
    }
  };
  const Border border = Border::uniform(kernel::kLabelBorder);
  pipeline.add_stage({"label",
                      {geometry.inverse_depth,
                       {geometry.normal[0], border},
                       {geometry.normal[1], border},
                       {geometry.normal[2], border},
                       {geometry.alpha, border}},
                      {{.buffer = &output, .forwards = geometry.inverse_depth.buffer()}},
                      run});
  return output;
}

}  // namespace exrink
