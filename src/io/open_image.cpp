#include "io/open_image.h"

#include <filesystem>
#include <memory>
#include <utility>

#include "base/text.h"
#include "io/exr_reader.h"
#include "io/oiio_reader.h"

namespace exrink {

SourcePointer open_image(const Runtime& runtime, const std::string& path, Pages pages) {
  auto file = std::make_shared<const InputFile>(path);
  if (file->size() == 0) throw input_error("{} is empty. Render or copy it again.", quote(path));
  if (file->read_text(0, kExrMagic.size()) == kExrMagic) return open_exr(runtime, std::move(file));
  if (fold_name(std::filesystem::path(path).extension().string()) == "exr") {
    throw input_error(
        "{} is not an EXR file, despite its name. Save it as OpenEXR, or give it the extension of its format.",
        quote(path));
  }
  return open_with_oiio(runtime, std::move(file), pages);
}

}  // namespace exrink
