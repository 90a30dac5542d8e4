#include <OpenColorIO/OpenColorIO.h>

#include <array>
#include <stdexcept>
#include <string>

#include "io/modules/interface.h"

namespace {

namespace ocio = OCIO_NAMESPACE;

/// `requested` if it is among the names, or the first of them if it is empty.
template <class NameAt>
std::string choose(const std::string& requested, const std::string& kind, int count, NameAt name_at) {
  std::string names;
  for (int i = 0; i < count; ++i) {
    if (requested.empty() || requested == name_at(i)) return name_at(i);
    names += std::string(i == 0 ? "'" : ", '") + name_at(i) + "'";
  }
  throw std::runtime_error("it has no " + kind + " '" + requested + "'. Give one of " + names);
}

void make_view(exrink::modules::View& request) {
  const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromEnv();
  const std::string display =
      choose(request.display, "display", config->getNumDisplays(), [&](int i) { return config->getDisplay(i); });
  const std::string view = choose(request.view, "view", config->getNumViews(display.c_str()),
                                  [&](int i) { return config->getView(display.c_str(), i); });
  ocio::ConstColorSpaceRcPtr space = config->getColorSpace(request.space.c_str());
  if (!space) space = config->getColorSpace(ocio::ROLE_SCENE_LINEAR);
  if (!space) throw std::runtime_error("it has no role scene_linear. Add one");
  request.space = space->getName();
  const ocio::ConstCPUProcessorRcPtr processor =
      config->getProcessor(space->getName(), display.c_str(), view.c_str(), ocio::TRANSFORM_DIR_FORWARD)
          ->getDefaultCPUProcessor();
  request.identity = processor->getCacheID();
  request.apply = [processor](const std::array<float*, 3>& rgb, int count) {
    ocio::PlanarImageDesc row(rgb[0], rgb[1], rgb[2], nullptr, count, 1);
    processor->apply(row);
  };
}

void query_color_space(exrink::modules::ColorSpaceQuery& query) {
  const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromEnv();
  const ocio::ConstColorSpaceRcPtr space = config->getColorSpace(query.name.c_str());
  query.name = space ? space->getName() : "";
  if (!space) return;
  for (size_t i = 0; i < space->getNumAliases(); ++i) query.aliases.emplace_back(space->getAlias(i));
  if (space->isData() || !config->hasRole(ocio::ROLE_INTERCHANGE_SCENE)) return;
  const ocio::ConstCPUProcessorRcPtr processor =
      config->getProcessor(space->getName(), ocio::ROLE_INTERCHANGE_SCENE)->getDefaultCPUProcessor();
  query.primaries_in_aces = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (std::array<float, 3>& primary : *query.primaries_in_aces) processor->applyRGB(primary.data());
}

}  // namespace

void exrink_query_color_space(exrink::modules::ColorSpaceQuery* query) {
  try {
    query_color_space(*query);
  } catch (const std::exception& error) {
    query->error = error.what();
  }
}

void exrink_list_views(exrink::modules::ViewList* list) {
  try {
    const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromEnv();
    for (int display = 0; display < config->getNumDisplays(); ++display) {
      const char* name = config->getDisplay(display);
      for (int view = 0; view < config->getNumViews(name); ++view)
        list->views.push_back({name, config->getView(name, view)});
    }
  } catch (const std::exception& error) {
    list->error = error.what();
  }
}

void exrink_make_view(exrink::modules::View* view) {
  try {
    make_view(*view);
  } catch (const std::exception& error) {
    view->error = error.what();
  }
}
