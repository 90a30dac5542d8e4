#include "metrics/flip_inputs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <vector>
#include "base/text.h"
#include "image/float_rows.h"
#include "metrics/beauty_layer.h"

namespace exrink {
namespace {

/// Black ink on a transparent background would otherwise not show.
constexpr float kFlipBackdrop = 0.18F;

struct Luminance {
  float max = 1;
  float median = 1;  ///< If the image is mostly black, that of its other pixels.
  bool is_mostly_black = true;
};

/// Returns nothing for a black image.
std::optional<Luminance> measure_luminance(const std::vector<ChannelRef>& channels, const Box& frame,
                                           const std::stop_token& stop) {
  constexpr unsigned kDroppedBits = 13;
  constexpr float kMinLuminance = 1e-20F;
  Pipeline pipeline(channels[0].file->runtime(), frame);
  ChannelStore store(pipeline, frame);
  const RgbPlanes rgb = add_linear_rgb(pipeline, store, channels);
  store.add_stages();
  std::vector<uint32_t> histogram(size_t{1} << (31 - kDroppedBits));
  float max = 0;
  const auto run = [&, canvas = pipeline.canvas()](int band) {
    for (int y = canvas.get_band_rows(band).begin; y < canvas.get_band_rows(band).end; ++y) {
      const std::array rows = {rgb[0].row(y), rgb[1].row(y), rgb[2].row(y)};
      for (int x = 0; x < canvas.width; ++x) {
        const float luminance = 0.2126F * rows[0][x] + 0.7152F * rows[1][x] + 0.0722F * rows[2][x];
        if (!(luminance > kMinLuminance && std::isfinite(luminance))) continue;
        max = std::max(max, luminance);
        ++histogram[std::bit_cast<uint32_t>(luminance) >> kDroppedBits];
      }
    }
  };
  pipeline.add_stage({"measure", {rgb.begin(), rgb.end()}, {}, run, StageOrder::serial});
  pipeline.run(stop);
  if (max == 0) return std::nullopt;
  const int64_t positive_count = std::ranges::fold_left(histogram, int64_t{0}, std::plus());
  const bool is_mostly_black = 2 * positive_count <= frame.area();
  int64_t brighter_count = (is_mostly_black ? positive_count : frame.area()) / 2;
  auto bin = static_cast<uint32_t>(histogram.size() - 1);
  while ((brighter_count -= histogram[bin]) >= 0) --bin;
  return Luminance{max, std::min(std::bit_cast<float>(bin << kDroppedBits | 1U << (kDroppedBits - 1)), max),
                   is_mostly_black};
}

}  // namespace

FlipChannels::FlipChannels(const Pairing& pairing) : layer(find_backdrop_layer(pairing)), frame(pairing.get_frame()) {
  const std::vector<ChannelPair> channels = pairing.channels();
  std::vector<size_t> indices = find_color_channels(channels, layer);
  const auto gray = std::ranges::find_if(
      channels, [&](const ChannelPair& channel) { return channels.size() == 1 || channel.name == "Y"; });
  if (indices.empty() && gray != channels.end()) {
    indices.assign(3, gray - channels.begin());
    layer = gray->layer;
  }
  if (indices.empty()) {
    throw input_error(
        "`metric` flip needs red, green and blue, or one channel, but {} has {}. Choose one with `channels`, or give "
        "another metric.",
        quote(pairing.test->info().path),
        quote_all(channels | std::views::transform(&ChannelPair::name) | std::ranges::to<std::vector>()));
  }
  if (const auto alpha = find_component(channels, layer == "Y" ? "RGBA" : layer, "a"); alpha && channels.size() > 1)
    indices.push_back(*alpha);
  std::vector<const PartPair*> parts;
  for (const PartPair& part : pairing.parts) parts.insert(parts.end(), part.channels.size(), &part);
  for (const size_t index : indices) {
    images[0].push_back({pairing.golden, parts[index]->golden, channels[index].golden});
    images[1].push_back({pairing.test, parts[index]->test, channels[index].test});
  }
  is_hdr = images[0][0].part_info().integer_max == 0 && images[1][0].part_info().integer_max == 0;
}

RgbPlanes add_linear_rgb(Pipeline& pipeline, ChannelStore& store, const std::vector<ChannelRef>& channels) {
  const PartInfo& part = channels[0].part_info();
  const auto decoded = std::make_shared<std::vector<float>>();
  for (float code = 0; part.srgb_encoded && code <= part.integer_max; ++code)  // NOLINT(bugprone-float-loop-counter)
    decoded->push_back(srgb_to_linear(code / part.integer_max));
  const ChannelRows* alpha = channels.size() > 3 ? &store.request_channel(channels[3]) : nullptr;
  RgbPlanes planes;
  for (size_t c = 0; c < 3; ++c) {
    const ChannelRows* stored = &store.request_channel(channels[c]);
    const auto fill_row = [=, &part, &runtime = pipeline.runtime(), frame = pipeline.frame()](int y, float* row) {
      read_floats(runtime.kernels(), *stored, frame, frame.y0 + y, row);
      for (int x = 0; x < frame.width() && !decoded->empty(); ++x)
        row[x] =
            (*decoded)[static_cast<size_t>(row[x] * part.integer_max + 0.5F)];  // NOLINT(bugprone-incorrect-roundings)
      if (alpha == nullptr) return;
      const float* opacity = view_floats(runtime.kernels(), *alpha, frame, frame.y0 + y,
                                         runtime.get_thread_local<Scratch, FlipChannels>());
      for (int x = 0; x < frame.width(); ++x)
        row[x] = row[x] * (part.straight_alpha ? opacity[x] : 1) + (1 - opacity[x]) * kFlipBackdrop;
    };
    planes[c] = pipeline.add_row_stage<float>("normalize", {stored, alpha}, fill_row);
  }
  return planes;
}

std::vector<float> choose_exposures(const FlipChannels& channels, const std::stop_token& stop) {
  constexpr double kBrightValue = 2.118874;  // The tone curve maps it to 0.85.
  constexpr double kMaxExposures = 64;
  const std::optional<Luminance> golden = measure_luminance(channels.images[0], channels.frame, stop);
  // The exposures of a mostly black image would not show what the test image has in its place.
  const std::optional<Luminance> test =
      golden && !golden->is_mostly_black ? golden : measure_luminance(channels.images[1], channels.frame, stop);
  const Luminance first = golden.value_or(test.value_or(Luminance{}));
  const float max = first.max;
  const float median = std::min(first.median, test.value_or(first).median);
  const double stops = std::log2(double{max} / median);
  const auto count = static_cast<int>(std::clamp(std::ceil(stops), 2.0, kMaxExposures));
  std::vector<float> factors;
  for (int index = 0; index < count; ++index)
    factors.push_back(static_cast<float>(kBrightValue / max * std::exp2(stops * index / (count - 1))));
  return factors;
}

}  // namespace exrink
