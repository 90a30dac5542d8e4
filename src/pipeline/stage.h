#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/plane.h"

namespace exrink {

/// The pixels beyond a band that a stage reads.
struct Border {
  int above = 0;
  int below = 0;
  int columns = 0;  ///< Beyond either side of the canvas.

  static constexpr Border uniform(int size) { return {size, size, size}; }
};

/// A buffer that a stage reads. A null buffer is ignored, so optional passes need no special case.
struct Input {
  // NOLINTBEGIN(google-explicit-constructor)
  Input(const RowBuffer* input, Border input_border = {}) : buffer(input), border(input_border) {}
  template <class T>
  Input(const Plane<T>& plane, Border input_border = {}) : Input(plane.buffer(), input_border) {}
  // NOLINTEND(google-explicit-constructor)

  const RowBuffer* buffer;
  Border border;
};

/// A buffer that a stage writes. It has no other writer.
struct Output {
  RowBuffer* buffer = nullptr;
  int overhang = 0;                     ///< Rows below the band that are written with it.
  int origin = 0;                       ///< The buffer's coordinate of the canvas's row 0.
  const RowBuffer* forwards = nullptr;  ///< An input whose rows it may alias.
};

enum class StageOrder {
  parallel,     ///< Many bands at once.
  serial,       ///< One band at a time, from the top.
  whole_frame,  ///< Once, with band 0, after all bands of its inputs. It may access any row of its buffers.
};

struct Stage {
  std::string name;  ///< Timings are summed by name.
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::function<void(int band)> run;
  StageOrder order = StageOrder::parallel;
  std::optional<RowRange> rows;  ///< In canvas coordinates. Default: the canvas.
};

}  // namespace exrink
