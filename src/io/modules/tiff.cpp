#include <tiffio.h>

#include <cstdint>
#include <memory>
#include <string>

#include "io/modules/interface.h"

namespace {

using TiffHandle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

/// Failures show in return values; libtiff would also print them.
[[gnu::constructor]] void silence_library() {
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
}

}  // namespace

void exrink_create_tiff(const char* path, int descriptor, exrink::modules::TiffOutput* output) {
  const int64_t bytes = int64_t{output->width} * output->height * output->channels * output->bits / 8;
  TIFF* tiff = TIFFFdOpen(descriptor, path, bytes > 4'000'000'000 ? "w8" : "w");
  if (tiff == nullptr) return;
  const std::shared_ptr<TIFF> file(tiff, TIFFCleanup);  // It leaves the descriptor open.
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, output->width);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, output->height);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, output->channels);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, output->bits);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, output->strip_rows);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, output->description.c_str());
  if (output->pixel_aspect_ratio != 1) {
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, double{output->pixel_aspect_ratio});
  }
  const uint16_t alpha = EXTRASAMPLE_ASSOCALPHA;
  if (output->channels == 4) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  output->write_strip = [file](uint32_t index, const std::string& strip) {
    const auto size = static_cast<tmsize_t>(strip.size());
    return TIFFWriteRawStrip(file.get(), index, const_cast<char*>(strip.data()), size) == size;
  };
  output->flush = [file] { return TIFFFlush(file.get()) == 1; };
}

void exrink_read_tiff_description(const char* path, std::string* description) {
  const TiffHandle tiff(TIFFOpen(path, "rm"), TIFFClose);
  const char* text = nullptr;
  if (tiff && TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &text) == 1) *description = text;
}
