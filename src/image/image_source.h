#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/input_file.h"
#include "base/runtime.h"
#include "image/channel_rows.h"
#include "image/image_info.h"

namespace exrink {

/// The destination of one channel of a part. `rows` has the part's data window and the channel's type, and its capacity
/// is a multiple of the part's `block_rows`.
struct ChannelTarget {
  int channel = 0;
  ChannelRows* rows = nullptr;
};

/// An open image, in a file or in memory. Its methods are thread-safe, and throw an input Error.
class ImageSource {
 public:
  explicit ImageSource(const Runtime& runtime, std::shared_ptr<const InputFile> file = nullptr)
      : runtime_(runtime), file_(std::move(file)) {}
  virtual ~ImageSource() = default;

  [[nodiscard]] const Runtime& runtime() const { return runtime_; }
  [[nodiscard]] const ImageInfo& info() const { return info_; }

  /// Returns why a channel cannot be read, if it is deep or subsampled.
  [[nodiscard]] std::optional<Error> find_layout_error(int part, int channel) const;
  /// Throws that Error. Call it before `read_block`.
  void require_flat(int part, int channel) const;

  /// Decodes one block of a part into `targets`, which are sorted by channel.
  virtual void read_block(int part, int block, std::span<const ChannelTarget> targets) const = 0;

  /// Returns the block's chunks as the file stores them, if the format has chunks. In parts with the same codec,
  /// channels and data window, equal results imply equal pixels.
  [[nodiscard]] virtual std::optional<std::string> read_stored_block(int /*part*/, int /*block*/) const {
    return std::nullopt;
  }

  /// Returns the file that it reads; null for an image in memory.
  [[nodiscard]] const std::shared_ptr<const InputFile>& input_file() const { return file_; }

  /// Throws an input Error if its file has been written since it was opened. Call it after the last read.
  void require_unchanged() const {
    if (file_) file_->require_unchanged();
  }

 protected:
  const Runtime& runtime_;
  std::shared_ptr<const InputFile> file_;
  ImageInfo info_;
};

using SourcePointer = std::shared_ptr<const ImageSource>;

/// Returns `source`, translated so that its display window starts where `display` does.
SourcePointer align_source(const Box& display, SourcePointer source);

}  // namespace exrink
