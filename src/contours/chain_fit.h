#pragma once

#include <span>
#include <vector>

#include "contours/chain_shapes.h"
#include "contours/stair_runs.h"

namespace exrink {

/// Locates the points of a batch of chains by local curve fits. It is reused, so that its vectors keep their capacity.
class ChainFitter {
 public:
  void fit_batch(const kernel::Table& kernels, const ChainBatch& batch, StairRuns& runs);

  /// These take the index of an edgel that gets a point.
  [[nodiscard]] Point get_position(int index) const { return {points_[index].x, points_[index].y}; }
  /// The result has approximately unit length.
  [[nodiscard]] Point get_tangent(int index) const { return {points_[index].tangent_x, points_[index].tangent_y}; }
  [[nodiscard]] bool is_corner(int index) const { return shapes_.is_corner(index); }

 private:
  /// Requests with the range of their latest attempt. It has room for all edgels, so appending needs no test.
  struct RequestList {
    std::vector<kernel::FitRequest> storage;
    size_t size = 0;

    void reset(size_t capacity);
    void append_if(const kernel::FitRequest& request, bool condition) {
      storage[size] = request;
      size += static_cast<size_t>(condition);
    }
    /// Empties the list, and returns its requests. Each is valid until as many are appended as precede it.
    std::span<const kernel::FitRequest> take_requests() { return std::span(storage).first(std::exchange(size, 0)); }
  };
  struct Attempt {
    int radius;
    float tolerance;
    float noise;
    bool stops_at_junctions = false;
  };

  void fit_requests(RequestList& pending, std::span<const int> radii, float noise);
  /// Removes the requests that succeed from `pending`.
  void attempt_fit(RequestList& pending, const Attempt& attempt);
  void average_neighbors(int index);
  void fit_corner(const ChainBatch& batch, int index);
  void set_point(int index, Point position, Point tangent) {
    points_[index] = {position.x, position.y, tangent.x, tangent.y};
  }

  const kernel::Table* kernels_ = nullptr;
  ChainShapes shapes_;
  std::vector<kernel::FittedPoint> points_;
  RequestList measured_;
  RequestList unmeasured_;
  RequestList corners_;
  RequestList blurred_;
  RequestList noisy_;
  RequestList attempted_;
};

}  // namespace exrink
