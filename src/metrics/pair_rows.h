#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "image/block_reader.h"
#include "metrics/pairing.h"

namespace exrink {

/// One row at a time of all the paired channels of two images, for one thread. It is quickest from the top down.
class PairRows {
 public:
  struct Channel {
    const ChannelRows* golden;
    const ChannelRows* test;  ///< The same as `golden` where both files store the same bytes.
    float tolerance;
    Box box;  ///< Holds both data windows.

    [[nodiscard]] bool is_uint() const { return golden->type() == PixelType::uint && test->type() == PixelType::uint; }
  };

  PairRows(const Pairing& pairing, float tolerance);

  /// Decodes what row `y` needs. Throws an input Error.
  void seek(int y);
  /// In the order of `Pairing::channels`.
  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
  /// Adds the row that was sought to each channel's difference. The result spans the pairing's box, is nonzero where
  /// any channel differs, and lasts until the next call.
  std::span<const int32_t> compare(std::span<Difference> differences);

 private:
  struct Part {
    Part(const Pairing& pairing, const PartPair& pair);
    /// True if the golden rows stand for both, because the files store the block alike.
    bool seek(int y);

    BlockReader golden;
    BlockReader test;
    std::vector<const ChannelRows*> golden_channels;
    std::vector<const ChannelRows*> test_channels;
    bool same_storage;
    bool same_block = false;
  };

  Difference compare_channel(const Channel& channel);

  const kernel::Table& kernels_;
  std::deque<Part> parts_;
  std::vector<Channel> channels_;
  Box box_;
  int y_ = 0;
  std::vector<int32_t> marks_;
  Scratch golden_floats_;
  Scratch test_floats_;
};

}  // namespace exrink
