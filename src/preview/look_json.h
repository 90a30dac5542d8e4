#pragma once

#include <nlohmann/json.hpp>

#include <span>
#include <string>
#include "exrink/look.h"

namespace exrink {

// The page holds a look as a list of {type, muted, comments, settings: {KEY: TEXT}}.

using PageJson = nlohmann::ordered_json;

/// Returns the effects of the page's `look` that are not muted. Each origin is an effect's index and a key.
Look parse_page_look(const PageJson& look);

/// Returns `look` for the page. `text` is the file that it was read from, whose lines of comment it keeps.
PageJson describe_look(const Look& look, std::string_view text = "");

/// Returns every effect and method with the descriptors of its keys, from which the page makes its controls.
PageJson describe_definitions();

/// Returns {level, text} and, if they can be told, the `effect` and the `key` of `look` that caused the message.
PageJson describe_message(std::string_view level, const Message& message, const Look& look);

/// Returns the page's `look` as a look file. A muted effect is a comment.
std::string format_look_file(const PageJson& look, std::span<const Setting> options);

/// Returns `look` as arguments of `draw`: shell words that each start with a space.
std::string format_effect_words(const Look& look);

}  // namespace exrink
