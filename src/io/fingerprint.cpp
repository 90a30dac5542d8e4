#include "io/fingerprint.h"

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "base/error.h"
#include "base/text.h"
#include "io/image_writers.h"
#include "io/open_image.h"

namespace exrink {
namespace {

/// Whether the file has `mark` near its start and ends with `ending`.
bool has_mark_and_ending(const InputFile& file, const std::string& mark, std::string_view ending) {
  constexpr uint64_t kHeadBytes = 1024;
  return file.size() >= ending.size() && file.read_text(0, kHeadBytes).contains(mark) &&
         file.read_text(file.size() - ending.size(), ending.size()) == ending;
}

}  // namespace

Format detect_format(const std::string& path) {
  const std::string extension = fold_name(std::filesystem::path(path).extension().string());
  if (extension == "exr") return Format::exr;
  if (extension == "png") return Format::png;
  if (extension == "jpg" || extension == "jpeg") return Format::jpeg;
  if (extension == "tif" || extension == "tiff") return Format::tiff;
  if (extension == "svg") return Format::svg;
  throw argument_error(
      "{}: the extension names no format that exrink writes. End it with .exr, .png, .jpg, .tif or .svg.", quote(path));
}

bool is_complete_with_fingerprint(const Runtime& runtime, const InputFile& file, const std::string& fingerprint) {
  const std::string& path = file.path();
  switch (detect_format(path)) {
    case Format::png:
      return has_mark_and_ending(file, std::string(kFingerprintName) + '\0' + fingerprint, "IEND\xae\x42\x60\x82");
    case Format::jpeg:
      return has_mark_and_ending(file, format_fingerprint_comment(fingerprint), "\xff\xd9");
    case Format::svg:
      return has_mark_and_ending(file, format_fingerprint_comment(fingerprint), "</svg>\n");
    case Format::tiff:
      return tiff_has_fingerprint(path, fingerprint);
    case Format::exr:
      break;
  }
  try {
    return open_image(runtime, path)->info().parts[0].find_text(kFingerprintName) == fingerprint;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace exrink
