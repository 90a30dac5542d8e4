#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "exrink/error.h"

namespace exrink {

class Runtime;

/// Every mode gives the same pixels.
enum class PipelineMode {
  streaming,    ///< Debug builds always use `checked` instead.
  checked,      ///< Streaming; a row access outside a stage's declared border is an internal error.
  whole_frame,  ///< Checked; each stage runs over the whole frame, in shuffled order, before the next starts.
};

struct ContextOptions {
  int thread_count = 0;  ///< 0: the CPUs that affinity and cgroup quota allow.
  std::string simd;      ///< scalar, sse2, avx2, avx512 or neon. Empty: the best that this CPU supports.
  PipelineMode pipeline_mode = PipelineMode::streaming;
};

/// Owns the thread arena, the SIMD kernel table and the working memory. Copies share them, and any number of threads
/// may use a context at once.
class EXRINK_API Context {
 public:
  static Result<Context> create(const ContextOptions& options = {});

  [[nodiscard]] int thread_count() const;
  [[nodiscard]] std::string_view simd() const;
  /// For exrink's own front ends; `Runtime` is not installed.
  [[nodiscard]] const Runtime& runtime() const { return *runtime_; }

 private:
  explicit Context(std::shared_ptr<const Runtime> runtime) : runtime_(std::move(runtime)) {}

  std::shared_ptr<const Runtime> runtime_;
};

}  // namespace exrink
