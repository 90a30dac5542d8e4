#pragma once

#include <string>
#include <vector>

namespace exrink {

/// Throws an invalid-argument Error if one of `outputs` is, under any path or link, another output, or a file that
/// `input` or one of the pass `sources` names in any frame.
void refuse_overwriting(const std::string& input, const std::vector<std::string>& sources,
                        const std::vector<std::string>& outputs);

}  // namespace exrink
