#pragma once

#include <string>

#include "base/input_file.h"
#include "base/runtime.h"
#include "image/image_info.h"

namespace exrink {

/// The fingerprint with its name, for a format whose metadata is one comment.
inline std::string format_fingerprint_comment(const std::string& fingerprint) {
  return std::string(kFingerprintName) + "=" + fingerprint;
}

/// Whether `file` is complete, in the format that its extension names, and was written with `fingerprint`.
bool is_complete_with_fingerprint(const Runtime& runtime, const InputFile& file, const std::string& fingerprint);

/// Whether a TIFF file has a sound directory, which comes last, with this fingerprint.
bool tiff_has_fingerprint(const std::string& path, const std::string& fingerprint);

}  // namespace exrink
