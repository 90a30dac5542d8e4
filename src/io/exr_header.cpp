#include "io/exr_header.h"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfOpaqueAttribute.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "io/codec_support.h"
#include "io/exr_stream.h"

namespace exrink {
namespace {

constexpr std::array<std::string_view, 11> kStorageAttributes = {
    "channels",           "chunkCount", "compression", "dataWindow", "displayWindow", "lineOrder",
    "maxSamplesPerPixel", "name",       "tiles",       "type",       "version"};

Box to_box(const Imath::Box2i& box, const std::string& path) {
  const auto past = [](int last) { return std::min(last, INT32_MAX - 1) + 1; };
  const Box result{box.min.x, box.min.y, past(box.max.x), past(box.max.y)};
  check_window(result, path);
  return result;
}

Imath::Box2i to_exr_box(const Box& box) { return {{box.x0, box.y0}, {box.x1 - 1, box.y1 - 1}}; }

PartInfo describe(const Imf::Header& header, int version, const std::string& path) {
  if (!has_codec(header.compression())) {
    throw input_error(
        "{} has a codec that this build lacks; HTJ2K needs OpenEXR 3.4. Save it with ZIP, or build exrink on a newer "
        "OpenEXR.",
        quote(path));
  }
  PartInfo part;
  part.name = header.hasName() ? header.name() : "";
  part.data_window = to_box(header.dataWindow(), path);
  part.display_window = to_box(header.displayWindow(), path);
  part.pixel_aspect_ratio = header.pixelAspectRatio();
  part.codec = static_cast<Codec>(header.compression());
  const bool typed = header.hasType() && (Imf::isMultiPart(version) || Imf::isNonImage(version));
  part.deep = typed && Imf::isDeepData(header.type());
  part.tiled = typed ? Imf::isTiled(header.type()) : Imf::isTiled(version);
  header.sanityCheck(part.tiled, Imf::isMultiPart(version));
  part.block_rows = part.tiled ? static_cast<int>(std::min<unsigned>(header.tileDescription().ySize, limits::kSide))
                               : get_rows_per_chunk(part.codec);
  part.block_rows = std::min(part.block_rows, part.data_window.height());
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    const Imf::Channel& stored = channel.channel();
    part.channels.push_back(
        {channel.name(), static_cast<PixelType>(stored.type), stored.xSampling != 1 || stored.ySampling != 1});
  }
  for (auto entry = header.begin(); entry != header.end(); ++entry) {
    if (std::ranges::count(kStorageAttributes, entry.name()) > 0) continue;
    Imf::StdOSStream bytes;
    entry.attribute().writeValueTo(bytes, Imf::EXR_VERSION);
    part.attributes.push_back({entry.name(), entry.attribute().typeName(), bytes.str()});
  }
  if (Imf::hasMultiView(header)) part.views = Imf::multiView(header);
  if (const auto view = part.find_text("view")) part.views = {*view};
  return part;
}

bool has_long_name(const PartInfo& part) {
  const auto is_long = [](const std::string& name) { return name.size() > 31; };
  return std::ranges::any_of(part.channels, is_long, &ChannelInfo::name) ||
         std::ranges::any_of(part.attributes, is_long, &Attribute::name) ||
         std::ranges::any_of(part.attributes, is_long, &Attribute::type);
}

}  // namespace

std::vector<PartInfo> read_exr_headers(const InputFile& file) {
  ExrStream stream(file);
  int version = 0;
  stream.seekg(kExrMagic.size());
  stream.read(reinterpret_cast<char*>(&version), sizeof version);
  std::vector<PartInfo> parts;
  do {
    Imf::Header header;
    header.readFrom(stream, version);
    if (header.readsNothing()) break;
    parts.push_back(describe(header, version, file.path()));
  } while (Imf::isMultiPart(version));
  return parts;
}

bool has_same_layout(const Imf::Header& header, const PartInfo& part) {
  if (header.dataWindow() != to_exr_box(part.data_window)) return false;
  return !part.tiled ||
         (header.hasTileDescription() &&
          std::min<int64_t>(header.tileDescription().ySize, part.data_window.height()) == part.block_rows);
}

Imf::Header make_exr_header(const PartInfo& part) {
  Imf::Header header(to_exr_box(part.display_window), to_exr_box(part.data_window));
  header.compression() = static_cast<Imf::Compression>(part.codec);
  if (!part.name.empty()) header.setName(part.name);
  for (const ChannelInfo& channel : part.channels) {
    header.channels().insert(channel.name, Imf::Channel(static_cast<Imf::PixelType>(channel.type)));
  }
  for (const Attribute& attribute : part.attributes) {
    const char* type = attribute.type.c_str();
    const std::unique_ptr<Imf::Attribute> value(Imf::Attribute::knownType(type) ? Imf::Attribute::newAttribute(type)
                                                                                : new Imf::OpaqueAttribute(type));
    Imf::StdISStream bytes;
    bytes.str(attribute.bytes);
    value->readValueFrom(bytes, static_cast<int>(attribute.bytes.size()), Imf::EXR_VERSION);
    header.insert(attribute.name, *value);
  }
  return header;
}

std::string serialize_exr_headers(const std::vector<PartInfo>& parts) {
  const bool multi_part = parts.size() > 1;
  const int version = Imf::EXR_VERSION | (multi_part ? Imf::MULTI_PART_FILE_FLAG : 0) |
                      (std::ranges::any_of(parts, has_long_name) ? Imf::LONG_NAMES_FLAG : 0);
  Imf::StdOSStream stream;
  stream.write(kExrMagic.data(), kExrMagic.size());
  stream.write(reinterpret_cast<const char*>(&version), sizeof version);
  for (const PartInfo& part : parts) {
    Imf::Header header = make_exr_header(part);
    if (multi_part) {
      header.setType(Imf::SCANLINEIMAGE);
      header.setChunkCount(part.get_block_count());
    }
    header.writeTo(stream);
  }
  return stream.str() + std::string(multi_part ? 1 : 0, '\0');
}

}  // namespace exrink
