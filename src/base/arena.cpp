#include "base/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

namespace exrink {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = 2U << 20U;
constexpr size_t kPoolBlockSize = 4 * kHugePage;

size_t round_up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }

MemoryPool::Block allocate_block(size_t alignment, size_t size) {
  MemoryPool::Block block(static_cast<std::byte*>(std::aligned_alloc(alignment, size)));
  if (!block) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(block.get(), size, MADV_HUGEPAGE);
  return block;
}

}  // namespace

void MemoryPool::Free::operator()(std::byte* block) const { std::free(block); }

MemoryPool::Block MemoryPool::acquire_block() {
  const std::scoped_lock lock(mutex_);
  if (blocks_.empty()) return nullptr;
  Block block = std::move(blocks_.back());
  blocks_.pop_back();
  return block;
}

void MemoryPool::release_block(Block block) {
  const std::scoped_lock lock(mutex_);
  blocks_.push_back(std::move(block));
}

std::byte* Arena::allocate_sparse(size_t bytes) {
  return blocks_.emplace_back(allocate_block(kCacheLine, round_up(bytes, kCacheLine))).get();
}

std::byte* Arena::allocate(size_t bytes) {
  bytes = round_up(std::max<size_t>(bytes, 1), kCacheLine);
#ifdef EXRINK_SANITIZED  // So that a sanitizer sees where each allocation ends.
  return allocate_sparse(bytes);
#endif
  if (bytes > remaining_) {
    const bool is_first = blocks_.empty() && poolable_blocks_.empty();
    if (bytes < (is_first ? kHugePage / 2 : kHugePage / 8)) return allocate_sparse(bytes);
    const size_t size = round_up(bytes, kPoolBlockSize);
    const bool is_poolable = pool_ != nullptr && size == kPoolBlockSize;
    MemoryPool::Block block = is_poolable ? pool_->acquire_block() : nullptr;
    if (!block) block = allocate_block(kHugePage, size);
    next_ = (is_poolable ? poolable_blocks_ : blocks_).emplace_back(std::move(block)).get();
    remaining_ = size;
  }
  remaining_ -= bytes;
  return std::exchange(next_, next_ + bytes);
}

void Arena::clear() {
  for (MemoryPool::Block& block : poolable_blocks_) pool_->release_block(std::move(block));
  poolable_blocks_.clear();
  blocks_.clear();
  remaining_ = 0;
}

void* Scratch::reserve_bytes(size_t count) {
  if (count + kCacheLine > size_) {
    const size_t size = std::max(count + kCacheLine, std::exchange(size_, 0) * 3 / 2);
    arena_.clear();
    memory_ = arena_.allocate(size);
    size_ = size;
  }
  return memory_;
}

}  // namespace exrink
