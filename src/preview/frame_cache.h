#pragma once

#include <list>
#include <memory>
#include <string>
#include "image/image_source.h"

namespace exrink {

class CachedSource;

/// Keeps the decoded channels of recently used files in memory. Not thread-safe, but its sources are.
class FrameCache {
 public:
  FrameCache(const Runtime& runtime, size_t max_bytes) : runtime_(runtime), max_bytes_(max_bytes) {}

  /// Returns the file's current content. Throws an input Error.
  SourcePointer open_file(const std::string& path);
  /// Drops the least recently used files until the limit is kept, except those opened since the previous call.
  void evict_files();

 private:
  const Runtime& runtime_;
  size_t max_bytes_;
  std::list<std::shared_ptr<const CachedSource>> sources_;  ///< The most recently used first.
  std::set<std::string> paths_in_use_;
};

}  // namespace exrink
