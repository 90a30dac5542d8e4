#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/image_writers.h"
#include "io/output_file.h"

namespace exrink {

/// What PNG, JPEG and TIFF share: strips of `kBandRows` rows, turned into interleaved integers.
class DisplayWriter : public ImageSink {
 public:
  enum class Alpha { straight, associated, flattened };

  static int count_channels(const DisplayImage& image, Alpha alpha) {
    return image.has_alpha && alpha != Alpha::flattened ? 4 : 3;
  }

  [[nodiscard]] std::vector<const ChannelRows*> list_inputs() const final {
    return {image_.rgba.begin(), image_.rgba.end()};
  }
  [[nodiscard]] RowRange rows() const final { return get_row_range(image_.window); }
  [[nodiscard]] int chunk_rows() const final { return kBandRows; }
  [[nodiscard]] std::vector<EncodedChunk> encode(RowRange rows) const final;

 protected:
  DisplayWriter(const Runtime& runtime, const std::string& path, DisplayImage image, Alpha alpha);

  /// Fills in `chunk` from the samples of its rows, which are in the machine's byte order and may be overwritten.
  virtual void encode_strip(std::span<uint8_t> samples, EncodedChunk& chunk) const = 0;

  /// Returns the horizontal and vertical pixels per unit of length, in lowest terms.
  [[nodiscard]] std::pair<uint16_t, uint16_t> get_pixel_densities() const;
  [[nodiscard]] int channels() const { return count_channels(image_, alpha_); }
  [[nodiscard]] size_t row_bytes() const {
    return static_cast<size_t>(image_.window.width()) * static_cast<size_t>(channels() * image_.bits / 8);
  }

  const Runtime& runtime_;
  OutputFile file_;
  DisplayImage image_;

 private:
  Alpha alpha_;
};

/// Converts row `y` of `image` to interleaved integers: RGBA if it has alpha that is not flattened, and otherwise RGB.
void convert_display_row(const Runtime& runtime, const DisplayImage& image, DisplayWriter::Alpha alpha, int y,
                         uint8_t* samples);

/// Replaces each sample by its difference from that of the pixel to the left, which helps deflate.
template <class Sample>
void subtract_left(const Sample* __restrict row, Sample* __restrict differences, size_t count, size_t step) {
  for (size_t i = 0; i < step; ++i) differences[i] = row[i];
  for (size_t i = step; i < count; ++i) differences[i] = static_cast<Sample>(row[i] - row[i - step]);
}

std::unique_ptr<ImageSink> create_png(const Runtime& runtime, const std::string& path, const DisplayImage& image,
                                      const std::string& fingerprint);
std::unique_ptr<ImageSink> create_jpeg(const Runtime& runtime, const std::string& path, DisplayImage image,
                                       const std::string& fingerprint);
std::unique_ptr<ImageSink> create_tiff(const Runtime& runtime, const std::string& path, const DisplayImage& image,
                                       const std::string& fingerprint);

}  // namespace exrink
