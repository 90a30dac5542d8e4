#pragma once

#include <functional>
#include <memory>
#include <span>

#include "base/arena.h"
#include "exrink/context.h"

namespace exrink {

namespace kernel {
struct Table;
}  // namespace kernel

enum class StepOrder {
  parallel,  ///< Many tokens at once.
  serial,    ///< One token at a time, in ascending order.
};

/// The implementation of `Context`: all state that outlives one call. Every method is thread-safe.
class Runtime {
 public:
  Runtime(int thread_count, const kernel::Table& kernels, PipelineMode pipeline_mode = PipelineMode::streaming);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  [[nodiscard]] int thread_count() const { return thread_count_; }
  [[nodiscard]] const kernel::Table& kernels() const { return kernels_; }
  [[nodiscard]] PipelineMode pipeline_mode() const { return pipeline_mode_; }
  [[nodiscard]] MemoryPool& memory_pool() const { return memory_pool_; }

  /// Calls `work` for each index below `count`, in any order. An exception cancels the rest and is rethrown.
  void parallel_for(size_t count, const std::function<void(size_t index)>& work) const;

  /// Passes each token from `first` up to `end` through `steps`, with at most `in_flight` tokens active. If the last
  /// step is serial, the active tokens are consecutive, so a ring of `in_flight` slots can hold their data.
  void parallel_pipeline(int first, int end, int in_flight, std::span<const StepOrder> steps,
                         const std::function<void(size_t step, int token)>& work) const;

  /// Runs `work` so that the calling thread takes no unrelated task while it waits for those that `work` starts.
  void run_isolated(const std::function<void()>& work) const;

  /// Returns the calling thread's object for `Tag`, which is default-constructed on first use.
  template <class T, class Tag = T>
  [[nodiscard]] T& get_thread_local() const {
    static constexpr Factory kFactory = [] { return std::shared_ptr<void>(std::make_shared<T>()); };
    return *static_cast<T*>(find_thread_local(&kFactory));
  }

  /// Returns room for `count` values, valid until the calling thread next asks for `Tag`.
  template <class T, class Tag>
  [[nodiscard]] T* get_scratch(size_t count) const {
    return get_thread_local<Scratch, Tag>().template get<T>(count);
  }

 private:
  using Factory = std::shared_ptr<void> (*)();
  struct Threads;

  /// The address `factory` identifies the object.
  [[nodiscard]] void* find_thread_local(const Factory* factory) const;

  int thread_count_;
  const kernel::Table& kernels_;
  PipelineMode pipeline_mode_;
  mutable MemoryPool memory_pool_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace exrink
