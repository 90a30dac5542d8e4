#include <isa-l/igzip_lib.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "io/deflate.h"
#include "io/display_writer.h"
#include "io/fingerprint.h"

namespace exrink {
namespace {

/// libpng frames the file. The pixels are deflated here, strips side by side, since its zlib would take longer than
/// all the rest of a job.
class PngWriter final : public DisplayWriter {
 public:
  PngWriter(const Runtime& runtime, const std::string& path, const DisplayImage& image, std::string fingerprint)
      : DisplayWriter(runtime, path, image, Alpha::straight) {
    png_.write = png_create_write_struct(PNG_LIBPNG_VER_STRING, &file_, fail, nullptr);
    png_.info = png_create_info_struct(png_.write);
    if (png_.info == nullptr) throw std::bad_alloc();
    png_set_write_fn(png_.write, &file_, append, nullptr);
    png_set_IHDR(png_.write, png_.info, static_cast<png_uint_32>(image.window.width()),
                 static_cast<png_uint_32>(image.window.height()), image.bits,
                 channels() == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (!image.transform.view) png_set_sRGB(png_.write, png_.info, PNG_sRGB_INTENT_PERCEPTUAL);
    if (const auto [x_density, y_density] = get_pixel_densities(); x_density != y_density)
      png_set_pHYs(png_.write, png_.info, x_density, y_density, PNG_RESOLUTION_UNKNOWN);
    std::string name = kFingerprintName;
    const png_text text{.compression = PNG_TEXT_COMPRESSION_NONE, .key = name.data(), .text = fingerprint.data()};
    png_set_text(png_.write, png_.info, &text, 1);
    png_write_info(png_.write, png_.info);
    write_chunk("IDAT", "\x78\x01");  // The head of a zlib stream.
  }

  void write(const EncodedChunk& chunk) override {
    const int rows = std::min(kBandRows, image_.window.height() - chunk.index * kBandRows);
    checksum_ = adler32_combine(checksum_, chunk.checksum, rows * static_cast<z_off_t>(row_bytes() + 1));
    write_chunk("IDAT", chunk.bytes);
  }

  void commit() override {
    std::array<png_byte, 4> checksum{};
    png_save_uint_32(checksum.data(), static_cast<png_uint_32>(checksum_));
    write_chunk("IDAT", {reinterpret_cast<const char*>(checksum.data()), checksum.size()});
    write_chunk("IEND", "");
    file_.commit();
  }

 private:
  struct Handles {
    png_structp write = nullptr;
    png_infop info = nullptr;
    ~Handles() { png_destroy_write_struct(&write, &info); }
  };

  [[noreturn]] static void fail(png_structp png, png_const_charp reason) {
    throw output_error("{} cannot be written as PNG: {}. Write an EXR instead.",
                       quote(static_cast<OutputFile*>(png_get_error_ptr(png))->path()), reason);
  }

  static void append(png_structp png, png_bytep bytes, size_t count) {
    static_cast<OutputFile*>(png_get_io_ptr(png))->append({reinterpret_cast<const char*>(bytes), count});
  }

  void write_chunk(const char* name, std::string_view bytes) const {
    png_write_chunk(png_.write, reinterpret_cast<png_const_bytep>(name),
                    reinterpret_cast<png_const_bytep>(bytes.data()), bytes.size());
  }

  void encode_strip(std::span<uint8_t> samples, EncodedChunk& chunk) const override {
    if (image_.bits == 16) {  // PNG puts the high byte first.
      for (size_t i = 0; i < samples.size(); i += 2) std::swap(samples[i], samples[i + 1]);
    }

    const size_t rows = samples.size() / row_bytes();
    const std::span filtered(runtime_.get_scratch<uint8_t, PngWriter>(samples.size() + rows), samples.size() + rows);
    for (size_t row = 0; row < rows; ++row) {
      uint8_t* to = &filtered[row * (row_bytes() + 1)];
      to[0] = PNG_FILTER_VALUE_SUB;
      subtract_left(&samples[row * row_bytes()], to + 1, row_bytes(),
                    static_cast<size_t>(channels() * image_.bits / 8));
    }
    chunk.checksum = isal_adler32(1, filtered.data(), filtered.size());
    chunk.bytes = deflate_piece(runtime_, filtered, (chunk.index + 1) * kBandRows >= image_.window.height());
  }

  Handles png_;
  uLong checksum_ = 1;
};

}  // namespace

std::unique_ptr<ImageSink> create_png(const Runtime& runtime, const std::string& path, const DisplayImage& image,
                                      const std::string& fingerprint) {
  return std::make_unique<PngWriter>(runtime, path, image, fingerprint);
}

}  // namespace exrink
