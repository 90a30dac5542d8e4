#include "support/exr_image.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfTiledOutputPart.h>
#include <half.h>
#include <openexr.h>

#include <list>

namespace exrink::test {
namespace {

Imath::Box2i to_box2i(const Box& box) { return {{box.x0, box.y0}, {box.x1 - 1, box.y1 - 1}}; }

}  // namespace

Part::Part(const Box& data, const Box& display) : header(to_box2i(display), to_box2i(data)) {}

Box Part::window() const {
  const Imath::Box2i& box = header.dataWindow();
  return {box.min.x, box.min.y, box.max.x + 1, box.max.y + 1};
}

Part& Part::add(const std::string& name, const std::function<float(int x, int y)>& value, Imf::PixelType type) {
  Channel channel{type, {}};
  const Box box = window();
  for (int y = box.y0; y < box.y1; ++y) {
    for (int x = box.x0; x < box.x1; ++x)
      channel.values.push_back(type == Imf::HALF ? float{half(value(x, y))} : value(x, y));
  }
  channels[name] = std::move(channel);
  return *this;
}

float Part::at(const std::string& name, int x, int y) const {
  const Box box = window();
  return box.contains(x, y) ? channels.at(name).values[static_cast<size_t>(y - box.y0) * box.width() + (x - box.x0)]
                            : 0;
}

void write_exr(const std::string& path, const std::vector<Part>& parts) {
  std::vector<Imf::Header> headers;
  for (const Part& part : parts) {
    Imf::Header& header = headers.emplace_back(part.header);
    header.channels() = {};
    for (const auto& [name, channel] : part.channels) header.channels().insert(name, Imf::Channel(channel.type));
    header.setType(header.hasTileDescription() ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
  }
  Imf::MultiPartOutputFile file(path.c_str(), headers.data(), static_cast<int>(headers.size()));
  for (size_t i = 0; i < parts.size(); ++i) {
    Imf::FrameBuffer slices;
    std::list<std::vector<half>> halves;
    for (const auto& [name, channel] : parts[i].channels) {
      const void* pixels = channel.values.data();
      if (channel.type == Imf::HALF) pixels = halves.emplace_back(channel.values.begin(), channel.values.end()).data();
      slices.insert(name, Imf::Slice::Make(channel.type, pixels, headers[i].dataWindow()));
    }
    if (headers[i].hasTileDescription()) {
      Imf::TiledOutputPart tiles(file, static_cast<int>(i));
      tiles.setFrameBuffer(slices);
      tiles.writeTiles(0, tiles.numXTiles() - 1, 0, tiles.numYTiles() - 1);
    } else {
      Imf::OutputPart lines(file, static_cast<int>(i));
      lines.setFrameBuffer(slices);
      lines.writePixels(parts[i].window().height());
    }
  }
}

std::vector<Part> read_exr(const std::string& path) {
  Imf::MultiPartInputFile file(path.c_str(), 0, /*reconstructChunkOffsetTable=*/false);
  std::vector<Part> parts(static_cast<size_t>(file.parts()));
  for (size_t i = 0; i < parts.size(); ++i) {
    Part& part = parts[i];
    Imf::InputPart input(file, static_cast<int>(i));
    part.header = input.header();
    Imf::FrameBuffer slices;
    for (auto entry = part.header.channels().begin(); entry != part.header.channels().end(); ++entry) {
      Channel& channel = part.channels[entry.name()] = {entry.channel().type,
                                                        std::vector<float>(static_cast<size_t>(part.window().area()))};
      slices.insert(entry.name(), Imf::Slice::Make(channel.type == Imf::UINT ? Imf::UINT : Imf::FLOAT,
                                                   channel.values.data(), part.header.dataWindow()));
    }
    input.setFrameBuffer(slices);
    input.readPixels(part.window().y0, part.window().y1 - 1);
  }
  return parts;
}

std::string validate_exr(const std::string& path) {
  exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
  initializer.flags = EXR_CONTEXT_FLAG_STRICT_HEADER | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
  exr_context_t context = nullptr;
  exr_result_t result = exr_start_read(&context, path.c_str(), &initializer);
  int part_count = 0;
  if (result == EXR_ERR_SUCCESS) result = exr_get_count(context, &part_count);
  for (int part = 0; part < part_count && result == EXR_ERR_SUCCESS; ++part) {
    exr_attr_box2i_t window{};
    result = exr_get_data_window(context, part, &window);
    exr_chunk_info_t chunk{};
    for (int y = window.min.y; y <= window.max.y && result == EXR_ERR_SUCCESS; y += chunk.height)
      result = exr_read_scanline_chunk_info(context, part, y, &chunk);
  }
  exr_finish(&context);
  return result == EXR_ERR_SUCCESS ? "" : exr_get_default_error_message(result);
}

}  // namespace exrink::test
