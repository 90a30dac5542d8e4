#include "io/exr_library_decoder.h"

#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfTiledInputPart.h>

#include <utility>

#include "io/exr_header.h"
#include "io/exr_stream.h"

namespace exrink {

struct ExrLibraryDecoder::Handle {
  explicit Handle(const InputFile& file)
      : stream(file), parts(stream, /*numThreads=*/0, /*reconstructChunkOffsetTable=*/false) {}

  ExrStream stream;
  Imf::MultiPartInputFile parts;
};

ExrLibraryDecoder::ExrLibraryDecoder(const InputFile& file) : file_(file) {}
ExrLibraryDecoder::~ExrLibraryDecoder() = default;

std::unique_ptr<ExrLibraryDecoder::Handle> ExrLibraryDecoder::acquire_handle() const {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    auto file = std::move(idle_.back());
    idle_.pop_back();
    return file;
  }
  return std::make_unique<Handle>(file_);
}

bool ExrLibraryDecoder::decode(const PartInfo& header, int part, int block,
                               std::span<const ChannelTarget> targets) const try {
  const RowRange rows = header.get_block_rows(block);
  Imf::FrameBuffer slices;
  for (const auto [channel, to] : targets) {
    slices.insert(header.channels[static_cast<size_t>(channel)].name,
                  Imf::Slice::Make(static_cast<Imf::PixelType>(to->type()), to->mutable_row(rows.begin),
                                   Imath::V2i(header.data_window.x0, rows.begin), header.data_window.width(),
                                   rows.size(), static_cast<size_t>(get_byte_size(to->type())), to->stride()));
  }
  auto handle = acquire_handle();
  // A handle parses the headers again, and would write outside the slices if the file had been rewritten since.
  if (!has_same_layout(handle->parts.header(part), header)) return false;
  if (header.tiled) {
    Imf::TiledInputPart tiles(handle->parts, part);
    tiles.setFrameBuffer(slices);
    tiles.readTiles(0, tiles.numXTiles(0) - 1, block, block, 0, 0);
  } else {
    Imf::InputPart lines(handle->parts, part);
    lines.setFrameBuffer(slices);
    lines.readPixels(rows.begin, rows.end - 1);
  }
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(handle));
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace exrink
