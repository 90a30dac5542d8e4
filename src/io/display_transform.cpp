#include "io/display_transform.h"

#include <cstdlib>

#include <vector>
#include "base/text.h"
#include "io/module_loader.h"
#include "io/modules/interface.h"

namespace exrink {
namespace {

std::string get_ocio_path() {
  const char* path = std::getenv("OCIO");  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
  return path == nullptr ? "" : path;
}

template <class Request>
void call_ocio(const char* function, Request& request) {
  reinterpret_cast<void (*)(Request*)>(load_module_function("ocio", function, ErrorKind::invalid_argument, "$OCIO"))(
      &request);
  if (!request.error.empty())
    throw argument_error("$OCIO, {}, cannot be used: {}.", quote(get_ocio_path()), make_printable(request.error));
}

}  // namespace

std::optional<ColorSpace> find_ocio_color_space(const std::string& name) {
  if (get_ocio_path().empty()) return std::nullopt;
  modules::ColorSpaceQuery query{name};
  call_ocio("exrink_query_color_space", query);
  query.aliases.insert(query.aliases.begin(), query.name);
  for (const std::string& alias : query.aliases) {
    if (const auto primaries = find_chromaticities(alias)) return ColorSpace{query.name, *primaries};
  }
  if (!query.primaries_in_aces) return std::nullopt;
  return ColorSpace{query.name, derive_chromaticities(*query.primaries_in_aces, kAces2065)};
}

std::vector<OcioView> list_ocio_views() {
  modules::ViewList list;
  if (!get_ocio_path().empty()) call_ocio("exrink_list_views", list);
  std::vector<OcioView> views;
  for (const auto& [display, view] : list.views) views.push_back({display, view});
  return views;
}

DisplayTransform make_display_transform(const ColorSpace& space, const OcioView& ocio) {
  if (ocio.empty()) return {ColorMatrix(space.primaries, kRec709), {}};
  if (get_ocio_path().empty())
    throw argument_error("`ocio_display` and `ocio_view` need $OCIO. Set it to the path of a config.ocio file.");
  modules::View view{.display = ocio.display, .view = ocio.view, .space = space.name};
  call_ocio("exrink_make_view", view);
  const std::optional<ColorSpace> expected = find_ocio_color_space(view.space);
  return {expected ? ColorMatrix(space.primaries, expected->primaries) : ColorMatrix(), view.apply, view.identity};
}

}  // namespace exrink
