#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <OpenImageIO/strutil.h>

#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "io/modules/interface.h"

namespace {

using exrink::SampleType;
using exrink::modules::Image;

void read_page(const char* name, const char* path, int page, bool with_pixels, Image& image) {
  static std::once_flag once;
  std::call_once(once, [] { OIIO::attribute("threads", 1); });
  OIIO::ImageSpec hints;
  hints.attribute("oiio:UnassociatedAlpha", 1);
  auto input = OIIO::ImageInput::create(OIIO::Filesystem::extension(name, /*include_dot=*/false));
  if (OIIO::ImageSpec first; !input || !input->open(path, first, hints)) {
    static_cast<void>(input ? input->geterror() : OIIO::geterror());
    input = OIIO::ImageInput::open(path, &hints);  // Tries every format.
  }
  if (!input) throw std::runtime_error(OIIO::geterror());
  if (!input->seek_subimage(page, 0)) throw std::runtime_error(input->geterror());

  const OIIO::ImageSpec& spec = input->spec();
  image.data_window = {spec.x, spec.y, spec.x + spec.width, spec.y + spec.height};
  image.display_window = {spec.full_x, spec.full_y, spec.full_x + spec.full_width, spec.full_y + spec.full_height};
  image.pixel_aspect_ratio = spec.get_float_attribute("PixelAspectRatio", 1);
  image.channels = spec.channelnames;
  // The TIFF and Targa readers give gray and alpha these default names.
  if (image.channels == std::vector<std::string>{"R", "G"}) image.channels = {"Y", "A"};
  image.is_lossy = input->format_name() == std::string("jpeg") ||
                   OIIO::Strutil::starts_with(spec.get_string_attribute("compression"), "jpeg");
  image.sample = spec.format == OIIO::TypeDesc::UINT8    ? SampleType::uint8
                 : spec.format == OIIO::TypeDesc::UINT16 ? SampleType::uint16
                 : spec.format == OIIO::TypeDesc::UINT32 ? SampleType::uint32
                                                         : SampleType::float32;
  image.linear = OIIO::Strutil::icontains(spec.get_string_attribute("oiio:ColorSpace"), "lin");
  image.straight_alpha =
      spec.get_int_attribute("oiio:UnassociatedAlpha") != 0 || input->format_name() == std::string("png");
  if (!with_pixels) {
    image.has_next_page = input->seek_subimage(page + 1, 0);
    static_cast<void>(input->geterror());  // An error that nobody takes is printed.
    return;
  }

  const OIIO::TypeDesc type = image.sample == SampleType::float32 ? OIIO::TypeDesc(OIIO::TypeDesc::FLOAT) : spec.format;
  image.pixels.resize(spec.image_pixels() * image.channels.size() * type.size());
  if (!input->read_image(page, 0, 0, spec.nchannels, type, image.pixels.data()))
    throw std::runtime_error(input->geterror());
}

}  // namespace

void exrink_read_image(const char* name, const char* path, int page, bool with_pixels, Image* image) {
  try {
    read_page(name, path, page, with_pixels, *image);
  } catch (const std::exception& error) {
    image->error = std::string("error: ") + error.what();
  }
}
