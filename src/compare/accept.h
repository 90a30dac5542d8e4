#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/runtime.h"
#include "compare/pair_result.h"

namespace exrink {

/// Whether the test image is new or differs, and its name says the same format as the golden one's.
bool can_accept(const PairResult& result);

/// Throws a usage Error if the names say different formats: a copy could then not be read.
void require_same_format(const FilePair& files);

/// Replaces golden images without changing any other one. A golden image that is a symbolic link is replaced by a file,
/// and its target stays as it is.
class GoldenAcceptor {
 public:
  /// `results` are those of the whole run.
  GoldenAcceptor(const Runtime& runtime, const std::vector<PairResult>& results);

  /// Copies the test image over the golden one, atomically, once all of it has decoded. A failure goes into `result`.
  void accept_image(PairResult& result) const;

 private:
  const Runtime& runtime_;
  /// The golden paths of the run, by the file that they lead to.
  std::multimap<std::filesystem::path, std::string> paths_by_target_;
};

}  // namespace exrink
