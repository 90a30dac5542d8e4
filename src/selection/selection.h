#pragma once

#include <cstdint>
#include <vector>

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>
#include "edges/sample_noise_filter.h"
#include "selection/object_styles.h"
#include "simd/table.h"

namespace exrink {

/// One effect's view of a frame: its passes, and which pixels it covers and shows.
class Selection {
 public:
  /// Adds the stage that computes the mask. For a subpixel effect, the planes and the mask are the filtered ones.
  Selection(Pipeline& pipeline, const EffectSettings& settings, GBuffer gbuffer, NoiseFilterCache& noise_filters);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  [[nodiscard]] const EffectSettings& settings() const { return settings_; }
  [[nodiscard]] const GBuffer& gbuffer() const { return gbuffer_; }
  [[nodiscard]] const ObjectStyles& styles() const { return styles_; }
  /// Null unless the effect is subpixel.
  [[nodiscard]] const NoiseMap* noise_map() const { return noise_map_; }

  /// The bits `kernel::kCovered` and `kernel::kShown`.
  [[nodiscard]] Plane<int32_t> mask() const { return mask_; }
  /// The labels and the depth; all zero where the frame lacks the pass.
  [[nodiscard]] Plane<uint32_t> labels() const { return labels_; }
  [[nodiscard]] Plane<float> depths() const { return depths_; }
  [[nodiscard]] bool shows_all() const { return shows_all_; }

  /// Returns the inputs of a stage that reads `mask`, `labels`, `get_object` or `for_each_shown_run`.
  [[nodiscard]] std::vector<Input> list_inputs(Border border = {}) const {
    return {{mask_, border},
            {labels_, border},
            {gbuffer_.number, border},
            {gbuffer_.other_named[0], border},
            {gbuffer_.other_named[1], border}};
  }

  /// `x` may lie in the padding.
  [[nodiscard]] ObjectId get_object(int x, int y) const { return read_object(get_id_rows(gbuffer_, y), x); }

  /// Adds a stage that gives each pixel the value of its object, and returns its output.
  Plane<float> add_object_plane(Pipeline& pipeline, std::function<float(ObjectId)> get_value) const;

  /// Calls `visit(x0, x1, object)` for each run of row `y` that is one object and shown.
  template <class Visit>
  void for_each_shown_run(int y, Visit visit) const {
    const auto* mask = reinterpret_cast<const uint32_t*>(mask_.row(y));
    for (int x = 0, end = 0; x < gbuffer_.canvas.width; x = end) {
      end = kernels_.find_run_end(mask, x, gbuffer_.canvas.width);
      if ((mask[x] & kernel::kShown) != 0) for_each_object_run(gbuffer_, y, x, end, visit);
    }
  }

 private:
  /// The ID pass and then the Cryptomattes; null where absent.
  using IdRows = std::array<const uint32_t*, 1 + kMaxNamedMattes>;

  static IdRows get_id_rows(const GBuffer& gbuffer, int y) {
    return {gbuffer.number.row(y), gbuffer.named.dominant.row(y), gbuffer.other_named[0].row(y),
            gbuffer.other_named[1].row(y)};
  }
  static ObjectId read_object(const IdRows& rows, int x) {
    const auto read = [&](size_t index) { return rows[index] != nullptr ? rows[index][x] : 0; };
    return {read(0), {read(1), read(2), read(3)}};
  }

  template <class Visit>
  void for_each_object_run(const GBuffer& gbuffer, int y, int x0, int x1, Visit visit) const {
    const IdRows rows = get_id_rows(gbuffer, y);
    std::array<int, std::tuple_size_v<IdRows>> run_ends{};
    for (int x = x0, end = 0; x < x1; x = end) {
      for (auto [row, run_end] : std::views::zip(rows, run_ends)) {
        if (run_end <= x) run_end = row == nullptr ? x1 : kernels_.find_run_end(row, x, x1);
      }
      end = std::ranges::min(run_ends);
      visit(x, end, read_object(rows, x));
    }
  }

  Plane<int32_t> add_mask_stage(Pipeline& pipeline) const;

  const kernel::Table& kernels_;
  const EffectSettings& settings_;
  GBuffer unfiltered_;
  GBuffer gbuffer_;
  ObjectStyles styles_;
  const NoiseMap* noise_map_ = nullptr;
  bool excludes_background_;
  bool shows_all_;
  Plane<int32_t> mask_;
  Plane<uint32_t> labels_;
  Plane<float> depths_;
};

}  // namespace exrink
