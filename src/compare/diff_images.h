#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include "compare/pair_result.h"
#include "metrics/pair_rows.h"

namespace exrink {

/// The colors of FLIP errors from 0 to 1, in sRGB: samples of the magma color map.
inline constexpr std::array<uint32_t, 9> kHeatColors = {0x000004, 0x1c1044, 0x4f127b, 0x812581, 0xb5367a,
                                                        0xe55064, 0xfb8761, 0xfec287, 0xfcfdbf};

/// Opens the images of `result` and pairs their channels. An image without a partner is paired with itself.
Pairing open_pairing(const Runtime& runtime, const PairResult& result);

/// The display windows of both images, and any overscan that differs.
Box get_diff_area(const Pairing& pairing, const PairResult& result);

/// Takes a row of an area that `PairRows` has sought, and how much each of its pixels fails, from 0 to 1.
using MarkedRowVisitor = std::function<void(int y, std::span<const float> marks)>;

/// Visits the rows of `area` from the top. The marks are 1 where a value differs, or on the boundary of a change
/// under the noise metric, or they are FLIP's errors. `rows` belongs to `pairing`, which may have only some layers.
void visit_marked_rows(const Pairing& pairing, const PairResult& result, const Box& area, PairRows& rows,
                       const MarkedRowVisitor& visit);

/// Writes FLIP's heat map, or else the marks in magenta on the dimmed golden image. The extension picks the format.
void write_diff_image(const Runtime& runtime, const PairResult& result, const std::string& path);

}  // namespace exrink
