#include "aov/depth_decoder.h"

#include <algorithm>
#include <cstring>

namespace exrink {
namespace {

/// The error of DWA at its default level, and of B44.
constexpr float kLossyError = 0.02F;

/// Returns the error of a difference between two stored values, as a fraction of them.
float get_relative_error(const ChannelRef& channel) {
  const PartInfo& part = channel.part_info();
  if (!part.is_lossy(channel.info())) return channel.info().type == PixelType::half ? 0x1p-10F : 0x1p-21F;
  if (part.codec == Codec::pxr24) return 0x1p-15F;
  constexpr float kDefaultLevel = 45;
  float level = kDefaultLevel;
  for (const Attribute& attribute : part.attributes) {
    if (attribute.name == "dwaCompressionLevel" && attribute.bytes.size() == sizeof level)
      std::memcpy(&level, attribute.bytes.data(), sizeof level);
  }
  return level > kDefaultLevel ? kLossyError * std::min(level / kDefaultLevel, 10.0F) : kLossyError;
}

}  // namespace

DepthDecoder::DepthDecoder(const Pass& pass, const PassOptions& options)
    : channel_(pass.channels[0]),
      encoding_(options.depth_is),
      far_(options.depth_far.value_or(pass.is_unreal ? 1e7F : 1e9F)),
      scale_(encoding_ == DepthEncoding::white_near ? options.depth_far.value_or(1) : 1) {
  // A lossy codec scatters the largest half, which stands for infinity.
  constexpr float kMaxHalf = 65504;
  if (const float error = get_relative_error(channel_); error >= kLossyError && encoding_ == DepthEncoding::distance)
    far_ = std::min(far_, kMaxHalf * (1 - 2 * error));
}

bool DepthDecoder::decode_row(const float* stored, int count, float* depth, float* inverse_depth) const {
  const Runtime& runtime = channel_.file->runtime();
  if (is_flipped()) {
    // The distance from 1 is z, or nearly 1 / z. Both encodings have 0 where nothing was rendered, and a depth buffer
    // has 1 for background.
    auto* flipped = runtime.get_scratch<float, DepthDecoder>(count);
    const float min_distance = encoding_ == DepthEncoding::window ? 0 : 0x1p-24F;
    for (int x = 0; x < count; ++x) flipped[x] = stored[x] > 0 ? std::max(1 - stored[x], min_distance) * scale_ : 0;
    stored = flipped;
  }
  return runtime.kernels().normalize_depth({stored, count, far_, is_inverse(), depth, inverse_depth});
}

kernel::DepthModel DepthDecoder::describe_storage() const {
  // A float has relative precision, unless the encoding puts the surfaces just below 1.
  const float level_count = channel_.part_info().integer_max;
  const float error = get_relative_error(channel_);
  if (level_count == 0 && !is_flipped()) return {.relative_step = error};
  const float step = level_count > 0 ? (channel_.part_info().has_lossy_format ? 8.0F : 1.5F) / level_count
                     : channel_.info().type == PixelType::float32 && error < 0x1p-20F ? 0x1p-23F
                                                                                      : error;
  kernel::DepthModel model{.relative_step = 0x1p-21F};
  (is_inverse() ? model.inverse_step : model.depth_step) = step * scale_;
  return model;
}

}  // namespace exrink
