#include "preview/frame_cache.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include "io/open_image.h"

namespace exrink {

/// Decodes each block of a channel once.
class CachedSource final : public ImageSource {
 public:
  explicit CachedSource(SourcePointer source)
      : ImageSource(source->runtime(), source->input_file()), source_(std::move(source)) {
    info_ = source_->info();
  }

  [[nodiscard]] size_t byte_count() const { return byte_count_; }

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override {
    const RowRange rows = info_.parts[part].get_block_rows(block);
    std::vector<ChannelTarget> missing;
    for (const ChannelTarget& target : targets) {
      const std::vector<std::byte>* bytes = find_block({part, block, target.channel});
      if (bytes == nullptr) missing.push_back(target);
      const size_t size = target.rows->row_bytes();
      for (int y = rows.begin; bytes != nullptr && y < rows.end; ++y)
        std::memcpy(target.rows->mutable_row(y), bytes->data() + size * (y - rows.begin), size);
    }
    if (missing.empty()) return;
    source_->read_block(part, block, missing);
    for (const ChannelTarget& target : missing) {
      std::vector<std::byte> bytes;
      bytes.reserve(target.rows->row_bytes() * (rows.end - rows.begin));
      for (int y = rows.begin; y < rows.end; ++y)
        bytes.append_range(std::span(target.rows->mutable_row(y), target.rows->row_bytes()));
      byte_count_ += bytes.size();
      const std::scoped_lock lock(mutex_);
      blocks_.try_emplace({part, block, target.channel}, std::move(bytes));
    }
  }

 private:
  using BlockKey = std::array<int, 3>;  ///< The part, the block and the channel.

  [[nodiscard]] const std::vector<std::byte>* find_block(const BlockKey& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = blocks_.find(key);
    return found == blocks_.end() ? nullptr : &found->second;
  }

  SourcePointer source_;
  mutable std::mutex mutex_;
  mutable std::map<BlockKey, std::vector<std::byte>> blocks_;
  mutable std::atomic<size_t> byte_count_ = 0;
};

SourcePointer FrameCache::open_file(const std::string& path) {
  const InputFile current(path);
  paths_in_use_.insert(path);
  const auto cached = std::ranges::find(sources_, path, [](const auto& source) { return source->info().path; });
  if (cached != sources_.end()) {
    const InputFile& file = *(*cached)->input_file();
    if (file.format_identity() == current.format_identity() && file.size() == current.size()) {
      sources_.splice(sources_.begin(), sources_, cached);
      return sources_.front();
    }
    sources_.erase(cached);
  }
  return sources_.emplace_front(std::make_shared<CachedSource>(open_image(runtime_, path, Pages::first)));
}

void FrameCache::evict_files() {
  constexpr size_t kMaxOpenFiles = 256;
  size_t byte_count = 0;
  size_t file_count = 0;
  std::erase_if(sources_, [&](const auto& source) {
    byte_count += source->byte_count();
    return (++file_count > kMaxOpenFiles || byte_count > max_bytes_) && !paths_in_use_.contains(source->info().path);
  });
  paths_in_use_.clear();
}

}  // namespace exrink
