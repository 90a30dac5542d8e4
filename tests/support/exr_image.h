#pragma once

#include <ImfHeader.h>
#include <ImfPixelType.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "image/box.h"

/// Test files, written and read by OpenEXR's own library and never by the code under test.
namespace exrink::test {

struct Channel {
  Imf::PixelType type = Imf::FLOAT;
  std::vector<float> values;  ///< Row by row. For UINT, each float holds the integer's bits.
};

/// One part. Its codec, tiling, line order, name and metadata are set in `header`.
struct Part {
  Imf::Header header;
  std::map<std::string, Channel> channels;

  Part() = default;
  Part(const Box& data, const Box& display);
  Part(int width, int height) : Part({0, 0, width, height}, {0, 0, width, height}) {}

  [[nodiscard]] Box window() const;
  /// Adds a channel with `value(x, y)` at each pixel of the data window.
  Part& add(const std::string& name, const std::function<float(int x, int y)>& value, Imf::PixelType type = Imf::FLOAT);
  /// 0 outside the data window.
  [[nodiscard]] float at(const std::string& name, int x, int y) const;
};

void write_exr(const std::string& path, const std::vector<Part>& parts);
std::vector<Part> read_exr(const std::string& path);

/// Parses the headers with OpenEXRCore in strict mode and locates every chunk of a scanline file. Returns the first
/// error, or "" if the file is valid.
std::string validate_exr(const std::string& path);

}  // namespace exrink::test
