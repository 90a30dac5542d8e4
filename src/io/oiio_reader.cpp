#include "io/oiio_reader.h"

#include <format>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/text.h"
#include "image/strided_image.h"
#include "io/module_loader.h"
#include "io/modules/interface.h"

namespace exrink {
namespace {

using modules::Image;

Image read_with_module(const InputFile& file, int page, bool with_pixels) {
  Image image;
  const auto read_image = reinterpret_cast<decltype(&exrink_read_image)>(
      load_module_function("oiio", "exrink_read_image", ErrorKind::input, quote(file.path())));
  read_image(file.path().c_str(), file.get_descriptor_path().c_str(), page, with_pixels, &image);
  return image;
}

PartInfo describe_part(const Image& header) {
  PartInfo part;
  part.data_window = header.data_window;
  part.display_window = header.display_window;
  part.block_rows = kBandRows;
  for (const std::string& name : header.channels) part.channels.push_back({name, get_pixel_type(header.sample)});
  part.integer_max = get_integer_max(header.sample);
  part.srgb_encoded = part.integer_max > 0 && !header.linear;
  part.has_lossy_format = header.is_lossy;
  part.straight_alpha = header.straight_alpha;
  part.pixel_aspect_ratio = header.pixel_aspect_ratio;
  return part;
}

class OiioReader final : public ImageSource {
 public:
  OiioReader(const Runtime& runtime, std::shared_ptr<const InputFile> file, Pages pages)
      : ImageSource(runtime, std::move(file)) {
    const std::string& path = info_.path = file_->path();
    info_.has_implied_channels = true;
    do {
      if (headers_.size() == limits::kParts)
        throw input_error("{} has over {} pages, the limit. Split the file.", quote(path), limits::kParts);
      const Image& header = headers_.emplace_back(read_with_module(*file_, static_cast<int>(headers_.size()), false));
      if (!header.error.empty()) {
        throw input_error(
            "{} is not an EXR, nor a sound image of another format. Check that it is the right file, and whole.",
            quote(path));
      }
      check_window(get_union(header.data_window, header.display_window), path);
      info_.parts.push_back(describe_part(header));
      if (pages == Pages::all && (header.has_next_page || headers_.size() > 1))
        info_.parts.back().name = std::format("page {}", headers_.size());
    } while (pages == Pages::all && headers_.back().has_next_page);
  }

  void read_block(int part, int block, std::span<const ChannelTarget> targets) const override {
    const Image& image = read_page(part);
    const RowRange rows = info_.parts[part].get_block_rows(block);
    const Box& window = image.data_window;
    const ImageView view{image.pixels.data(), window.width(), window.height(), static_cast<int>(image.channels.size()),
                         image.sample};
    for (int y = rows.begin; y < rows.end; ++y) {
      for (const ChannelTarget& target : targets)
        read_view_row(view, target.channel, y - window.y0, target.rows->mutable_row(y));
    }
  }

 private:
  const Image& read_page(int page) const {
    const std::lock_guard lock(mutex_);
    if (!pages_.contains(page)) pages_[page] = read_with_module(*file_, page, true);
    const Image& image = pages_[page];
    const Image& header = headers_[page];
    if (!image.error.empty() || image.data_window != header.data_window || image.channels != header.channels ||
        image.sample != header.sample) {
      throw input_error("{} is cut short or damaged: its pixels cannot be read. Render or copy it again.",
                        quote(info_.path));
    }
    return image;
  }

  std::vector<Image> headers_;
  mutable std::mutex mutex_;
  mutable std::map<int, Image> pages_;
};

}  // namespace

SourcePointer open_with_oiio(const Runtime& runtime, std::shared_ptr<const InputFile> file, Pages pages) {
  return std::make_shared<OiioReader>(runtime, std::move(file), pages);
}

}  // namespace exrink
