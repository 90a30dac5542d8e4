#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace exrink {

/// Keeps the memory blocks that arenas release. The next frame reuses them, which spares the kernel zeroing the pages
/// again. Thread-safe.
class MemoryPool {
 public:
  struct Free {
    void operator()(std::byte* block) const;
  };
  using Block = std::unique_ptr<std::byte, Free>;

  /// Returns a released block, or null.
  Block acquire_block();
  void release_block(Block block);

 private:
  std::mutex mutex_;
  std::vector<Block> blocks_;
};

/// Allocates memory that lives as long as the arena. It uses huge pages where the system has them, because faulting in
/// a frame's planes 4 kB at a time costs as much as drawing the lines. Not thread-safe.
class Arena {
 public:
  explicit Arena(MemoryPool* pool = nullptr) : pool_(pool) {}
  ~Arena() { clear(); }
  Arena(Arena&&) = default;
  Arena& operator=(Arena&&) = delete;

  /// Returns uninitialized memory on a cache-line boundary.
  std::byte* allocate(size_t bytes);
  /// The same in small pages, of which only those that are written become resident.
  std::byte* allocate_sparse(size_t bytes);
  /// Releases every allocation.
  void clear();

 private:
  MemoryPool* pool_;
  std::vector<MemoryPool::Block> blocks_;
  std::vector<MemoryPool::Block> poolable_blocks_;
  std::byte* next_ = nullptr;
  size_t remaining_ = 0;
};

/// Working memory that grows to the largest size requested.
class Scratch {
 public:
  /// Returns room for `count` values and one SIMD vector beyond them. Growing discards the content.
  template <class T>
  T* get(size_t count) {
    return static_cast<T*>(reserve_bytes(count * sizeof(T)));
  }

 private:
  void* reserve_bytes(size_t count);

  Arena arena_;
  std::byte* memory_ = nullptr;
  size_t size_ = 0;
};

}  // namespace exrink
