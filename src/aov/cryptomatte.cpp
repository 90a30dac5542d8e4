#include "aov/cryptomatte.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <iterator>
#include <map>
#include <system_error>
#include <utility>

#include "aov/roles.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "image/block_reader.h"
#include "simd/table.h"

namespace exrink {
namespace {

constexpr std::string_view kPrefix = "cryptomatte/";

/// Gives a Cryptomatte its key, and its name as the metadata of any part spells it.
void match_metadata(const ImageInfo& image, Cryptomatte& matte) {
  for (const PartInfo& part : image.parts) {
    for (const Attribute& attribute : part.attributes) {
      if (!attribute.name.starts_with(kPrefix) || !attribute.name.ends_with("/name") ||
          fold_name(attribute.bytes) != fold_name(matte.name))
        continue;
      matte.key = attribute.name.substr(0, attribute.name.rfind('/') + 1);
      if (attribute.bytes == matte.name) return;
      matte.name = attribute.bytes;
    }
  }
}

Cryptomatte::Subject classify_subject(const Cryptomatte& matte) {
  const std::string name = fold_name(split_layer_name(matte.name).leaf);
  const auto has = [&](const char* word) { return name.contains(word); };
  if (matte.key.empty() && !is_cryptomatte_name(name)) return Cryptomatte::Subject::unknown;
  if (has("material") || has("mtl") || name.ends_with("mat")) return Cryptomatte::Subject::materials;
  return has("object") || has("node") ? Cryptomatte::Subject::objects : Cryptomatte::Subject::other;
}

}  // namespace

std::optional<std::string> Cryptomatte::metadata(std::string_view item) const {
  for (const PartInfo& part : ranks[0].file->info().parts) {
    if (auto text = part.find_text(key + std::string(item)); text && !key.empty() && !text->empty()) return text;
  }
  return std::nullopt;
}

std::string Cryptomatte::sidecar() const {
  const auto file = metadata("manifest") ? std::nullopt : metadata("manif_file");
  return file ? (std::filesystem::path(ranks[0].path()).parent_path() / *file).string() : "";
}

std::optional<std::string> Cryptomatte::manifest_text() const {
  if (sidecar().empty()) return metadata("manifest");
  if (!sidecar_text_) sidecar_text_ = read_file(sidecar(), limits::kManifestBytes, ErrorKind::input);
  return sidecar_text_;
}

const Manifest& Cryptomatte::manifest() const {
  if (manifest_) return *manifest_;
  std::optional<Manifest> parsed;
  if (std::error_code ignored; !sidecar().empty() && !std::filesystem::is_regular_file(sidecar(), ignored)) {
    problem_ = std::format("its manifest {} is missing", quote(sidecar()));
  } else {
    const auto text = manifest_text();
    parsed = text ? parse_manifest(*text) : Manifest{};
    if (!parsed) problem_ = "its manifest is cut short or damaged";
  }
  manifest_ = std::make_shared<const Manifest>(std::move(parsed).value_or(Manifest{}));
  return *manifest_;
}

std::vector<uint32_t> Cryptomatte::find_listed_ids(const NamePattern& pattern) const {
  const std::optional<std::string> exact = pattern.exact();
  if (exact && manifest().contains(*exact)) return {manifest().at(*exact)};
  if (!name_index_) name_index_.emplace(manifest());
  return name_index_->find_ids(pattern);
}

const std::string& Cryptomatte::problem() const {
  static_cast<void>(manifest());
  return problem_;
}

std::vector<uint32_t> Cryptomatte::find(const NamePattern& pattern) const {
  const std::vector<uint32_t> ids = find_listed_ids(pattern);
  const auto exact = pattern.exact();
  return ids.empty() && exact ? std::vector{hash_cryptomatte_name(*exact)} : ids;
}

bool Cryptomatte::lists(const NamePattern& pattern) const { return !find_listed_ids(pattern).empty(); }

bool Cryptomatte::shows(const std::string& object) const {
  if (find_id_loss()) return false;
  if (visible_ids_) return visible_ids_->contains(hash_cryptomatte_name(object));
  std::unordered_set<uint32_t> ids;
  for (size_t rank = 0; rank < ranks.size(); rank += 2) {
    BlockReader reader(ranks[rank].file, ranks[rank].part);
    const ChannelRows& rows = reader.add_channel(ranks[rank].channel);
    for (int y = rows.window().y0; y < rows.window().y1; ++y) {
      reader.seek_row(y);
      const auto* row = reinterpret_cast<const uint32_t*>(rows.row(y));
      for (int x = 0; x < rows.window().width();
           x = reader.source().runtime().kernels().find_run_end(row, x, rows.window().width()))
        ids.insert(row[x]);
    }
  }
  return visible_ids_.emplace(std::move(ids)).contains(hash_cryptomatte_name(object));
}

std::optional<Error> Cryptomatte::find_id_loss() const {
  for (const ChannelRef& channel : ranks) {
    const bool narrow = channel.info().type != PixelType::float32;
    if (!narrow && !channel.part_info().is_lossy(channel.info())) continue;
    return input_error(
        "{}: the IDs of the Cryptomatte {} were destroyed by saving it {}. Render it as 32-bit float with ZIP.",
        quote(channel.path()), quote(name),
        narrow ? "as half" : std::format("with the lossy codec {}", get_name(channel.part_info().codec)));
  }
  return std::nullopt;
}

std::vector<Cryptomatte> find_cryptomattes(const std::vector<Layer>& layers) {
  std::map<std::pair<std::string, std::string>, const Layer*> by_name;
  for (const Layer& layer : layers) by_name.try_emplace({layer.name, layer.view}, &layer);
  std::vector<Cryptomatte> mattes;
  for (const Layer& first : layers) {
    if (!first.name.ends_with("00") || first.find("rg").empty()) continue;
    Cryptomatte matte;
    matte.name = first.name.substr(0, first.name.size() - 2);
    matte.view = first.view;
    for (int number = 0;; ++number) {
      const auto layer = by_name.find({std::format("{}{:02}", matte.name, number), first.view});
      if (layer == by_name.end()) break;
      for (const char* rank : {"rg", "ba"})
        std::ranges::copy(layer->second->find(rank), std::back_inserter(matte.ranks));
    }
    if (matte.ranks.empty()) continue;
    match_metadata(first.first().file->info(), matte);
    matte.subject = classify_subject(matte);
    if (fold_name(matte.name).contains("hitproxy")) matte.background_id = hash_cryptomatte_name("default");
    if (matte.subject != Cryptomatte::Subject::unknown || (!matte.find_id_loss() && matte.ranks.size() >= 4))
      mattes.push_back(std::move(matte));
  }
  std::ranges::stable_sort(mattes, {}, &Cryptomatte::subject);
  return mattes;
}

}  // namespace exrink
