#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "image/image_source.h"

/// EXR's ZIP, ZIPS and uncompressed chunks. A chunk holds its rows from the top, and in each row every channel in turn.
namespace exrink {

/// Decodes the targets' channels from a chunk that covers `box`. One that is as large as its pixels is taken as
/// uncompressed, as the format says. False if the chunk is damaged.
[[nodiscard]] bool unpack_chunk(const Runtime& runtime, std::span<const std::byte> stored, const Box& box,
                                std::span<const ChannelInfo> channels, std::span<const ChannelTarget> targets);

/// Encodes `box` of the channels, which are in the file's order, with the codec none, zips or zip.
std::string pack_chunk(const Runtime& runtime, const Box& box, std::span<const ChannelRows* const> channels,
                       const Compression& compression);

}  // namespace exrink
