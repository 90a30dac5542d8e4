#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "image/image_source.h"

namespace exrink {

/// Decodes blocks with OpenEXR's C++ library. Each thread borrows a handle of its own, so blocks decode side by side
/// on our threads and the library starts none.
class ExrLibraryDecoder {
 public:
  explicit ExrLibraryDecoder(const InputFile& file);
  ~ExrLibraryDecoder();

  /// As `ImageSource::read_block`. False if the block is damaged.
  [[nodiscard]] bool decode(const PartInfo& header, int part, int block, std::span<const ChannelTarget> targets) const;

 private:
  struct Handle;

  std::unique_ptr<Handle> acquire_handle() const;

  const InputFile& file_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Handle>> idle_;
};

}  // namespace exrink
