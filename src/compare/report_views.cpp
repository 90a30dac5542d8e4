#include "compare/report_views.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include "api/compare_files.h"
#include "base/text.h"
#include "compare/diff_images.h"
#include "compare/report_tiles.h"
#include "image/layer_name.h"
#include "metrics/beauty_layer.h"

namespace exrink {
namespace {

constexpr size_t kViewsInPage = 600;
constexpr size_t kViewsOfImage = 64;
constexpr size_t kChannelsOfView = 8;
constexpr int64_t kPixelsInPage = 8'300'000;  ///< Four layers of a 1080p frame.
constexpr int kLargestDetail = 512;

/// A pixel at which a channel fails.
struct Failure {
  std::string layer;
  std::string channel;
  Sample sample;
  double severity = 0;
};

std::vector<Failure> list_failures(const PairResult& result) {
  std::vector<Failure> failures;
  if (!result.differences) return failures;
  for (const ChannelDifference& channel : result.differences->channels) {
    const Difference& difference = channel.difference;
    if (difference.non_finite > 0 && (!result.noise || std::isnan(difference.first_non_finite.test))) {
      failures.push_back({channel.layer, channel.name, difference.first_non_finite, HUGE_VAL});
    } else if (difference.differing > 0 && !result.noise && !result.flip) {
      failures.push_back(
          {channel.layer, channel.name, difference.worst, channel.holds_ids ? 1 : difference.worst_error});
    }
  }
  if (result.flip) failures.push_back({result.flip->layer, "", {result.flip->max_x, result.flip->max_y}});
  for (const NoiseChange& change : result.noise ? result.noise->changes : std::vector<NoiseChange>{})
    failures.push_back({change.layer,
                        change.channel,
                        {std::midpoint(change.box.x0, change.box.x1), std::midpoint(change.box.y0, change.box.y1)},
                        change.z});
  return failures;
}

/// The backdrop if it fails or nothing does, then the other layers that fail.
std::vector<std::string> choose_layers(const std::vector<Failure>& failures, const std::string& backdrop) {
  std::vector<std::string> layers;
  for (const Failure& failure : failures) {
    if (!std::ranges::contains(layers, failure.layer))
      layers.insert(failure.layer == backdrop ? layers.begin() : layers.end(), failure.layer);
  }
  return layers.empty() ? std::vector{backdrop} : layers;
}

/// Returns the whole area if it fits into `pixels`; otherwise a reduction of it, and a square around the focus.
std::vector<ReportTile> plan_tiles(const Box& area, const std::optional<Sample>& focus, int64_t pixels) {
  if (area.area() <= pixels) return {{area}};
  const auto budget = static_cast<double>(pixels);
  std::vector<ReportTile> tiles = {
      {area, static_cast<int>(std::ceil(std::sqrt(static_cast<double>(area.area()) / budget)))}};
  if (!focus) return tiles;
  const int side = std::min(kLargestDetail, static_cast<int>(std::sqrt(budget / 4)));
  const int left = std::max(area.x0, std::min(focus->x - side / 2, area.x1 - side));
  const int top = std::max(area.y0, std::min(focus->y - side / 2, area.y1 - side));
  tiles.push_back({get_intersection(Box{left, top, left + side, top + side}, area)});
  return tiles;
}

void render_layer(const Pairing& whole, const PairResult& result, const std::vector<Failure>& failures, int64_t pixels,
                  const std::stop_token& stop, LayerView& view) {
  // FLIP needs the alpha, which may lie in another layer.
  const Pairing pairing = result.flip && result.flip->layer == view.layer ? whole : whole.only_layer(view.layer);
  const std::vector<ChannelPair> channels = pairing.channels();
  std::vector<size_t> indices = find_color_channels(channels, view.layer);
  view.has_color = !indices.empty();
  view.is_srgb_encoded = {pairing.golden->info().parts[0].srgb_encoded, pairing.test->info().parts[0].srgb_encoded};
  auto own = failures | std::views::filter([&](const Failure& failure) { return failure.layer == view.layer; });
  if (const auto worst = std::ranges::max_element(own, {}, &Failure::severity); worst != own.end())
    std::tie(view.focus, view.focus_channel) = std::pair(worst->sample, worst->channel);
  for (size_t index = 0; index < channels.size(); ++index) {
    const bool has_room = indices.size() < kChannelsOfView || channels[index].name == view.focus_channel;
    if (channels[index].layer == view.layer && has_room && !std::ranges::contains(indices, index))
      indices.push_back(index);
  }
  PairRows rows(pairing, result.files.options.tolerance);
  for (const size_t index : indices)
    view.channels.push_back({channels[index].name, channels[index].holds_ids, rows.channels()[index].is_uint()});
  const Box area = get_diff_area(whole, result);
  view.tiles = plan_tiles(area, view.focus, pixels);
  std::deque<TileEncoder> encoders;
  for (ReportTile& tile : view.tiles) encoders.emplace_back(pairing.golden->runtime(), tile, indices);
  visit_marked_rows(pairing, result, area, rows, [&](int y, std::span<const float> marks) {
    throw_if_canceled(stop);
    for (TileEncoder& encoder : encoders) encoder.add_row(rows, y, marks, area.x0);
  });
}

/// The views of one of `image_count` images, within its part of the page's views and pixels.
ImageViews render_image(const Runtime& runtime, const PairResult& result, size_t image_count,
                        const std::stop_token& stop) {
  const Pairing pairing = open_pairing(runtime, result);
  const std::vector<Failure> failures = list_failures(result);
  const std::vector<std::string> layers = choose_layers(failures, find_backdrop_layer(pairing));
  const size_t shown_count = std::min({layers.size(), kViewsOfImage, kViewsInPage / image_count});
  const int64_t pixels = kPixelsInPage / static_cast<int64_t>(image_count * shown_count);
  ImageViews views{std::vector<LayerView>(shown_count),
                   shown_count < layers.size() || get_diff_area(pairing, result).area() > pixels};
  runtime.parallel_for(shown_count, [&](size_t index) {
    views.layers[index].layer = layers[index];
    runtime.run_isolated([&] { render_layer(pairing, result, failures, pixels, stop, views.layers[index]); });
  });
  return views;
}

bool has_pixels_to_show(const PairResult& result) {
  if (result.status == Status::different) return result.differences.has_value();
  return (result.status == Status::missing || result.status == Status::extra) && !is_svg(result.files.test);
}

}  // namespace

std::vector<ImageViews> render_views(const Runtime& runtime, const std::vector<PairResult>& results,
                                     const std::stop_token& stop) {
  std::vector<ImageViews> views(results.size());
  std::vector<size_t> shown;
  for (const bool is_pair : {true, false}) {
    for (size_t index = 0; index < results.size(); ++index) {
      if (!has_pixels_to_show(results[index]) || results[index].differences.has_value() != is_pair) continue;
      views[index].abridged = true;
      if (shown.size() < kViewsInPage) shown.push_back(index);
    }
  }
  runtime.parallel_for(shown.size(), [&](size_t index) {
    views[shown[index]] = render_image(runtime, results[shown[index]], shown.size(), stop);
  });
  return views;
}

}  // namespace exrink
