#include <array>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <tuple>

#include <jpeglib.h>

#include "base/text.h"
#include "io/display_writer.h"
#include "io/fingerprint.h"

namespace exrink {
namespace {

class JpegWriter final : public DisplayWriter {
 public:
  JpegWriter(const Runtime& runtime, const std::string& path, const DisplayImage& image, const std::string& fingerprint)
      : DisplayWriter(runtime, path, image, Alpha::flattened) {
    jpeg_compress_struct& jpeg = encoder_.jpeg;
    jpeg.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr common) {
      throw output_error("{} cannot be written: a JPEG has at most {} pixels a side. Write a PNG instead.",
                         quote(static_cast<JpegWriter*>(common->client_data)->file_.path()), JPEG_MAX_DIMENSION);
    };
    jpeg.client_data = this;
    jpeg_create_compress(&jpeg);
    destination_.init_destination = [](j_compress_ptr common) { of(common).flush(0); };
    destination_.empty_output_buffer = [](j_compress_ptr common) -> boolean {
      of(common).flush(kBufferBytes);
      return TRUE;
    };
    destination_.term_destination = [](j_compress_ptr common) {
      of(common).flush(kBufferBytes - common->dest->free_in_buffer);
    };
    jpeg.dest = &destination_;
    jpeg.image_width = static_cast<JDIMENSION>(image.window.width());
    jpeg.image_height = static_cast<JDIMENSION>(image.window.height());
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    std::tie(jpeg.X_density, jpeg.Y_density) = get_pixel_densities();
    jpeg_set_quality(&jpeg, kQuality, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor =
        1;  // Halved chroma would smear thin colored lines.
    jpeg_start_compress(&jpeg, TRUE);
    const std::string comment = format_fingerprint_comment(fingerprint);
    jpeg_write_marker(&jpeg, JPEG_COM, reinterpret_cast<const JOCTET*>(comment.data()),
                      static_cast<unsigned>(comment.size()));
  }

  void write(const EncodedChunk& chunk) override {
    for (size_t start = 0; start < chunk.bytes.size(); start += row_bytes()) {
      auto* row = reinterpret_cast<JSAMPROW>(const_cast<char*>(&chunk.bytes[start]));
      jpeg_write_scanlines(&encoder_.jpeg, &row, 1);
    }
  }

  void commit() override {
    jpeg_finish_compress(&encoder_.jpeg);
    file_.commit();
  }

 private:
  static constexpr int kQuality = 95;
  static constexpr size_t kBufferBytes = 1U << 16U;

  struct Encoder {
    jpeg_compress_struct jpeg{};
    ~Encoder() { jpeg_destroy_compress(&jpeg); }
  };

  static JpegWriter& of(j_compress_ptr jpeg) { return *static_cast<JpegWriter*>(jpeg->client_data); }

  void flush(size_t count) {
    file_.append({buffer_.data(), count});
    destination_.next_output_byte = reinterpret_cast<JOCTET*>(buffer_.data());
    destination_.free_in_buffer = kBufferBytes;
  }

  void encode_strip(std::span<uint8_t> samples, EncodedChunk& chunk) const override {
    chunk.bytes.assign(reinterpret_cast<const char*>(samples.data()), samples.size());
  }

  std::array<char, kBufferBytes> buffer_{};
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
  Encoder encoder_;
};

}  // namespace

std::unique_ptr<ImageSink> create_jpeg(const Runtime& runtime, const std::string& path, DisplayImage image,
                                       const std::string& fingerprint) {
  image.bits = 8;
  return std::make_unique<JpegWriter>(runtime, path, image, fingerprint);
}

}  // namespace exrink
