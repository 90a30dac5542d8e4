#include "aov/id_channels.h"

#include <cctype>
#include <string>
#include <vector>

#include "aov/cryptomatte.h"
#include "aov/roles.h"
#include "base/text.h"

namespace exrink {

std::set<ChannelRef> find_id_channels(const SourcePointer& file) {
  std::set<ChannelRef> ids;
  const std::vector<Layer> layers = list_layers(file);
  for (const Layer& layer : layers) {
    const auto known = find_known_name(layer.leaf());
    const std::string name = fold_name(layer.name);
    const bool is_id = is_stencil_name(name) || (known && known->role->kind == PassKind::id);
    // By its name, even a stray channel of a Cryptomatte, which would be of no use for drawing.
    const bool is_ranks = is_cryptomatte_name(name) && std::isdigit(static_cast<unsigned char>(name.back())) != 0;
    for (const auto& [component, channel] : layer.components) {
      if (is_id || component == "i" || channel.info().type == PixelType::uint ||
          (is_ranks && (component == "r" || component == "b")))
        ids.insert(channel);
    }
  }
  for (const Cryptomatte& matte : find_cryptomattes(layers)) {
    for (size_t rank = 0; rank < matte.ranks.size(); rank += 2) ids.insert(matte.ranks[rank]);
  }
  return ids;
}

}  // namespace exrink
