#include "preview/look_store.h"

#include <format>
#include <optional>
#include <string>
#include <tuple>
#include "base/files.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/text.h"
#include "io/output_file.h"
#include "look/look_file.h"

namespace exrink {
namespace {

std::optional<std::string> read_existing_look(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return std::nullopt;
  return read_file(path, limits::kLookBytes, ErrorKind::invalid_argument);
}

}  // namespace

LookStore::LookStore(const PreviewJob& job) : job_(job) {
  if (!job.save_path.empty() && fold_name(std::filesystem::path(job.save_path).extension().string()) != "toml")
    throw argument_error("`save` {}: give a file that ends in .toml.", quote(job.save_path));
  if (!job.save_path.empty()) paths_.push_back(job.save_path);
  if (!job.look_path.empty() && (paths_.empty() || resolve_path(job.look_path) != resolve_path(job.save_path)))
    paths_.insert(paths_.begin(), job.look_path);
}

PageJson LookStore::describe_files() const {
  PageJson files = PageJson::array();
  for (const std::string& path : paths_) {
    PageJson file = {{"path", make_printable(path)},
                     {"revision", ""},
                     {"isSaveTarget", path == job_.save_path},
                     {"isStart", has_saved_ ? path == job_.save_path : !job_.look_path.empty() && path == paths_[0]}};
    try {
      const std::optional<std::string> text = read_existing_look(path);
      if (!text) continue;
      file["revision"] = compute_digest(*text);
      const LookFile parsed = parse_look_text(*text, path);
      file["look"] = describe_look(parsed.look, *text);
      const auto get_pair = [](const Setting& setting) { return std::tie(setting.key, setting.value); };
      if (!std::ranges::equal(parsed.options, job_.look.options, {}, get_pair, get_pair))
        file["warning"] =
            std::format("{} has other [options] than this preview. Start it again to apply them.", quote(path));
    } catch (const Error& error) {
      file["error"] = error.what();
    }
    files.push_back(file);
  }
  return files;
}

std::string LookStore::format_file(const PageJson& look, bool derives_from_saved) const {
  const std::string path = derives_from_saved ? job_.save_path : paths_.empty() ? "" : paths_[0];
  const Result<LookFile> current = catch_errors("the look", [&] {
    const std::optional<std::string> text = read_existing_look(path);
    return text ? parse_look_text(*text, path) : job_.look;
  });
  return format_look_file(look, current.value_or(job_.look).options);
}

std::optional<std::string> LookStore::save_look(const std::string& text, const std::string& revision) {
  if (job_.save_path.empty())
    throw argument_error("this preview has no file to save to. Download the look, or start it with `save` FILE.toml.");

  parse_look_text(text, job_.save_path);
  if (const auto existing = read_existing_look(job_.save_path); existing && compute_digest(*existing) != revision)
    return std::nullopt;
  write_file(job_.save_path, text);
  has_saved_ = true;
  return compute_digest(text);
}

}  // namespace exrink
