#include "io/exr_reader.h"

#include <openexr.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "io/exr_library_decoder.h"
#include "io/zip_chunk.h"

namespace exrink {
namespace {

/// Finds chunks with OpenEXRCore and decodes the ZIP and raw ones itself. Other codecs go to OpenEXR's C++ library,
/// which has them all in every version.
class ExrReader final : public ImageSource {
 public:
  ExrReader(const Runtime& runtime, std::shared_ptr<const InputFile> file)
      : ImageSource(runtime, std::move(file)), size_(file_->size()), library_(*file_) {
    info_.path = file_->path();
    open_context();
    try {
      info_.parts = read_exr_headers(*file_);
    } catch (const Error&) {
      throw;
    } catch (const std::exception&) {
      throw make_damage_error("its header is invalid");
    }
    int count = 0;
    exr_get_count(context_.get(), &count);
    if (info_.parts.empty() || static_cast<size_t>(count) != info_.parts.size())
      throw make_damage_error("its header is invalid");
    check_counts();
    for (int part = 0; part < count; ++part) check_ends(part);
  }

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override {
    const PartInfo& header = info_.parts[static_cast<size_t>(part)];
    const std::vector<Chunk> chunks = locate_chunks(part, block);
    const bool subsampled = std::ranges::any_of(header.channels, &ChannelInfo::subsampled);
    if (subsampled || !(header.codec == Codec::none || is_zip(header.codec))) {
      if (!library_.decode(header, part, block, targets)) throw make_block_error(header, block);
      return;
    }

    for (const Chunk& chunk : chunks) {
      const std::span stored(runtime_.get_scratch<std::byte, ExrReader>(chunk.size), chunk.size);
      if (!file_->read(chunk.offset, stored) || !unpack_chunk(runtime_, stored, chunk.box, header.channels, targets))
        throw make_block_error(header, block);
    }
  }

  [[nodiscard]] std::optional<std::string> read_stored_block(int part, int block) const override {
    std::string stored;
    for (const Chunk& chunk : locate_chunks(part, block)) {
      stored += std::format("{} {}:", chunk.box.width(), chunk.size);
      stored.resize(stored.size() + chunk.size);
      if (!file_->read(chunk.offset, std::as_writable_bytes(std::span(stored).last(chunk.size)))) {
        throw make_block_error(info_.parts[static_cast<size_t>(part)], block);
      }
    }
    return stored;
  }

 private:
  struct Chunk {
    Box box;
    uint64_t offset;
    uint64_t size;
  };
  struct Finish {
    void operator()(exr_context_t context) const { exr_finish(&context); }
  };

  [[nodiscard]] Error make_damage_error(std::string_view cause) const {
    require_unchanged();  // Then the file may be intact by now.
    return input_error("{} is cut short or damaged: {}. Render or copy it again.", quote(info_.path), cause);
  }

  [[nodiscard]] Error make_block_error(const PartInfo& part, int block) const {
    return make_damage_error(std::format("its pixels at row {} cannot be read", part.get_block_rows(block).begin));
  }

  /// Parses the headers, showing the library no more of the file than they may fill.
  void open_context() {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.flags = EXR_CONTEXT_FLAG_SILENT_HEADER_PARSE | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    setup.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    setup.user_data = this;
    setup.size_fn = [](exr_const_context_t, void* self) {
      return static_cast<int64_t>(static_cast<ExrReader*>(self)->size_);
    };
    setup.read_fn = [](exr_const_context_t, void* self, void* to, uint64_t count, uint64_t offset,
                       exr_stream_error_func_ptr_t) {
      return static_cast<ExrReader*>(self)->read_for_library(to, count, offset);
    };
    exr_context_t context = nullptr;
    const exr_result_t result = exr_start_read(&context, info_.path.c_str(), &setup);
    context_.reset(context);
    if (header_over_limit_) {
      throw input_error("{} has a header over the limit of {} MB. Move Cryptomatte manifests to sidecar files.",
                        quote(info_.path), limits::kHeaderBytes >> 20U);
    }
    if (result != EXR_ERR_SUCCESS) throw make_damage_error("its header cannot be read");
  }

  int64_t read_for_library(void* to, uint64_t count, uint64_t offset) {
    count = std::min(count, size_ - std::min(offset, size_));
    if (!context_ && offset + count > limits::kHeaderBytes) {
      header_over_limit_ = true;
      return -1;
    }
    return file_->read(offset, {static_cast<std::byte*>(to), count}) ? static_cast<int64_t>(count) : -1;
  }

  void check_counts() const {
    size_t channels = 0;
    uint64_t chunks = 0;
    for (size_t part = 0; part < info_.parts.size(); ++part) {
      int32_t count = 0;
      exr_get_chunk_count(context_.get(), static_cast<int>(part), &count);
      chunks += static_cast<uint32_t>(count);
      channels += info_.parts[part].channels.size();
    }
    if (info_.parts.size() > limits::kParts || channels > limits::kChannels) {
      throw input_error(
          "{} has {} parts and {} channels; the limits are {} and {}. Save the passes that exrink needs in a file of "
          "their own.",
          quote(info_.path), info_.parts.size(), channels, limits::kParts, limits::kChannels);
    }
    if (chunks * sizeof(uint64_t) > size_)
      throw make_damage_error("it is too small for the image that its header describes");
  }

  /// A file is cut at its end, and rows are stored from the top or from the bottom: so this finds a cut in a part
  /// that no job reads, and a false size before memory is set aside for it.
  void check_ends(int part) const {
    const PartInfo& header = info_.parts[static_cast<size_t>(part)];
    if (header.deep) return;
    locate_chunks(part, 0);
    locate_chunks(part, header.get_block_count() - 1);
  }

  /// The chunks of a block, from the left, whose sizes are possible and lie within the file.
  std::vector<Chunk> locate_chunks(int part, int block) const {
    const PartInfo& header = info_.parts[static_cast<size_t>(part)];
    const RowRange rows = header.get_block_rows(block);
    std::vector<Chunk> chunks;
    for (int x = header.data_window.x0; x < header.data_window.x1; x = chunks.back().box.x1) {
      exr_chunk_info_t chunk{};
      const exr_result_t result =
          header.tiled
              ? exr_read_tile_chunk_info(context_.get(), part, static_cast<int>(chunks.size()), block, 0, 0, &chunk)
              : exr_read_scanline_chunk_info(context_.get(), part, rows.begin, &chunk);
      if (result != EXR_ERR_SUCCESS || chunk.width <= 0 || chunk.width > header.data_window.x1 - x ||
          !is_possible(chunk, header.codec)) {
        throw make_block_error(header, block);
      }
      chunks.push_back({{x, rows.begin, x + chunk.width, rows.end}, chunk.data_offset, chunk.packed_size});
    }
    return chunks;
  }

  [[nodiscard]] bool is_possible(const exr_chunk_info_t& chunk, Codec codec) const {
    // Deflate shrinks at most 1032 to 1. PXR24 deflates three quarters; DWA deflates what run lengths have shrunk.
    const uint64_t greatest_ratio = codec == Codec::none ? 1 : codec < Codec::dwaa ? 1400 : 1'000'000;
    return chunk.data_offset <= size_ && chunk.packed_size <= size_ - chunk.data_offset && chunk.packed_size > 0 &&
           chunk.unpacked_size <= limits::kChunkBytes && chunk.unpacked_size / greatest_ratio <= chunk.packed_size;
  }

  uint64_t size_;
  bool header_over_limit_ = false;
  std::unique_ptr<std::remove_pointer_t<exr_context_t>, Finish> context_;
  ExrLibraryDecoder library_;
};

}  // namespace

SourcePointer open_exr(const Runtime& runtime, std::shared_ptr<const InputFile> file) {
  return std::make_shared<ExrReader>(runtime, std::move(file));
}

}  // namespace exrink
