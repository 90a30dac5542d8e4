#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/channel_rows.h"

namespace exrink {

/// Rows of an image, ready to be written.
struct EncodedChunk {
  int part = 0;
  int index = 0;
  std::string bytes;
  uint32_t checksum = 0;  ///< PNG's Adler-32 of the bytes before they were deflated.
};

/// Writes an image as its rows become available. Its methods throw an output Error.
class ImageSink {
 public:
  virtual ~ImageSink() = default;

  /// The channels that `encode` reads.
  [[nodiscard]] virtual std::vector<const ChannelRows*> list_inputs() const = 0;
  /// The rows of the output, in file coordinates.
  [[nodiscard]] virtual RowRange rows() const = 0;
  /// The height of the tallest chunk.
  [[nodiscard]] virtual int chunk_rows() const = 0;

  /// Encodes the chunks whose last row is in `rows`. Thread-safe.
  [[nodiscard]] virtual std::vector<EncodedChunk> encode(RowRange rows) const = 0;
  /// Takes the chunks in the order of their rows.
  virtual void write(const EncodedChunk& chunk) = 0;
  /// Completes the output. A file appears under its name only now.
  virtual void commit() = 0;
};

}  // namespace exrink
