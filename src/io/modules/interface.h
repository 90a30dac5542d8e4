#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "image/box.h"

/// What the program and its modules hand each other. They are built together, and no exception crosses between them.
namespace exrink::modules {

struct Image {
  std::string error;
  Box data_window;
  Box display_window;
  std::vector<std::string> channels;
  SampleType sample = SampleType::float32;
  float pixel_aspect_ratio = 1;
  bool linear = false;
  bool is_lossy = false;
  bool straight_alpha = false;
  bool has_next_page = false;
  std::vector<std::byte> pixels;  ///< Interleaved, from the top.
};

/// Changes planes of red, green and blue in place.
using ViewFunction = std::function<void(const std::array<float*, 3>& rgb, int count)>;

struct View {
  std::string display;  ///< In; empty for the configuration's default.
  std::string view;     ///< In; likewise.
  std::string space;    ///< In: the frame's color space, if it names one. Out: the one that `apply` expects.
  std::string error;
  ViewFunction apply;
  std::string identity;  ///< Out: differs between views that give other colors.
};

struct ViewList {
  std::vector<std::array<std::string, 2>> views;  ///< Each display with each of its views.
  std::string error;
};

/// A color space of the OpenColorIO configuration.
struct ColorSpaceQuery {
  std::string name;  ///< In: a name, alias or role. Out: the canonical name, or "" if there is no such space.
  std::string error;
  std::vector<std::string> aliases;
  /// Its red, green and blue in ACES2065-1, if the configuration relates the two.
  std::optional<std::array<std::array<float, 3>, 3>> primaries_in_aces;
};

/// A TIFF file of RGB or premultiplied RGBA, whose strips the caller has differenced and deflated.
struct TiffOutput {
  int width = 0;
  int height = 0;
  int channels = 0;
  int bits = 0;
  int strip_rows = 0;
  float pixel_aspect_ratio = 1;
  std::string description;
  /// Out; empty if the file cannot be started. Both return whether they succeeded.
  std::function<bool(uint32_t index, const std::string& strip)> write_strip;
  std::function<bool()> flush;
};

}  // namespace exrink::modules

extern "C" {
/// In exrink-oiio: reads one image of the file at `path`, counted from 0, on the calling thread alone. The extension of
/// `name` suggests its format.
[[gnu::visibility("default")]] void exrink_read_image(const char* name, const char* path, int page, bool with_pixels,
                                                      exrink::modules::Image* image);
/// In exrink-ocio: these use the configuration that $OCIO names.
[[gnu::visibility("default")]] void exrink_make_view(exrink::modules::View* view);
[[gnu::visibility("default")]] void exrink_list_views(exrink::modules::ViewList* list);
[[gnu::visibility("default")]] void exrink_query_color_space(exrink::modules::ColorSpaceQuery* query);

/// In exrink-tiff.
[[gnu::visibility("default")]] void exrink_create_tiff(const char* path, int descriptor,
                                                       exrink::modules::TiffOutput* output);
/// In exrink-tiff: leaves `description` as it is if the file has none, or is not whole.
[[gnu::visibility("default")]] void exrink_read_tiff_description(const char* path, std::string* description);
}
