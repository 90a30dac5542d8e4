#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/text.h"
#include "io/deflate.h"
#include "io/display_writer.h"
#include "io/fingerprint.h"
#include "io/module_loader.h"
#include "io/modules/interface.h"

namespace exrink {
namespace {

template <class Function>
Function* tiff_function(const char* name, const std::string& path) {
  return reinterpret_cast<Function*>(load_module_function("tiff", name, ErrorKind::output, "writing " + quote(path)));
}

class TiffWriter final : public DisplayWriter {
 public:
  TiffWriter(const Runtime& runtime, const std::string& path, const DisplayImage& image, const std::string& fingerprint)
      : DisplayWriter(runtime, path, image, Alpha::associated),
        tiff_{image.window.width(),
              image.window.height(),
              channels(),
              image.bits,
              kBandRows,
              image.pixel_aspect_ratio,
              format_fingerprint_comment(fingerprint)} {
    tiff_function<decltype(exrink_create_tiff)>("exrink_create_tiff", path)(path.c_str(), file_.descriptor(), &tiff_);
    if (!tiff_.flush) throw file_.failure();
  }

  void write(const EncodedChunk& chunk) override {
    if (!tiff_.write_strip(static_cast<uint32_t>(chunk.index), chunk.bytes)) throw file_.failure();
  }

  void commit() override {
    if (!tiff_.flush()) throw file_.failure();
    tiff_ = {};
    file_.commit();
  }

 private:
  template <class Sample>
  void predict(std::span<const uint8_t> samples, uint8_t* differences) const {
    for (size_t start = 0; start < samples.size(); start += row_bytes()) {
      subtract_left(reinterpret_cast<const Sample*>(&samples[start]), reinterpret_cast<Sample*>(differences + start),
                    row_bytes() / sizeof(Sample), static_cast<size_t>(channels()));
    }
  }

  void encode_strip(std::span<uint8_t> samples, EncodedChunk& chunk) const override {
    auto* differences = runtime_.get_scratch<uint8_t, TiffWriter>(samples.size());
    image_.bits == 8 ? predict<uint8_t>(samples, differences) : predict<uint16_t>(samples, differences);
    chunk.bytes = deflate(runtime_, {differences, samples.size()}, std::nullopt);
  }

  modules::TiffOutput tiff_;
};

}  // namespace

std::unique_ptr<ImageSink> create_tiff(const Runtime& runtime, const std::string& path, const DisplayImage& image,
                                       const std::string& fingerprint) {
  return std::make_unique<TiffWriter>(runtime, path, image, fingerprint);
}

bool tiff_has_fingerprint(const std::string& path, const std::string& fingerprint) {
  std::string description;
  tiff_function<decltype(exrink_read_tiff_description)>("exrink_read_tiff_description", path)(path.c_str(),
                                                                                              &description);
  return description == format_fingerprint_comment(fingerprint);
}

}  // namespace exrink
