#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "aov/pass.h"
#include "aov/roles.h"

/// Choosing among the layers of one file by their names.
namespace exrink {

/// The layer's channels for a role, if it has the components that the role needs.
std::optional<Pass> make_pass(const Layer& layer, Role role);

/// Whether a layer belongs to the view layer, or the part, of that name.
bool is_inside(const Layer& layer, const std::string& group);

/// The view layer that holds the scene: "" if passes lie in none. Throws an input Error if several are equally good.
std::string find_scene_group(std::span<const Layer> layers);

/// Returns the layers whose names suggest `role`, although they are not names that `detect_pass` accepts.
std::vector<std::string> list_lookalikes(std::span<const Layer> layers, Role role);

/// The best layer for a role in a view layer, or else outside any. Throws an input Error if two are equally good.
std::optional<Pass> detect_pass(std::span<const Layer> layers, Role role, const std::string& group);

}  // namespace exrink
