#pragma once

#include <string>
#include <vector>

#include "compare/file_pairs.h"

namespace exrink {

/// Where `--diff` puts the image of one pair: in the file, the frame of the sequence, or the directory that it names.
std::string get_diff_path(const CompareJob& comparison, InputKind kind, const FilePair& files);

/// Throws a usage Error if `--diff` does not suit the inputs, or if an output would replace an input or another output.
void check_outputs(const CompareJob& comparison, InputKind kind, const std::vector<FilePair>& pairs);

}  // namespace exrink
