#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "aov/layers.h"
#include "aov/name_index.h"
#include "base/error.h"
#include "look/selector.h"

namespace exrink {

/// Reads a manifest's JSON; nothing if it is broken.
std::optional<Manifest> parse_manifest(std::string_view json);

/// The ID that the Cryptomatte specification gives a name.
uint32_t hash_cryptomatte_name(std::string_view name);

/// One Cryptomatte of a file. Its manifest is read when first needed, so it is not for several threads.
class Cryptomatte {
 public:
  enum class Subject { objects, other, materials, unknown };

  std::string name;
  std::string key;  ///< Of its metadata; "" if it has none.
  std::string view;
  Subject subject = Subject::unknown;  ///< `unknown` if only the shape of its layers suggests a Cryptomatte.
  std::vector<ChannelRef> ranks;       ///< ID, coverage, ID, coverage...

  uint32_t background_id = 0;  ///< Unreal gives pixels without an actor the name "default".

  /// Empty if there is none. `problem` then says why, if there should be one.
  [[nodiscard]] const Manifest& manifest() const;
  [[nodiscard]] const std::string& problem() const;
  /// The manifest's JSON, from the header or from its sidecar file. Throws an input Error.
  /// A sidecar is read only once.
  [[nodiscard]] std::optional<std::string> manifest_text() const;
  /// The path of the sidecar file, or "".
  [[nodiscard]] std::string sidecar() const;

  /// The sorted IDs of the names that match. An exact name has one even if the manifest lacks it.
  [[nodiscard]] std::vector<uint32_t> find(const NamePattern& pattern) const;
  [[nodiscard]] bool lists(const NamePattern& pattern) const;
  /// Whether any pixel holds the object with this exact name. It reads the ranks, so it is for want of a manifest.
  [[nodiscard]] bool shows(const std::string& object) const;
  /// The Error to throw if the file's type or codec has destroyed the IDs.
  [[nodiscard]] std::optional<Error> find_id_loss() const;

 private:
  [[nodiscard]] std::optional<std::string> metadata(std::string_view item) const;

  [[nodiscard]] std::vector<uint32_t> find_listed_ids(const NamePattern& pattern) const;

  mutable std::optional<std::string> sidecar_text_;
  mutable std::shared_ptr<const Manifest> manifest_;  ///< Shared by copies, since `name_index_` points into it.
  mutable std::optional<NameIndex> name_index_;
  mutable std::optional<std::unordered_set<uint32_t>> visible_ids_;
  mutable std::string problem_;
};

/// The Cryptomattes among a file's layers, those of objects first.
std::vector<Cryptomatte> find_cryptomattes(const std::vector<Layer>& layers);

}  // namespace exrink
