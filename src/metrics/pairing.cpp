#include "metrics/pairing.h"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "aov/id_channels.h"
#include "base/error.h"
#include "base/text.h"
#include "look/selector.h"
#include "metrics/difference.h"
#include "metrics/implied_channels.h"

namespace exrink {
namespace {

/// The channel's name as messages give it, and as `--channels` takes it.
std::string get_full_name(const ImageInfo& image, const PartInfo& part, const ChannelInfo& channel) {
  const bool stands_alone = image.parts.size() == 1 || channel.name.starts_with(part.name + ".");
  return stands_alone ? channel.name : part.name + "." + channel.name;
}

std::string get_layer(const std::string& name) {
  if (name.contains('.')) return split_layer_name(name).parent;
  return name == "R" || name == "G" || name == "B" || name == "A" ? "RGBA" : name;
}

/// The patterns of `--channels`, and which of them have matched so far.
class ChannelChoice {
 public:
  explicit ChannelChoice(const std::optional<std::string>& list) {
    if (!list) return;
    for (const std::string& term : split_terms(*list)) patterns_.emplace_back(trim_whitespace(term));
  }

  /// The indices of the part's chosen channels.
  std::vector<int> choose(const ImageInfo& image, const PartInfo& part) {
    std::vector<int> chosen;
    for (size_t index = 0; index < part.channels.size(); ++index) {
      const ChannelInfo& channel = part.channels[index];
      if (patterns_.empty() || matches(channel.name, get_full_name(image, part, channel)))
        chosen.push_back(static_cast<int>(index));
    }
    return chosen;
  }

  /// A misspelled name must not pass for a channel that matches.
  void require_all_used(const Pairing& pairing) const {
    for (const NamePattern& pattern : patterns_) {
      if (used_.contains(pattern.text())) continue;
      throw input_error("`channels` {} matches no channel or layer of {} or {}. The layers are {}.",
                        quote(pattern.text()), quote(pairing.golden->info().path), quote(pairing.test->info().path),
                        quote_all({layers_.begin(), layers_.end()}));
    }
  }

 private:
  bool matches(const std::string& stored_name, const std::string& name) {
    const std::string layer = get_layer(name);
    layers_.insert(layer);
    std::vector<std::string> aliases = {stored_name, name, layer, split_layer_name(layer).leaf};
    for (size_t dot = layer.find('.'); dot != std::string::npos; dot = layer.find('.', dot + 1))
      aliases.push_back(layer.substr(0, dot));
    bool any = false;
    for (const NamePattern& pattern : patterns_) {
      if (std::ranges::none_of(aliases, [&](const std::string& alias) { return pattern.matches(alias); })) continue;
      used_.insert(pattern.text());
      any = true;
    }
    return any;
  }

  std::vector<NamePattern> patterns_;
  std::set<std::string> used_;
  std::set<std::string> layers_;
};

/// Indices by name, each of which can be taken once, so that a repeated name pairs in order.
class Unpaired {
 public:
  void add(const std::string& name, int index) { indices_.emplace(name, index); }

  std::optional<int> take(const std::string& name) {
    const auto found = indices_.lower_bound(name);
    if (found == indices_.end() || found->first != name) return std::nullopt;
    return indices_.extract(found).mapped();
  }

  [[nodiscard]] const std::multimap<std::string, int>& left() const { return indices_; }

 private:
  std::multimap<std::string, int> indices_;
};

/// What a part pairs by. A lone part's name is ignored: unless the other file has its like, it is the first part there.
std::string get_part_key(const ImageInfo& image, const PartInfo& part, const ImageInfo& other) {
  if (image.parts.size() > 1) return part.name;
  if (other.parts.size() == 1) return "";
  return std::ranges::count(other.parts, part.name, &PartInfo::name) > 0 ? part.name : other.parts[0].name;
}

class Pairer {
 public:
  Pairer(Pairing& pairing, ChannelChoice& choice)
      : pairing_(pairing),
        golden_(pairing.golden->info()),
        test_(pairing.test->info()),
        choice_(choice),
        ids_(find_id_channels(pairing.golden)) {
    ids_.merge(find_id_channels(pairing.test));
  }

  void pair_parts() {
    Unpaired test_parts;
    for (int index = 0; const PartInfo& part : test_.parts) test_parts.add(get_part_key(test_, part, golden_), index++);
    std::vector<std::string> missing;
    std::vector<std::string> extra;
    for (int index = 0; const PartInfo& part : golden_.parts) {
      if (const std::optional<int> partner = test_parts.take(get_part_key(golden_, part, test_))) {
        pair_channels({index, *partner});
      } else if (!choice_.choose(golden_, part).empty()) {
        missing.push_back(part.name);
      }
      ++index;
    }
    for (const auto& [name, index] : test_parts.left()) {
      if (!choice_.choose(test_, test_.parts[index]).empty()) extra.push_back(name);
    }
    note_unpaired("part", missing, extra);
  }

 private:
  void pair_channels(PartPair pair) {
    const PartInfo& golden = golden_.parts[pair.golden];
    const PartInfo& test = test_.parts[pair.test];
    Unpaired test_channels;
    for (const int index : choice_.choose(test_, test)) test_channels.add(test.channels[index].name, index);
    std::vector<std::string> missing;
    std::vector<std::string> extra;
    for (const int index : choice_.choose(golden_, golden)) {
      const ChannelInfo& channel = golden.channels[index];
      const std::string name = get_full_name(golden_, golden, channel);
      if (const std::optional<int> partner = test_channels.take(channel.name)) {
        const bool ids =
            ids_.contains({pairing_.golden, pair.golden, index}) || ids_.contains({pairing_.test, pair.test, *partner});
        pair.channels.push_back({index, *partner, name, get_layer(name), ids});
      } else {
        missing.push_back(name);
      }
    }
    for (const auto& [name, index] : test_channels.left())
      extra.push_back(get_full_name(test_, test, test.channels[index]));
    note_unpaired("channel", missing, extra);
    if (pair.channels.empty()) return;
    if (golden.display_window != test.display_window) {
      note(std::format("the display window is {}, but the golden one is {}", describe(test.display_window),
                       describe(golden.display_window)));
    }
    pairing_.box = get_union(pairing_.box, get_union(golden.data_window, test.data_window));
    pairing_.parts.push_back(std::move(pair));
  }

  void note_unpaired(std::string_view noun, const std::vector<std::string>& missing,
                     const std::vector<std::string>& extra) {
    if (!missing.empty())
      note(std::format("the test image lacks {}: {}", format_count(std::ssize(missing), noun), quote_all(missing)));
    if (!extra.empty())
      note(std::format("the golden image lacks {}: {}", format_count(std::ssize(extra), noun), quote_all(extra)));
  }

  void note(const std::string& mismatch) {
    if (std::ranges::count(pairing_.mismatches, mismatch) == 0) pairing_.mismatches.push_back(mismatch);
  }

  Pairing& pairing_;
  const ImageInfo& golden_;
  const ImageInfo& test_;
  ChannelChoice& choice_;
  std::set<ChannelRef> ids_;
};

}  // namespace

std::vector<ChannelPair> Pairing::channels() const {
  std::vector<ChannelPair> all;
  for (const PartPair& part : parts) all.insert(all.end(), part.channels.begin(), part.channels.end());
  return all;
}

Box Pairing::get_frame() const {
  const Box frame =
      get_union(box, get_union(golden->info().parts[0].display_window, test->info().parts[0].display_window));
  check_window(frame, test->info().path);
  return frame;
}

Pairing Pairing::only_layer(const std::string& layer) const {
  Pairing narrowed = *this;
  for (PartPair& part : narrowed.parts)
    std::erase_if(part.channels, [&](const ChannelPair& channel) { return channel.layer != layer; });
  std::erase_if(narrowed.parts, [](const PartPair& part) { return part.channels.empty(); });
  return narrowed;
}

Pairing pair_images(const SourcePointer& golden, const SourcePointer& test, const CompareOptions& options) {
  Pairing pairing{add_implied_channels(golden, test->info()), add_implied_channels(test, golden->info())};
  ChannelChoice choice(options.channels);
  Pairer(pairing, choice).pair_parts();
  choice.require_all_used(pairing);
  if (!pairing.parts.empty()) check_window(pairing.box, test->info().path);
  return pairing;
}

}  // namespace exrink
