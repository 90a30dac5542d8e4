#pragma once

#include <Iex.h>
#include <ImfIO.h>

#include <cstdint>
#include <span>
#include <string>

#include "base/input_file.h"

namespace exrink {

/// A read position in an `InputFile`, for OpenEXR's C++ library.
class ExrStream final : public Imf::IStream {
 public:
  explicit ExrStream(const InputFile& file) : Imf::IStream(file.path().c_str()), file_(file) {}

  /// Returns whether more bytes follow.
  bool read(char* destination, int count) override {
    const std::span bytes(destination, static_cast<size_t>(count));
    // The library parses headers a byte at a time.
    if (bytes.size() < kBufferBytes &&
        (position_ < buffer_start_ || position_ + bytes.size() > buffer_start_ + buffer_.size()))
      buffer_ = file_.read_text(buffer_start_ = position_, kBufferBytes);
    if (bytes.size() < kBufferBytes ? buffer_.copy(destination, bytes.size(), position_ - buffer_start_) < bytes.size()
                                    : !file_.read(position_, std::as_writable_bytes(bytes))) {
      throw Iex::InputExc("unexpected end of file");
    }
    position_ += bytes.size();
    return position_ < file_.size();
  }
  uint64_t tellg() override { return position_; }
  void seekg(uint64_t position) override { position_ = position; }

 private:
  static constexpr size_t kBufferBytes = 4096;

  const InputFile& file_;
  uint64_t position_ = 0;
  uint64_t buffer_start_ = 0;
  std::string buffer_;
};

}  // namespace exrink
