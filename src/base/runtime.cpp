// The system's oneTBB is built without ThreadSanitizer, which therefore cannot see how it orders tasks. This file is
// built without it too, and declares exactly the ordering that runtime.h guarantees. All other code is checked against
// that ordering.

#include "base/runtime.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <vector>

#ifdef EXRINK_THREAD_SANITIZED
#include <sanitizer/tsan_interface.h>
#endif

namespace exrink {
namespace {

/// What a thread did before `release` happens before what any thread does after a later `acquire`.
struct SyncPoint {
#ifdef EXRINK_THREAD_SANITIZED
  void release() { __tsan_release(this); }
  void acquire() { __tsan_acquire(this); }
#else
  void release() {}
  void acquire() {}
#endif
};

/// Acquires `entry` at the start of a scope and releases `exit` at its end.
class SyncScope {
 public:
  SyncScope(SyncPoint& entry, SyncPoint& exit) : exit_(exit) { entry.acquire(); }
  ~SyncScope() { exit_.release(); }

 private:
  SyncPoint& exit_;
};

/// The scope of the thread that starts tasks and waits for them.
struct ForkJoin {
  ForkJoin() { start.release(); }
  ~ForkJoin() { finish.acquire(); }
  SyncPoint start;
  SyncPoint finish;
};

}  // namespace

struct Runtime::Threads {
  struct Local {
    const Factory* factory;
    std::shared_ptr<void> object;
  };

  /// oneTBB starts no more threads than there are CPUs unless this process-wide limit is raised.
  std::optional<tbb::global_control> oversubscription;
  tbb::task_arena arena;
  tbb::enumerable_thread_specific<std::vector<Local>> locals;
};

Runtime::Runtime(int thread_count, const kernel::Table& kernels, PipelineMode pipeline_mode)
    : thread_count_(thread_count),
      kernels_(kernels),
      pipeline_mode_(pipeline_mode),
      threads_(std::make_unique<Threads>()) {
  if (thread_count > tbb::info::default_concurrency())
    threads_->oversubscription.emplace(tbb::global_control::max_allowed_parallelism, thread_count);
  threads_->arena.initialize(thread_count);
}

Runtime::~Runtime() = default;

void* Runtime::find_thread_local(const Factory* factory) const {
  std::vector<Threads::Local>& locals = threads_->locals.local();
  const auto found = std::ranges::find(locals, factory, &Threads::Local::factory);
  return (found != locals.end() ? *found : locals.emplace_back(factory, (*factory)())).object.get();
}

void Runtime::run_isolated(const std::function<void()>& work) const {
  ForkJoin fork;
  threads_->arena.execute([&] {
    const SyncScope task(fork.start, fork.finish);
    tbb::this_task_arena::isolate(work);
  });
}

void Runtime::parallel_for(size_t count, const std::function<void(size_t)>& work) const {
  ForkJoin fork;
  threads_->arena.execute([&] {
    tbb::parallel_for(size_t{0}, count, [&](size_t index) {
      const SyncScope task(fork.start, fork.finish);
      work(index);
    });
  });
}

void Runtime::parallel_pipeline(int first, int end, int in_flight, std::span<const StepOrder> steps,
                                const std::function<void(size_t, int)>& work) const {
  using Mode = tbb::filter_mode;
  std::vector<SyncPoint> step_points(steps.size());
  std::vector<SyncPoint> slot_points(static_cast<size_t>(in_flight));
  const auto get_mode = [&](size_t step) {
    return steps[step] == StepOrder::serial ? Mode::serial_in_order : Mode::parallel;
  };
  ForkJoin fork;
  const auto run_step = [&](size_t step, int token) {
    SyncPoint& slot = slot_points[(token - first) % in_flight];
    SyncPoint& order = steps[step] == StepOrder::serial ? step_points[step] : slot;
    const SyncScope task(fork.start, fork.finish);
    const SyncScope after_previous_step(slot, slot);
    const SyncScope after_previous_token(order, order);
    work(step, token);
    return token;
  };

  int next = first;
  auto filters = tbb::make_filter<void, int>(Mode::serial_in_order, [&](tbb::flow_control& control) {
    if (next >= end) control.stop();
    return next++;
  });
  const size_t last = steps.size() - 1;
  for (size_t step = 0; step < last; ++step)
    filters =
        filters & tbb::make_filter<int, int>(get_mode(step), [&, step](int token) { return run_step(step, token); });
  const auto pipeline =
      filters & tbb::make_filter<int, void>(get_mode(last), [&](int token) { run_step(last, token); });
  threads_->arena.execute([&] { tbb::parallel_pipeline(static_cast<size_t>(in_flight), pipeline); });
}

}  // namespace exrink
