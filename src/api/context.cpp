
#include <memory>
#include <string_view>

#include "base/cpu_count.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/runtime.h"
#include "exrink/context.h"
#include "simd/dispatch.h"

namespace exrink {

Result<Context> Context::create(const ContextOptions& options) {
  return catch_errors("the context", [&] {
    if (options.thread_count < 0 || options.thread_count > limits::kThreads)
      throw argument_error("`thread_count` {}: give 0 to {}.", options.thread_count, limits::kThreads);
    PipelineMode mode = options.pipeline_mode;
#ifndef NDEBUG
    if (mode == PipelineMode::streaming) mode = PipelineMode::checked;
#endif
    const int thread_count = options.thread_count > 0 ? options.thread_count : get_default_thread_count();
    return Context(std::make_shared<Runtime>(thread_count, find_kernels(options.simd), mode));
  });
}

int Context::thread_count() const { return runtime_->thread_count(); }

std::string_view Context::simd() const { return runtime_->kernels().name; }

}  // namespace exrink
