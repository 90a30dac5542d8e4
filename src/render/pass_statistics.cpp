#include "render/pass_statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <functional>
#include <ranges>
#include <utility>

#include "aov/pass_planes.h"
#include "image/layer_visualizer.h"

namespace exrink {
namespace {

constexpr int64_t kThumbnailSide = 480;

}  // namespace

std::vector<Thumbnail> measure_passes(PassFinder& finder, std::span<const std::optional<Pass>> passes,
                                      bool with_thumbnails, FrameDescription& description,
                                      const std::stop_token& stop) {
  const ImageInfo& image = finder.file()->info();
  const Box frame = get_full_window(image, image.parts[0].display_window);

  std::vector<Thumbnail> thumbnails;
  run_with_verified_encodings([&](const PassEncodings& encodings) -> std::optional<PassEncodings> {
    Pipeline pipeline(finder.file()->runtime(), frame);
    PassPlanes planes(pipeline, image.parts[0].display_window, finder.options(), encodings);
    PassReader reader(pipeline, planes, frame, kThumbnailSide);
    FrameDescription measured = description;
    for (auto [role, pass, result] : std::views::zip(kRoles, passes, measured.passes)) {
      if (!pass) continue;
      if (const auto defect = encodings.find_defect(*pass)) {
        measured.warnings.push_back(defect->message());
        result.is_usable = false;
        continue;
      }
      reader.add_statistics(*pass, role.kind, result);
      if (!with_thumbnails || Role(role).is_auxiliary()) continue;
      const ChannelRef& first = pass->channels[0];
      reader.add_thumbnail(*pass, role.kind,
                           role.kind == PassKind::color
                               ? finder.find_color_space(first.file->info(), first.part, measured.warnings)
                               : ColorSpace{});
    }
    measured.has_usable_cryptomatte = false;
    for (const Cryptomatte* matte : finder.find_scene_cryptomattes()) {
      if (const auto defect = encodings.find_defect(*matte)) {
        if (!std::ranges::contains(measured.warnings, defect->message()))
          measured.warnings.push_back(defect->message());
        continue;
      }
      measured.has_usable_cryptomatte = true;
      const Plane<uint32_t> ids = planes.request_matte(*matte).dominant;
      if (with_thumbnails) reader.add_id_thumbnail(matte->name, ids);
    }
    if (auto corrected = planes.run_pipeline(stop)) return corrected;
    description = std::move(measured);
    thumbnails = reader.build_thumbnails();
    return std::nullopt;
  });
  return thumbnails;
}

}  // namespace exrink
