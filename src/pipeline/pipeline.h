#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "base/runtime.h"
#include "image/channel_rows.h"
#include "pipeline/band_buffer.h"
#include "pipeline/schedule.h"

namespace exrink {

/// The stages and buffers of one frame. Build it, then call `run` once; buffers have no memory until then.
class Pipeline final : private AccessChecker {
 public:
  /// `frame` is the canvas in file coordinates.
  Pipeline(const Runtime& runtime, const Box& frame)
      : runtime_(runtime), frame_(frame), arena_(&runtime.memory_pool()) {}

  [[nodiscard]] const Runtime& runtime() const { return runtime_; }
  [[nodiscard]] const Box& frame() const { return frame_; }
  [[nodiscard]] Canvas canvas() const { return {frame_.width(), frame_.height()}; }
  /// Returns the rows of `band` in file coordinates, not clipped to the canvas.
  [[nodiscard]] RowRange get_file_rows(int band) const {
    return RowRange{band * kBandRows, (band + 1) * kBandRows}.translated(frame_.y0);
  }

  template <class Buffer, class... Args>
  Buffer& create_buffer(Args&&... args) {
    return static_cast<Buffer&>(*buffers_.emplace_back(std::make_unique<Buffer>(std::forward<Args>(args)...)));
  }
  template <class T>
  PlaneBuffer<T>& create_plane() {
    return create_buffer<PlaneBuffer<T>>(canvas());
  }
  template <class T>
  Plane<T> create_constant_plane(T value) {
    return create_buffer<PlaneBuffer<T>>(canvas(), value);
  }
  template <class T>
  BandBuffer<T>& create_band_buffer() {
    return create_buffer<BandBuffer<T>>(canvas().get_band_count());
  }

  void add_stage(Stage stage) { stages_.push_back(std::move(stage)); }

  /// Returns the outputs of the whole-frame stages. A stage that reads them runs after all of those.
  [[nodiscard]] std::vector<Input> list_whole_frame_outputs() const;

  /// Adds a stage that computes a plane by calling `fill_row(y, row)` for each row, and returns the plane.
  template <class T, class FillRow>
  Plane<T> add_row_stage(std::string name, std::vector<Input> inputs, FillRow fill_row) {
    PlaneBuffer<T>& plane = create_plane<T>();
    add_stage({std::move(name), std::move(inputs), {{&plane}}, [&plane, fill_row, area = canvas()](int band) {
                 const RowRange rows = area.get_band_rows(band);
                 for (int y = rows.begin; y < rows.end; ++y) {
                   fill_row(y, plane.mutable_row(y));
                   plane.pad_row(y);
                 }
               }});
    return plane;
  }

  /// Runs the stages on all threads; no task ever waits. Returns false if a stage called `request_stop`. Rethrows a
  /// stage's exception, and throws a canceled Error if `stop` is triggered.
  bool run(const std::stop_token& stop = {});

  /// Skips every stage that has not yet started. Thread-safe.
  void request_stop() { is_stopped_ = true; }

  /// After `run`: the time that all threads together spent in the stages of each name, in pipeline order.
  [[nodiscard]] std::vector<std::pair<std::string, double>> get_stage_seconds() const;

 private:
  /// What a thread is running, for `check_access`.
  struct ActiveStage {
    const Stage* stage = nullptr;
    int band = 0;
  };

  [[nodiscard]] int get_in_flight_count() const;
  /// Returns the half-open range of bands that `stage` covers.
  [[nodiscard]] std::pair<int, int> get_band_range(const Stage& stage) const;
  void allocate_buffers();
  void run_stage(size_t index, int band);
  void stream_phase(std::span<const StageSlot> slots);
  void run_stage_by_stage();
  void check_access(const RowBuffer& buffer, RowRange rows, Access access) const override;

  const Runtime& runtime_;
  Box frame_;
  Arena arena_;
  Arena first_phase_arena_;  ///< If there are later phases: for the buffers that they do not need.
  std::vector<std::unique_ptr<RowBuffer>> buffers_;
  std::vector<Stage> stages_;
  Schedule schedule_;
  std::map<const RowBuffer*, int> origins_;
  std::vector<std::atomic<double>> seconds_;
  std::stop_token stop_;
  std::atomic<bool> is_stopped_ = false;
};

}  // namespace exrink
