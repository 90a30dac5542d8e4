#include "base/overwrite_guard.h"

#include "base/files.h"
#include "base/text.h"

namespace exrink {

void OverwriteGuard::add_output(const std::string& path) {
  const auto identity = get_file_identity(path);
  has_new_output_ = has_new_output_ || !identity;
  const auto [entry, is_new] = outputs_.emplace(identity ? *identity : resolve_path(path).string(), path);
  if (!is_new)
    throw argument_error("the outputs {} and {} are the same file. Give each its own name.", quote(entry->second),
                         quote(path));
}

void OverwriteGuard::check_input(const std::string& path) const {
  auto identity = get_file_identity(path);
  if (!identity && has_new_output_) identity = resolve_path(path).string();
  const auto output = identity ? outputs_.find(*identity) : outputs_.end();
  if (output == outputs_.end()) return;
  throw argument_error("the output {} is the input {}. Write to another name or directory.", quote(output->second),
                       quote(path));
}

}  // namespace exrink
