#pragma once

#include <cstddef>
#include <cstdint>

/// Input past these limits is refused before memory is set aside for it. docs/farm.md lists them.
namespace exrink::limits {

inline constexpr int kSide = 1 << 17;                   ///< Pixels along either side of a frame.
inline constexpr int64_t kPixels = int64_t{1} << 31;    ///< Pixels in a frame.
inline constexpr int kCoordinate = 1 << 24;             ///< Distance of a window's corner from the origin.
inline constexpr size_t kChannels = 16384;              ///< Channels in a file.
inline constexpr size_t kParts = 4096;                  ///< Parts in a file.
inline constexpr size_t kHeaderBytes = 256U << 20U;     ///< All headers of a file.
inline constexpr size_t kManifestBytes = 256U << 20U;   ///< One Cryptomatte manifest.
inline constexpr size_t kChunkBytes = (1U << 31U) - 1;  ///< One unpacked chunk: the format's own bound.
inline constexpr size_t kLookBytes = 4U << 20U;         ///< One look file.
inline constexpr int64_t kBrushPixels = 1 << 24;        ///< Pixels in the image of a brush.
inline constexpr int kPreviewSide = 16384;              ///< Pixels along either side of a frame in `preview`.
inline constexpr size_t kFrames = 1'000'000;            ///< Frames in one run.
inline constexpr size_t kEffects = 64;                  ///< Effects in one job.
inline constexpr int kBorder = 4096;                    ///< Pixels that an effect reaches, after scaling.
inline constexpr int kBlurRadius = 128;         ///< Pixels that a shutter or a defocus moves ink. More is clamped.
inline constexpr float kPixelAspectRatio = 16;  ///< And its reciprocal.
inline constexpr int kThreads = 1024;

}  // namespace exrink::limits
