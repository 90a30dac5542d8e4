#pragma once

#include <vector>

#include "compare/compare.h"
#include "compare/pair_result.h"

namespace exrink {

enum class InputKind { file, sequence, directory };

/// What GOLDEN and TEST both are. Throws a usage Error if they are unlike, or if `--frames` does not suit them.
InputKind detect_input_kind(const CompareJob& comparison);

/// The images of either side, by frame or by name; never none. Throws an input Error if a side is empty or cannot be
/// listed. Under `--accept` the golden side may be empty or absent.
std::vector<FilePair> list_pairs(const CompareJob& comparison, InputKind kind, Warnings& warnings);

}  // namespace exrink
