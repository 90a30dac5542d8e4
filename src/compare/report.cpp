#include "compare/report.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "compare/diff_images.h"
#include "compare/report_views.h"
#include "compare/result_text.h"
#include "io/output_file.h"

namespace exrink {

/// The files of web/, which CMake compiles in.
std::string_view get_report_page();

namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kDataMark = "<!--data-->";

Json describe_view(const PairResult& result, const LayerView& view) {
  Json tiles = Json::array();
  for (const auto& [area, step, data] : view.tiles)
    tiles.push_back({{"x", area.x0},
                     {"y", area.y0},
                     {"width", area.width()},
                     {"height", area.height()},
                     {"step", step},
                     {"data", data}});
  Json channels = Json::array();
  for (const ReportChannel& channel : view.channels)
    channels.push_back(
        {{"name", make_printable(channel.name)}, {"holdsIds", channel.holds_ids}, {"isUint", channel.is_uint}});
  Json changes = Json::array();
  for (const NoiseChange& change : result.noise ? result.noise->changes : std::vector<NoiseChange>{}) {
    if (change.layer == view.layer)
      changes.push_back(
          {{"x", change.box.x0}, {"y", change.box.y0}, {"width", change.box.width()}, {"height", change.box.height()}});
  }
  return {
      {"layer", make_printable(view.layer)},
      {"metric", result.noise                                      ? "noise"
                 : result.flip && result.flip->layer == view.layer ? "flip"
                                                                   : "exact"},
      {"lines", explain(result, view.layer)},
      {"channels", channels},
      {"hasColor", view.has_color},
      {"isSrgbEncoded", view.is_srgb_encoded},
      {"focus", view.focus
                    ? Json{{"x", view.focus->x}, {"y", view.focus->y}, {"channel", make_printable(view.focus_channel)}}
                    : Json()},
      {"changes", changes},
      {"tiles", std::move(tiles)}};
}

/// An element that holds JSON. With no "<" in it, no name can end the element.
std::string data_element(const std::string& id, const Json& data) {
  std::string element = std::format(R"(<script type="application/json" id="{}">)", id);
  for (const char c : data.dump()) {
    if (c == '<') {
      element += "\\u003c";
    } else {
      element += c;
    }
  }
  return element + "</script>\n";
}

}  // namespace

void write_report(const Runtime& runtime, const CompareJob& comparison, const std::vector<PairResult>& results,
                  const std::stop_token& stop) {
  OutputFile file(comparison.report);
  const std::vector<ImageViews> views = render_views(runtime, results, stop);
  const std::string_view page = get_report_page();
  const size_t mark = page.find(kDataMark);
  file.append(page.substr(0, mark));

  std::vector<Json> images;
  for (size_t i = 0; i < results.size(); ++i) {
    const PairResult& result = results[i];
    // Each image's views stand apart, so that the page parses only those on show.
    const std::string views_id = std::format("views-{}", i);
    Json layers = Json::array();
    for (const LayerView& view : views[i].layers) layers.push_back(describe_view(result, view));
    if (!layers.empty()) file.append(data_element(views_id, layers));
    images.push_back({{"name", make_printable(result.files.name)},
                      {"status", get_name(result.status)},
                      {"lines", explain(result)},
                      {"abridged", views[i].abridged},
                      {"views", views_id}});
  }
  std::stable_partition(images.begin(), images.end(),
                        [](const Json& image) { return image["status"] != get_name(Status::match); });
  file.append(data_element("run", {{"golden", make_printable(comparison.golden)},
                                   {"test", make_printable(comparison.test)},
                                   {"summary", summarize(results)},
                                   {"acceptCommand", accept_command(comparison, results)},
                                   {"heatColors", kHeatColors},
                                   {"images", images}}));
  file.append(page.substr(mark + kDataMark.size()));
  file.commit();
}

}  // namespace exrink
