#include "batch/overwriting.h"

#include <optional>

#include "aov/pass.h"
#include "base/overwrite_guard.h"
#include "batch/sequence.h"

namespace exrink {

void refuse_overwriting(const std::string& input, const std::vector<std::string>& sources,
                        const std::vector<std::string>& outputs) {
  OverwriteGuard guard;
  for (const std::string& output : outputs) guard.add_output(output);
  std::vector<std::string> names = {input};
  for (const std::string& source : sources) names.append_range(list_possible_files(source));
  for (const std::string& name : names) {
    const FramePattern pattern(name);
    for (const std::string& path :
         pattern.is_sequence() ? pattern.scan_directory().paths : std::vector{pattern.format_path(std::nullopt)})
      guard.check_input(path);
  }
}

}  // namespace exrink
