#include "render/pass_views.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>
#include "base/text.h"

namespace exrink {
namespace {

/// Runs the stages that `add_stages(pipeline, planes, encodings)` adds, and then calls the function that it returns.
template <class AddStages>
void run_on_passes(PassFinder& finder, const Box& display, const std::stop_token& stop, AddStages add_stages) {
  run_with_verified_encodings([&](const PassEncodings& encodings) {
    Pipeline pipeline(finder.file()->runtime(), get_full_window(finder.file()->info(), display));
    PassPlanes planes(pipeline, display, finder.options(), encodings);
    const auto finish = add_stages(pipeline, planes, encodings);
    std::optional<PassEncodings> corrected = planes.run_pipeline(stop);
    if (!corrected) finish();
    return corrected;
  });
}

void require_usable(const std::optional<Error>& defect) {
  if (defect) throw Error(*defect);
}

void add_pass_view(PassFinder& finder, const std::string& name, const PassEncodings& encodings, PassPlanes& planes,
                   PassReader& reader) {
  const std::optional<Role> role = Role::find(name);
  if (const std::optional<Pass> pass = role ? finder.find_pass(*role) : std::nullopt) {
    require_usable(encodings.find_defect(*pass));
    if (role->is_auxiliary()) return reader.add_data_thumbnail(name, pass->channels);
    Warnings ignored;
    const ChannelRef& first = pass->channels[0];
    return reader.add_thumbnail(*pass, (*role)->kind, finder.find_color_space(first.file->info(), first.part, ignored));
  }
  for (const Cryptomatte* matte : finder.find_scene_cryptomattes()) {
    if (matte->name != name) continue;
    require_usable(encodings.find_defect(*matte));
    return reader.add_id_thumbnail(name, planes.request_matte(*matte).dominant);
  }
  const auto layer = std::ranges::find(finder.layers(), name, &Layer::name);
  if (layer == finder.layers().end())
    throw input_error("{} has no pass {}. Choose another view.", quote(finder.file()->info().path), quote(name));
  const std::vector<ChannelRef> rgb = layer->find("rgb");
  reader.add_data_thumbnail(
      name, !rgb.empty() ? rgb : layer->components | std::views::values | std::ranges::to<std::vector>());
}

}  // namespace

std::vector<std::string> list_pass_views(PassFinder& finder) {
  std::vector<std::string> names;
  std::set<ChannelRef> listed;
  for (const RoleInfo& role : kRoles) {
    const Result<std::optional<Pass>> pass = catch_errors("the frame", [&] { return finder.find_pass(Role(role)); });
    if (!pass || !*pass) continue;
    names.emplace_back(role.name);
    listed.insert_range((*pass)->channels);
  }
  for (const Cryptomatte* matte : finder.find_scene_cryptomattes()) names.push_back(matte->name);
  for (const Cryptomatte& matte : finder.all_cryptomattes()) listed.insert_range(matte.ranks);
  for (const Layer& layer : finder.layers()) {
    if (layer.origin != Layer::Origin::component && !listed.contains(layer.first()) &&
        !std::ranges::contains(names, layer.name))
      names.push_back(layer.name);
  }
  return names;
}

Thumbnail draw_pass(PassFinder& finder, const std::string& name, const Box& display, const std::stop_token& stop) {
  Thumbnail image;
  run_on_passes(finder, display, stop, [&](Pipeline& pipeline, PassPlanes& planes, const PassEncodings& encodings) {
    const auto reader =
        std::make_shared<PassReader>(pipeline, planes, display, std::max(display.width(), display.height()));
    add_pass_view(finder, name, encodings, planes, *reader);
    return [&image, reader] { image = std::move(reader->build_thumbnails()[0]); };
  });
  return image;
}

std::vector<PixelLabel> read_labels(PassFinder& finder, const Box& display, int x, int y) {
  std::deque<PixelLabel> labels;
  run_on_passes(finder, display, {}, [&](Pipeline& pipeline, PassPlanes& planes, const PassEncodings& encodings) {
    labels.clear();
    const int column = x - pipeline.frame().x0;
    const int row = y - pipeline.frame().y0;
    const auto add_label = [&](const Cryptomatte* matte, Plane<uint32_t> ids) {
      pipeline.add_stage({"measure", {ids}, {}, [=, &label = labels.emplace_back(matte)](int band) {
                            if (band == row / kBandRows) label.id = ids.row(row)[column];
                          }});
    };
    for (const Cryptomatte* matte : finder.find_scene_cryptomattes()) {
      if (!encodings.find_defect(*matte)) add_label(matte, planes.request_matte(*matte).dominant);
    }
    if (const std::optional<Pass> pass = finder.find_pass("id"); pass && !encodings.find_defect(*pass))
      add_label(nullptr, planes.request_ids(*pass));
    return [] {};
  });
  return labels | std::views::filter([](const PixelLabel& label) { return label.id != 0; }) |
         std::ranges::to<std::vector>();
}

}  // namespace exrink
