#include "io/deflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <memory>
#include <new>
#include <stdexcept>

#include "base/arena.h"

namespace exrink {
namespace {

/// Room for what any of the encoders makes of `size` bytes that do not compress.
std::span<uint8_t> reserve_output(const Runtime& runtime, size_t size) {
  const size_t bound = size + size / 8 + 1024;
  return {runtime.get_scratch<uint8_t, struct Deflated>(bound), bound};
}

std::string run_isal(const Runtime& runtime, std::span<const uint8_t> bytes, uint16_t wrapper, bool last) {
  const std::span<uint8_t> room = reserve_output(runtime, bytes.size());
  isal_zstream& stream = runtime.get_thread_local<isal_zstream>();
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.level_buf = runtime.get_scratch<uint8_t, struct LevelBuffer>(stream.level_buf_size);
  stream.gzip_flag = wrapper;
  stream.next_out = room.data();
  stream.avail_out = static_cast<uint32_t>(room.size());
  const auto add = [&stream](std::span<const uint8_t> piece, uint16_t flush, bool ends) {
    stream.next_in = const_cast<uint8_t*>(piece.data());
    stream.avail_in = static_cast<uint32_t>(piece.size());
    stream.flush = flush;
    stream.end_of_stream = ends ? 1 : 0;
    if (isal_deflate(&stream) != COMP_OK || stream.avail_out == 0) throw std::logic_error("deflate ran out of room");
  };
  // When ISA-L 2.30's main loop starts a stream, it hashes the stream's address in place of data, so that now and then
  // the same input gives other bytes. A first block that is too short for that loop avoids it.
  constexpr size_t kLead = 8;
  const size_t lead = bytes.size() > kLead ? kLead : 0;
  if (lead > 0) add(bytes.first(lead), SYNC_FLUSH, false);
  add(bytes.subspan(lead), last ? NO_FLUSH : FULL_FLUSH, last);
  return {reinterpret_cast<const char*>(room.data()), stream.total_out};
}

}  // namespace

bool inflate(const Runtime& runtime, std::span<const std::byte> stream, std::span<uint8_t> bytes) {
  using Decompressor =
      std::unique_ptr<libdeflate_decompressor, decltype([](auto* handle) { libdeflate_free_decompressor(handle); })>;
  auto& decompressor = runtime.get_thread_local<Decompressor>();
  if (!decompressor) decompressor.reset(libdeflate_alloc_decompressor());
  if (!decompressor) throw std::bad_alloc();
  return libdeflate_zlib_decompress(decompressor.get(), stream.data(), stream.size(), bytes.data(), bytes.size(),
                                    nullptr) == LIBDEFLATE_SUCCESS;
}

std::string deflate(const Runtime& runtime, std::span<const uint8_t> bytes, std::optional<int> level) {
  if (!level) return run_isal(runtime, bytes, IGZIP_ZLIB, true);
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> encoder(
      libdeflate_alloc_compressor(*level), libdeflate_free_compressor);
  if (!encoder) throw std::bad_alloc();
  const std::span<uint8_t> room = reserve_output(runtime, bytes.size());
  return {reinterpret_cast<const char*>(room.data()),
          libdeflate_zlib_compress(encoder.get(), bytes.data(), bytes.size(), room.data(), room.size())};
}

std::string deflate_piece(const Runtime& runtime, std::span<const uint8_t> bytes, bool last) {
  return run_isal(runtime, bytes, IGZIP_DEFLATE, last);
}

}  // namespace exrink
