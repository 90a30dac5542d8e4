#include "image/image_source.h"

#include "base/error.h"
#include "base/text.h"

namespace exrink {

std::optional<Error> ImageSource::find_layout_error(int part, int channel) const {
  const PartInfo& header = info_.parts[part];
  if (header.deep) {
    return input_error("{} holds deep pixels. Flatten it first: oiiotool -a {} --flatten -o flat.exr",
                       quote(info_.path), quote_path_for_shell(info_.path));
  }
  if (!header.channels[channel].subsampled) return std::nullopt;
  return input_error("{} stores the channel {} subsampled. Save it as RGB, with every channel at full resolution.",
                     quote(info_.path), quote(header.channels[channel].name));
}

void ImageSource::require_flat(int part, int channel) const {
  if (const auto error = find_layout_error(part, channel)) throw Error(*error);
}

}  // namespace exrink
