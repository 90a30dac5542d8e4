#pragma once

#include <string>
#include <string_view>

namespace exrink {

/// A channel or layer name, split at its last dot: "ViewLayer.Depth" is the leaf "Depth" of the parent "ViewLayer".
struct LayerName {
  std::string parent;  ///< Empty if the name has no dot.
  std::string leaf;
};

inline LayerName split_layer_name(std::string_view name) {
  const size_t dot = name.rfind('.');
  return {std::string(name.substr(0, dot == std::string_view::npos ? 0 : dot)), std::string(name.substr(dot + 1))};
}

}  // namespace exrink
