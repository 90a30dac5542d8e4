#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/chunk_grid.h"
#include "io/exr_header.h"
#include "io/fingerprint.h"
#include "io/image_writers.h"
#include "io/output_file.h"
#include "io/zip_chunk.h"

namespace exrink {
namespace {

template <class T>
std::string_view bytes_of_values(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Has OpenEXR write a file of this one chunk to memory, and takes the chunk from it. So every codec of every version
/// runs on our threads, chunks side by side.
std::string pack_with_library(const PartInfo& part, const Box& box, std::span<const ChannelRows* const> channels,
                              const Compression& compression) {
  Imf::Header header =
      make_exr_header({.data_window = box, .display_window = box, .codec = part.codec, .channels = part.channels});
  if (compression.level) header.dwaCompressionLevel() = static_cast<float>(*compression.level);
  Imf::StdOSStream stream;
  size_t chunk_start = 0;
  {
    Imf::OutputFile file(stream, header, /*numThreads=*/0);
    chunk_start = stream.tellp() + 2 * sizeof(int32_t);  // After the chunk's row and size.
    for (int y = box.y0; y < box.y1; ++y) {              // Row by row, since the rings may wrap.
      Imf::FrameBuffer slices;
      for (size_t i = 0; i < channels.size(); ++i) {
        const PixelType type = channels[i]->type();
        slices.insert(
            part.channels[i].name,
            Imf::Slice::Make(static_cast<Imf::PixelType>(type), channels[i]->at(box.x0, y), Imath::V2i(box.x0, y),
                             box.width(), 1, static_cast<size_t>(get_byte_size(type))));
      }
      file.setFrameBuffer(slices);
      file.writePixels(1);
    }
  }
  return stream.str().substr(chunk_start);
}

/// Writes the container itself, because OpenEXR takes parts only one after another, which would hold a frame in
/// memory. The format lets their chunks alternate.
class ExrWriter final : public ImageSink {
 public:
  ExrWriter(const Runtime& runtime, const std::string& path, const Box& display_window, std::vector<OutputPart> parts)
      : runtime_(runtime), file_(path) {
    for (OutputPart& part : parts) {
      std::ranges::sort(part.channels, {}, &OutputChannel::name);
      PartInfo header{.name = part.name,
                      .data_window = part.data_window,
                      .display_window = display_window,
                      .codec = part.compression.codec,
                      .block_rows = get_rows_per_chunk(part.compression.codec),
                      .attributes = std::move(part.attributes)};
      Source source{.compression = part.compression, .first_chunk = offsets_.size()};
      for (const OutputChannel& channel : part.channels) {
        header.channels.push_back({channel.name, channel.rows->type()});
        source.channels.push_back(channel.rows);
      }
      offsets_.resize(offsets_.size() + static_cast<size_t>(header.get_block_count()));
      extent_ = get_union(extent_, header.data_window);
      headers_.push_back(std::move(header));
      sources_.push_back(std::move(source));
    }
    file_.append(serialize_exr_headers(headers_));
    table_start_ = file_.size();
    file_.append(bytes_of_values<uint64_t>(offsets_));
  }

  [[nodiscard]] std::vector<const ChannelRows*> list_inputs() const override {
    return sources_ | std::views::transform(&Source::channels) | std::views::join | std::ranges::to<std::vector>();
  }

  [[nodiscard]] RowRange rows() const override { return get_row_range(extent_); }
  [[nodiscard]] int chunk_rows() const override {
    return std::ranges::max(headers_, {}, &PartInfo::block_rows).block_rows;
  }

  [[nodiscard]] std::vector<EncodedChunk> encode(RowRange rows) const override {
    std::vector<EncodedChunk> chunks;
    for (size_t part = 0; part < headers_.size(); ++part) {
      const PartInfo& header = headers_[part];
      const Source& source = sources_[part];
      for_chunks_ending_in(header.data_window, header.block_rows, rows, [&](int index, const Box& box) {
        const bool ours = header.codec == Codec::none || is_zip(header.codec);
        chunks.push_back({static_cast<int>(part), index,
                          ours ? pack_chunk(runtime_, box, source.channels, source.compression)
                               : pack_with_library(header, box, source.channels, source.compression)});
      });
    }
    return chunks;
  }

  void write(const EncodedChunk& chunk) override {
    const auto part = static_cast<size_t>(chunk.part);
    const std::array<int32_t, 3> leader = {chunk.part, headers_[part].get_block_rows(chunk.index).begin,
                                           static_cast<int32_t>(chunk.bytes.size())};
    offsets_[sources_[part].first_chunk + static_cast<size_t>(chunk.index)] = file_.size();
    file_.append(bytes_of_values(std::span(leader).subspan(headers_.size() > 1 ? 0 : 1)));
    file_.append(chunk.bytes);
  }

  void commit() override {
    file_.write_at(table_start_, bytes_of_values<uint64_t>(offsets_));
    file_.commit();
  }

 private:
  struct Source {
    std::vector<const ChannelRows*> channels;
    Compression compression;
    size_t first_chunk = 0;
  };

  const Runtime& runtime_;
  OutputFile file_;
  std::vector<PartInfo> headers_;
  std::vector<Source> sources_;
  Box extent_;
  std::vector<uint64_t> offsets_;
  uint64_t table_start_ = 0;
};

}  // namespace

std::unique_ptr<ImageSink> create_exr(const Runtime& runtime, const std::string& path, const Box& display_window,
                                      std::vector<OutputPart> parts, const std::string& fingerprint) {
  for (OutputPart& part : parts)
    std::erase_if(part.attributes, [](const Attribute& attribute) { return attribute.name == kFingerprintName; });
  parts[0].attributes.push_back({kFingerprintName, "string", fingerprint});
  return std::make_unique<ExrWriter>(runtime, path, display_window, std::move(parts));
}

}  // namespace exrink
