#pragma once

#include "base/runtime.h"
#include "simd/dispatch.h"

namespace exrink::test {

/// Returns a runtime with more threads than the work needs, which checks every row access.
inline const Runtime& get_test_runtime() {
  static const Runtime kRuntime(4, find_kernels(), PipelineMode::checked);
  return kRuntime;
}

}  // namespace exrink::test
